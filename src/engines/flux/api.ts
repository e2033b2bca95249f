import { annotationOf, groupOf, isKind, kindOf, labelOf } from "../../kubernetes/manifest.js";
import type { Manifest } from "../../model/index.js";
import type { KeyPath } from "../../util/index.js";

export const KUSTOMIZE_GROUP = "kustomize.toolkit.fluxcd.io";
export const HELM_GROUP = "helm.toolkit.fluxcd.io";
export const SOURCE_GROUP = "source.toolkit.fluxcd.io";
export const OPERATOR_GROUP = "fluxcd.controlplane.io";
export const DEFAULT_NAMESPACE = "flux-system";
export const VERSION_LABEL = "app.kubernetes.io/version";

export function isKustomization(manifest: Manifest): boolean {
  return isKind(manifest, KUSTOMIZE_GROUP, "Kustomization");
}

export function isHelmRelease(manifest: Manifest): boolean {
  return isKind(manifest, HELM_GROUP, "HelmRelease");
}

export function isResourceSet(manifest: Manifest): boolean {
  return isKind(manifest, OPERATOR_GROUP, "ResourceSet");
}

export function isFluxInstance(manifest: Manifest): boolean {
  return isKind(manifest, OPERATOR_GROUP, "FluxInstance");
}

/** What a Kustomization can take its files from, directly or through a generated artifact. */
export function isSource(manifest: Manifest): boolean {
  if (kindOf(manifest) === "ArtifactGenerator") return groupOf(manifest) === "source.extensions.fluxcd.io";
  return ["GitRepository", "OCIRepository", "Bucket"].includes(kindOf(manifest)) && groupOf(manifest) === SOURCE_GROUP;
}

/** Where an object carries a marker. The applier reads labels and annotations alike, and ignores the value's case. */
export function markerPath(manifest: Manifest, key: string, value: string): KeyPath | undefined {
  if (annotationOf(manifest, key)?.toLowerCase() === value) return ["metadata", "annotations", key];
  return labelOf(manifest, key)?.toLowerCase() === value ? ["metadata", "labels", key] : undefined;
}
