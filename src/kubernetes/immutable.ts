import type { Manifest } from "../model/index.js";
import { listAt, mappingAt, stringAt, type Value, valueAt } from "../util/index.js";
import { bytesOf, firstDifference } from "./difference.js";
import { groupOf, kindOf } from "./manifest.js";
import {
  assigned,
  at,
  type Check,
  type Condition,
  firstRefusal,
  fixed,
  has,
  type Refusal,
  refused,
  unlessDropped,
  unsure,
  when,
} from "./refusal.js";

/** The `rollingUpdate` that the server added stays under server-side apply, and no other strategy allows it. */
function leavesRollingUpdate(field: string): Check {
  const isRolling = (manifest: Manifest): boolean =>
    (at(manifest, `${field}.type`) ?? "RollingUpdate") === "RollingUpdate";
  const condition: Condition = (before, after) =>
    isRolling(before) && !isRolling(after) && !has(before, `${field}.rollingUpdate`);
  return unsure(refused(`${field}.type`, condition));
}

/** With `immutable: true`. Ciphertext changes with each encryption, whatever it holds. */
const SEALED = ["immutable", "data", "binaryData", "stringData"].map((field) =>
  when((before) => before.immutable === true && !before.sops, fixed(field)),
);

const STORAGE = "spec.resources.requests.storage";

/** The server copies each of a claim's two source fields into the other. */
function claimSource(field: string): Check {
  const sourceOf = (claim: Manifest): Value | undefined =>
    at(claim, "spec.dataSourceRef") ?? at(claim, "spec.dataSource");
  return when(
    (before, after) => has(after, field) && !!firstDifference(sourceOf(before), sourceOf(after)),
    fixed(field),
  );
}

const MUTABLE_IN_VOLUME = new Set([
  "accessModes",
  "capacity",
  "claimRef",
  "mountOptions",
  "nodeAffinity",
  "persistentVolumeReclaimPolicy",
  "storageClassName",
  "volumeAttributesClassName",
]);

/** All else in a volume's spec is its mode or one of some twenty kinds of source. */
const volumeSource: Check = (before, after) => {
  const keys = Object.keys({ ...mappingAt(after, "spec"), ...mappingAt(before, "spec") });
  const checks = keys
    .filter((key) => !MUTABLE_IN_VOLUME.has(key))
    .map((key) => fixed(`spec.${key}`, key === "volumeMode" ? "Filesystem" : undefined));
  return firstRefusal(checks, before, after);
};

/** An indexed Job can be resized. Any other gets one completion by default, but only if it sets no parallelism. */
const JOB_SIZE = [
  when(
    (_, after) =>
      at(after, "spec.completionMode") !== "Indexed" || at(after, "spec.completions") !== at(after, "spec.parallelism"),
    fixed("spec.completions", 1),
  ),
  ...["spec.completions", "spec.parallelism"].map((field) =>
    unsure(
      refused(
        field,
        (before, after) =>
          has(before, field) !== has(after, field) &&
          !(has(before, "spec.completions") && has(after, "spec.completions")),
      ),
    ),
  ),
];

/** A CRD must keep each version that was ever its storage version. Git shows only the latest of those. */
function dropsVersion(test: (version: Value) => boolean): Check {
  return refused("spec.versions", (before, after) => {
    const kept = listAt(after, "spec", "versions").map((version) => stringAt(version, "name"));
    return listAt(before, "spec", "versions").some(
      (version) => test(version) && !kept.includes(stringAt(version, "name")),
    );
  });
}

const SELECTOR = fixed("spec.selector");
const ROLE = [fixed("roleRef.kind"), fixed("roleRef.name")];

/** By `group/Kind`. The `api-server` scenarios of the conformance suite hold this table to the real server. */
const CHECKS = new Map<string, readonly Check[]>([
  ["apps/Deployment", [SELECTOR, leavesRollingUpdate("spec.strategy")]],
  ["apps/DaemonSet", [SELECTOR]],
  ["apps/ReplicaSet", [SELECTOR]],
  [
    "apps/StatefulSet",
    [
      SELECTOR,
      fixed("spec.serviceName"),
      fixed("spec.volumeClaimTemplates"),
      fixed("spec.podManagementPolicy", "OrderedReady"),
      leavesRollingUpdate("spec.updateStrategy"),
    ],
  ],
  [
    "batch/Job",
    [
      unlessDropped("spec.selector", assigned),
      // A suspended Job that has never started can be rescheduled.
      unsure(fixed("spec.template"), (before) => at(before, "spec.suspend") === true),
      fixed("spec.completionMode", "NonIndexed"),
      ...JOB_SIZE,
      ...["podFailurePolicy", "successPolicy", "backoffLimitPerIndex", "managedBy"].map((key) => fixed(`spec.${key}`)),
    ],
  ],
  [
    "/PersistentVolumeClaim",
    [
      assigned("spec.storageClassName"),
      assigned("spec.volumeName"),
      fixed("spec.accessModes"),
      fixed("spec.volumeMode", "Filesystem"),
      SELECTOR,
      claimSource("spec.dataSource"),
      claimSource("spec.dataSourceRef"),
      fixed("spec.resources.limits"),
      refused(STORAGE, (before, after) => bytesOf(at(after, STORAGE)) < bytesOf(at(before, STORAGE))),
    ],
  ],
  ["/PersistentVolume", [volumeSource, when((before) => has(before, "spec.nodeAffinity"), fixed("spec.nodeAffinity"))]],
  [
    "/Service",
    [
      // An address that the server assigned is never `None`.
      when((_, after) => at(after, "spec.clusterIP") === "None", fixed("spec.clusterIP")),
      unlessDropped("spec.clusterIP", assigned),
      when(
        (...both) => both.every((service) => at(service, "spec.type") === "LoadBalancer"),
        fixed("spec.loadBalancerClass"),
      ),
    ],
  ],
  ["/Secret", [fixed("type", "Opaque"), ...SEALED]],
  ["/ConfigMap", SEALED],
  ["/ResourceQuota", [fixed("spec.scopes")]],
  [
    "storage.k8s.io/StorageClass",
    [
      fixed("provisioner"),
      fixed("parameters"),
      fixed("reclaimPolicy", "Delete"),
      fixed("volumeBindingMode", "Immediate"),
    ],
  ],
  [
    "storage.k8s.io/CSIDriver",
    [fixed("spec.attachRequired", true), fixed("spec.volumeLifecycleModes", ["Persistent"])],
  ],
  ["rbac.authorization.k8s.io/RoleBinding", ROLE],
  ["rbac.authorization.k8s.io/ClusterRoleBinding", ROLE],
  ["scheduling.k8s.io/PriorityClass", [fixed("value"), fixed("preemptionPolicy", "PreemptLowerPriority")]],
  ["node.k8s.io/RuntimeClass", [fixed("handler")]],
  ["networking.k8s.io/IngressClass", [fixed("spec.controller")]],
  [
    "apiextensions.k8s.io/CustomResourceDefinition",
    [
      fixed("spec.scope"),
      fixed("spec.names.kind"),
      dropsVersion((version) => valueAt(version, "storage") === true),
      unsure(dropsVersion(() => true)),
    ],
  ],
]);

/** Why the API server would refuse the update, or might. */
export function refusalOf(before: Manifest, after: Manifest): Refusal | undefined {
  return firstRefusal(CHECKS.get(`${groupOf(before)}/${kindOf(before)}`) ?? [], before, after);
}
