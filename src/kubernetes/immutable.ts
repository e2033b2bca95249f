import type { Manifest } from "../model/index.js";
import { isList, isMapping, isSameValue, type KeyPath, stringAt, type Value, valueAt } from "../util/index.js";
import { groupOf, kindOf } from "./manifest.js";

/** A field, and the value that the API server gives it if a manifest leaves it out. `kept` if it keeps the live one. */
type ImmutableField = readonly [path: string, fallback?: Value];

const KEPT = "\0kept";

const SELECTOR: ImmutableField = ["spec.selector"];

const IMMUTABLE = new Map<string, readonly ImmutableField[]>([
  ["apps/Deployment", [SELECTOR]],
  ["apps/DaemonSet", [SELECTOR]],
  ["apps/ReplicaSet", [SELECTOR]],
  [
    "apps/StatefulSet",
    [SELECTOR, ["spec.serviceName"], ["spec.volumeClaimTemplates"], ["spec.podManagementPolicy", "OrderedReady"]],
  ],
  [
    "batch/Job",
    [["spec.selector", KEPT], ["spec.template"], ["spec.completionMode", "NonIndexed"], ["spec.completions", 1]],
  ],
  [
    "/PersistentVolumeClaim",
    [
      ["spec.storageClassName", KEPT],
      ["spec.accessModes"],
      ["spec.volumeMode", "Filesystem"],
      ["spec.volumeName", KEPT],
      ["spec.selector"],
      ["spec.dataSource", KEPT],
      ["spec.dataSourceRef", KEPT],
    ],
  ],
  [
    "/PersistentVolume",
    [
      ...["csi", "nfs", "hostPath", "local", "iscsi"].map((source): ImmutableField => [`spec.${source}`]),
      ["spec.volumeMode", "Filesystem"],
    ],
  ],
  ["/Service", [["spec.clusterIP", KEPT]]],
  ["/Secret", [["type", "Opaque"]]],
  [
    "storage.k8s.io/StorageClass",
    [["provisioner"], ["parameters"], ["reclaimPolicy", "Delete"], ["volumeBindingMode", "Immediate"]],
  ],
  ["rbac.authorization.k8s.io/RoleBinding", [["roleRef.kind"], ["roleRef.name"]]],
  ["rbac.authorization.k8s.io/ClusterRoleBinding", [["roleRef.kind"], ["roleRef.name"]]],
  ["apiextensions.k8s.io/CustomResourceDefinition", [["spec.scope"]]],
]);

const SEALED: readonly ImmutableField[] = [["immutable"], ["data"], ["binaryData"], ["stringData"]];
const STORAGE = ["spec", "resources", "requests", "storage"];

/** The first field whose change the API server would refuse, down to the value that differs. */
export function immutableChange(before: Manifest, after: Manifest): KeyPath | undefined {
  const kind = `${groupOf(before)}/${kindOf(before)}`;
  // Ciphertext changes with each encryption, whatever it holds.
  const isSealed = before.immutable === true && !before.sops && (kind === "/Secret" || kind === "/ConfigMap");
  for (const [field, fallback] of [...(IMMUTABLE.get(kind) ?? []), ...(isSealed ? SEALED : [])]) {
    const path = field.split(".");
    const [old, next] = [valueAt(before, ...path) ?? fallback, valueAt(after, ...path) ?? fallback];
    if (kind === "/Service" && old === KEPT && next === "None") return path;
    const below = old === KEPT || next === KEPT ? undefined : firstDifference(old, next);
    if (below) return [...path, ...below];
  }
  const shrinks = bytesOf(valueAt(after, ...STORAGE)) < bytesOf(valueAt(before, ...STORAGE));
  return kind === "/PersistentVolumeClaim" && shrinks ? STORAGE : undefined;
}

/** Fields that the server fills in a claim template, so that spelling them out changes nothing. */
const DEFAULTS: Readonly<Record<string, Value>> = {
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  volumeMode: "Filesystem",
};

/** The path to the first value that differs. An empty value equals none, and `1Gi` equals `1024Mi`. */
export function firstDifference(before: Value | undefined, after: Value | undefined): KeyPath | undefined {
  if (before === after) return undefined;
  const [old, next] = [childrenOf(before), childrenOf(after)];
  if (!old || !next) return isSameValue(before, after) ? undefined : [];
  for (const key of new Set([...next, ...old])) {
    const fallback = stringAt(DEFAULTS, key);
    const [a, b] = [valueAt(before, key) ?? fallback, valueAt(after, key) ?? fallback];
    const below = key === "storage" && bytesOf(a) === bytesOf(b) ? undefined : firstDifference(a, b);
    if (below) return [key, ...below];
  }
  return undefined;
}

function childrenOf(value: Value | undefined): KeyPath | undefined {
  if (isList(value)) return [...value.keys()];
  return isMapping(value) || value === undefined || value === null ? Object.keys(value ?? {}) : undefined;
}

/** NaN if it is no quantity. */
export function bytesOf(quantity: Value | undefined): number {
  const [, amount, prefix, binary] = /^([\d.]+)(?:([kKMGTPE])(i?))?$/.exec(String(quantity)) ?? [];
  const power = prefix ? "KMGTPE".indexOf(prefix.toUpperCase()) + 1 : 0;
  return Number(amount) * (binary ? 1024 : 1000) ** power;
}
