import { isKind, nameOf } from "../../kubernetes/manifest.js";
import type { Manifest } from "../../model/index.js";
import { listAt, mappingAt, stringAt } from "../../util/index.js";

export const API_VERSION = "argoproj.io/v1alpha1";
export const IN_CLUSTER = { name: "in-cluster", server: "https://kubernetes.default.svc" } as const;
export const RESOURCES_FINALIZER = "resources-finalizer.argocd.argoproj.io";

/** Marks the stand-in for an Application whose name is generated twice: Argo CD leaves the live one as it is. */
export const CONTESTED = "gitops-lint/contested";

export function isApplicationSet(manifest: Manifest): boolean {
  return isKind(manifest, "argoproj.io", "ApplicationSet");
}

export function isOwner(manifest: Manifest): boolean {
  return isKind(manifest, "argoproj.io", "Application") || isApplicationSet(manifest);
}

/** Not a patch that nothing lists any more, an overlay of Helm values, or another chart's shorthand. */
export function isWholeOwner(manifest: Manifest): boolean {
  if (!isOwner(manifest) || !nameOf(manifest)) return false;
  const spec = mappingAt(manifest, "spec");
  if (isApplicationSet(manifest))
    return listAt(spec, "generators").length > 0 && mappingAt(spec, "template", "metadata") !== undefined;
  const source =
    mappingAt(spec, "sourceHydrator", "drySource") ?? mappingAt(spec, "sources", 0) ?? mappingAt(spec, "source");
  return stringAt(source, "repoURL") !== undefined && mappingAt(spec, "destination") !== undefined;
}
