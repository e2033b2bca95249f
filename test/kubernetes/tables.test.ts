import { describe, expect, test } from "vitest";
import { holdsData } from "../../src/kubernetes/data.js";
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
  const classes = (kind) =>
    kind === "PersistentVolume"
      ? [
          manifest("v1", kind, "kept"),
          manifest("v1", kind, "wiped", { spec: { persistentVolumeReclaimPolicy: "Delete" } }),
        ]
      : [manifest("storage.k8s.io/v1", kind, "keep", { reclaimPolicy: "Retain" })];

  test.each([
    ["/PersistentVolume", { persistentVolumeReclaimPolicy: "Delete" }, {}],
    ["/PersistentVolumeClaim", { volumeName: "wiped" }, { volumeName: "kept" }],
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

  test("a retained volume can name its claim", () => {
    const reserved = (name) => () => [object("/PersistentVolume", { claimRef: { name, namespace: "shop" } })];
    expect(holdsData(object("/PersistentVolumeClaim", {}), [], reserved("a"))).toBe(false);
    expect(holdsData(object("/PersistentVolumeClaim", {}), [], reserved("b"))).toBe(true);
  });

  test("the config adds kinds", () => {
    expect(holdsData(object("example.com/Ledger", {}), [], classes)).toBe(false);
    expect(holdsData(object("example.com/Ledger", {}), ["example.com/Ledger"], classes)).toBe(true);
  });
});
