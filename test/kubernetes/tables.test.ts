import { describe, expect, test } from "vitest";
import { holdsData } from "../../src/kubernetes/data.js";
import { immutableChange } from "../../src/kubernetes/immutable.js";
import { isClusterScoped } from "../../src/kubernetes/scope.js";
import { manifest } from "../support/manifests.js";

const object = (type, spec) =>
  manifest(`${type.split("/")[0]}/v1`.replace(/^\//, ""), type.split("/")[1], "a", { spec });

test.each([
  ["", "Namespace", true],
  ["rbac.authorization.k8s.io", "ClusterRole", true],
  ["cert-manager.io", "ClusterIssuer", true],
  ["postgresql.cnpg.io", "Cluster", false],
  ["cluster.x-k8s.io", "ClusterClass", false],
  ["servicebus.azure.com", "Namespace", false],
  ["constructor", "Thing", false],
])("%s/%s is cluster-scoped: %s", (group, kind, expected) => {
  expect(isClusterScoped(group, kind)).toBe(expected);
});

describe("data", () => {
  const claims = { volumeClaimTemplates: [{}] };
  const classes = (_kind, name) => (name === "keep" ? { reclaimPolicy: "Retain" } : undefined);

  test.each([
    ["/PersistentVolume", { persistentVolumeReclaimPolicy: "Delete" }, {}],
    ["apps/StatefulSet", { ...claims, persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" } }, claims],
    ["ceph.rook.io/CephFilesystem", {}, { preserveFilesystemOnDelete: true }],
    ["postgresql.cnpg.io/Database", { databaseReclaimPolicy: "delete" }, {}],
    [
      "kafka.strimzi.io/KafkaNodePool",
      { storage: { volumes: [{ deleteClaim: true }] } },
      { storage: { volumes: [{}] } },
    ],
    ["objectbucket.io/ObjectBucketClaim", { storageClassName: "other" }, { storageClassName: "keep" }],
    ["s3.example.com/Bucket", { forProvider: {} }, { forProvider: {}, deletionPolicy: "Orphan" }],
    [
      "s3.example.com/Bucket",
      { forProvider: {}, managementPolicies: ["Delete"] },
      { forProvider: {}, managementPolicies: ["Observe"] },
    ],
  ])("%s loses it, but not in its safe form", (type, losing, safe) => {
    expect(holdsData(object(type, losing), [], classes)).toBe(true);
    expect(holdsData(object(type, safe), [], classes)).toBe(false);
  });

  test("the config adds kinds", () => {
    expect(holdsData(object("example.com/Ledger", {}), [], classes)).toBe(false);
    expect(holdsData(object("example.com/Ledger", {}), ["example.com/Ledger"], classes)).toBe(true);
  });
});

describe("immutable fields", () => {
  const size = (storage) => ({ resources: { requests: { storage } } });
  const changed = (type, before, after) => immutableChange(object(type, before), object(type, after))?.join(".");

  test.each([
    [
      "apps/Deployment",
      { selector: { matchLabels: { a: "1" } } },
      { selector: { matchLabels: { a: "2" } } },
      "spec.selector.matchLabels.a",
    ],
    ["/PersistentVolumeClaim", { storageClassName: "a" }, { storageClassName: "b" }, "spec.storageClassName"],
    ["/PersistentVolumeClaim", size("2Gi"), size("900Mi"), "spec.resources.requests.storage"],
    ["/Service", {}, { clusterIP: "None" }, "spec.clusterIP"],
  ])("%s refuses a change", (type, before, after, field) => {
    expect(changed(type, before, after)).toBe(field);
  });

  test.each([
    ["/PersistentVolumeClaim", size("900Mi"), size("2Gi")],
    ["/PersistentVolumeClaim", {}, { storageClassName: "default", volumeMode: "Filesystem" }],
    ["/Service", { clusterIP: "None" }, {}],
    [
      "apps/StatefulSet",
      { volumeClaimTemplates: [{ spec: size("1Gi") }] },
      { volumeClaimTemplates: [{ kind: "PersistentVolumeClaim", metadata: { labels: {} }, spec: size("1024Mi") }] },
    ],
  ])("%s accepts one that means the same, or may change", (type, before, after) => {
    expect(changed(type, before, after)).toBeUndefined();
  });
});
