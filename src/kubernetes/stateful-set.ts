import type { Manifest } from "../model/index.js";
import { isMapping, listAt, stringAt, valueAt } from "../util/index.js";
import { isKind, nameOf } from "./manifest.js";

/** More claims than this add nothing to a plan, and a mistyped count must not fill the memory. */
const MOST_REPLICAS = 100;

/** Kubernetes, `pkg/controller/statefulset/stateful_set_utils.go`, `updateClaimOwnerRefForSetAndPod`. */
export function deletesClaims(set: Manifest, when: "whenDeleted" | "whenScaled"): boolean {
  return stringAt(set, "spec", "persistentVolumeClaimRetentionPolicy", when) === "Delete";
}

/** Undefined if the manifest leaves the count to an autoscaler or to a variable. */
export function replicasOf(set: Manifest): number | undefined {
  const replicas = valueAt(set, "spec", "replicas");
  return typeof replicas === "number" ? replicas : undefined;
}

/** The claims that Kubernetes makes for the pods of a StatefulSet. `stateful_set_utils.go`, `getPersistentVolumeClaims`. */
export function claimsOf(set: Manifest): Manifest[] {
  if (!isKind(set, "apps", "StatefulSet")) return [];
  const start = Number(valueAt(set, "spec", "ordinals", "start")) || 0;
  const ordinals = Array.from({ length: Math.min(replicasOf(set) ?? 1, MOST_REPLICAS) }, (_, index) => start + index);
  return listAt(set, "spec", "volumeClaimTemplates")
    .filter(isMapping)
    .flatMap((template) =>
      ordinals.map((ordinal) => ({
        apiVersion: "v1",
        kind: "PersistentVolumeClaim",
        metadata: { name: `${nameOf(template)}-${nameOf(set)}-${ordinal}` },
        spec: template.spec ?? {},
      })),
    );
}
