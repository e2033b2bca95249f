import { annotationOf } from "../../kubernetes/manifest.js";
import type { Advice, FieldEdit, Force, Manifest, ObjectId, Policy } from "../../model/index.js";
import { KUSTOMIZE_GROUP, markerPath, OPERATOR_GROUP } from "./api.js";
import type { KustomizationSpec } from "./spec.js";

const SYNCED = "%s is Ready at that revision";
const PRUNE_OFF: FieldEdit = { op: "set", path: ["spec", "prune"], value: false };

function reconcileCommands({ kind, namespace, name }: ObjectId): string[][] {
  return [["flux", "reconcile", kind.toLowerCase(), name, "--namespace", namespace, "--with-source"]];
}

const KUSTOMIZATION_ADVICE: Advice = {
  guard: { annotation: `${KUSTOMIZE_GROUP}/prune`, value: "disabled" },
  // `deletionPolicy` alone needs Flux 2.5, and would let the Kustomization prune once more before it goes.
  orphan: [PRUNE_OFF, { op: "set", path: ["spec", "deletionPolicy"], value: "Orphan", onlyIfSet: true }],
  stopPruning: [PRUNE_OFF],
  synced: SYNCED,
  syncCommands: reconcileCommands,
};

/** helm-controller, `reconcileDelete`: a suspended HelmRelease goes without uninstalling. */
export const HELM_RELEASE_ADVICE: Advice = {
  orphan: [{ op: "set", path: ["spec", "suspend"], value: true }],
  synced: SYNCED,
  syncCommands: reconcileCommands,
};

const SKIP_MARKERS = [
  [`${KUSTOMIZE_GROUP}/reconcile`, "disabled"],
  [`${KUSTOMIZE_GROUP}/ssa`, "Ignore"],
  [`${KUSTOMIZE_GROUP}/ssa`, "IfNotPresent"],
] as const;

export function kustomizationPolicy(
  spec: KustomizationSpec,
  appliesAfter: readonly ObjectId[],
  { adopted, unseenGuard, source }: Pick<Policy, "adopted" | "unseenGuard" | "source"> = {},
): Policy {
  return {
    prune: spec.prune ? "automatic" : "never",
    allowEmpty: true,
    suspended: spec.suspend,
    cascade: finalizerDeletesInventory(spec) ? "always" : "never",
    preservesResources: false,
    appliesBeforePruning: true,
    appliesAfter,
    adopted,
    unseenGuard,
    source,
    guard: (live) => (adopted?.has(live) ? "keep" : kustomizationGuard(live)),
    skips: skipMarker,
    force: (manifest) => kustomizationForce(spec, manifest),
    advice: KUSTOMIZATION_ADVICE,
  };
}

/** A ResourceSet always prunes, and honours only the operator's own markers. */
export function resourceSetPolicy(resourceSet: Manifest): Policy {
  const suspended = annotationOf(resourceSet, `${OPERATOR_GROUP}/reconcile`)?.toLowerCase() === "disabled";
  // flux-operator, `api/v1/resourceset_types.go`, `IsForceEnabled`: on the set itself, only an annotation counts.
  const marker = forceMarker(resourceSet, OPERATOR_GROUP);
  const forcesAll = marker?.path.includes("annotations") ? marker : undefined;
  return {
    prune: "automatic",
    allowEmpty: true,
    suspended,
    cascade: suspended ? "never" : "always",
    preservesResources: false,
    appliesBeforePruning: true,
    appliesAfter: [],
    guard: (live) => guard(live, OPERATOR_GROUP),
    force: (manifest) => forceMarker(manifest, OPERATOR_GROUP) ?? (forcesAll && { ...forcesAll, on: "owner" }),
    advice: {
      guard: { annotation: `${OPERATOR_GROUP}/prune`, value: "disabled" },
      orphan: [{ op: "set", path: ["metadata", "annotations", `${OPERATOR_GROUP}/reconcile`], value: "disabled" }],
      synced: SYNCED,
    },
  };
}

/** kustomize-controller, `finalizerShouldDeleteResources`. */
function finalizerDeletesInventory({ suspend, deletionPolicy = "MirrorPrune", prune }: KustomizationSpec): boolean {
  if (suspend) return false;
  if (deletionPolicy === "MirrorPrune") return prune;
  return deletionPolicy === "Delete" || deletionPolicy === "WaitForTermination";
}

/**
 * One marker covers both routes. `reconcile: disabled` and `ssa: Ignore` would too, on the live object, but in git
 * they stop the very apply that would put them there.
 */
function guard(live: Manifest, group: string): "keep" | undefined {
  return markerPath(live, `${group}/prune`, "disabled") && "keep";
}

/** A guard never reaches an object that Flux skips, so it is live only if it came before the skipping began. */
function kustomizationGuard(live: Manifest): ReturnType<Policy["guard"]> {
  return guard(live, KUSTOMIZE_GROUP) && (skipMarker(live) ? "unsure" : "keep");
}

/** fluxcd/pkg, `ssa.ApplyAll`: either switch is enough, and no marker turns `spec.force` off. */
function kustomizationForce(spec: KustomizationSpec, manifest: Manifest): Force | undefined {
  if (skipMarker(manifest)) return undefined;
  const onOwner: Force = { when: "refused", setting: "force: true", on: "owner", path: ["spec", "force"] };
  return forceMarker(manifest, KUSTOMIZE_GROUP) ?? (spec.force ? onOwner : undefined);
}

function forceMarker(manifest: Manifest, group: string): Force | undefined {
  const path = markerPath(manifest, `${group}/force`, "enabled");
  return path && { when: "refused", setting: `${group}/force: enabled`, on: "object", path };
}

/** fluxcd/pkg, `ssa.shouldSkipApply`. */
export function skipMarker(manifest: Manifest): string | undefined {
  return SKIP_MARKERS.find(([key, value]) => markerPath(manifest, key, value.toLowerCase()))?.join(": ");
}
