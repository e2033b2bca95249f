import type { Manifest } from "../model/index.js";
import { isList, listAt, mappingAt, stringAt, type Value, valueAt } from "../util/index.js";
import { annotationOf, groupOf, kindOf, nameOf, namespaceOf } from "./manifest.js";
import { deletesClaims } from "./stateful-set.js";

/** The objects of a kind that the repository has on the same cluster. */
type OfKind = (kind: string) => readonly Manifest[];

type LosesData = (manifest: Manifest, ofKind: OfKind) => boolean;

const always: LosesData = () => true;

function when(path: string, value: Value): LosesData {
  return (manifest) => valueAt(manifest, "spec", ...path.split(".")) === value;
}

function unless(path: string, value: Value): LosesData {
  return (manifest, ofKind) => !when(path, value)(manifest, ofKind);
}

function unlessClassRetains(kind: string, reference: string, policy: string): LosesData {
  return (manifest, ofKind) =>
    !ofKind(kind).some((it) => nameOf(it) === stringAt(manifest, "spec", reference) && it[policy] === "Retain");
}

/** A volume that is declared by hand defaults to Retain. */
function isRetained(volume: Manifest): boolean {
  return (stringAt(volume, "spec", "persistentVolumeReclaimPolicy") ?? "Retain") === "Retain";
}

/** Either may name the other. A claim whose manifest has no namespace gets one from its owner. */
function isBound(claim: Manifest, volume: Manifest): boolean {
  const volumeName = stringAt(claim, "spec", "volumeName");
  if (volumeName) return volumeName === nameOf(volume);
  const { name, namespace } = mappingAt(volume, "spec", "claimRef") ?? {};
  return name === nameOf(claim) && [namespace, ""].includes(namespaceOf(claim));
}

/** Strimzi keeps a persistent claim unless it is told not to; ephemeral storage always goes. */
function losesKafkaStorage(storage: Value | undefined): boolean {
  const volumes = [storage, ...listAt(storage, "volumes")];
  return volumes.some((volume) => valueAt(volume, "deleteClaim") === true || stringAt(volume, "type") === "ephemeral");
}

/** By `group/Kind`: whether deleting the object destroys data, or it is in its safe form. */
const DATA_KINDS = new Map<string, LosesData>([
  [
    "/PersistentVolumeClaim",
    (claim, ofKind) => !ofKind("PersistentVolume").some((volume) => isBound(claim, volume) && isRetained(volume)),
  ],
  ["/PersistentVolume", (volume) => !isRetained(volume)],
  ["apps/StatefulSet", (manifest) => hasClaimTemplates(manifest) && deletesClaims(manifest, "whenDeleted")],
  ["acid.zalan.do/postgresql", always],
  ["ceph.rook.io/CephBlockPool", always],
  ["ceph.rook.io/CephCluster", when("cleanupPolicy.confirmation", "yes-really-destroy-data")],
  ["ceph.rook.io/CephFilesystem", unless("preserveFilesystemOnDelete", true)],
  ["ceph.rook.io/CephObjectStore", unless("preservePoolsOnDelete", true)],
  ["cluster.x-k8s.io/Cluster", always],
  ["elasticsearch.k8s.elastic.co/Elasticsearch", unless("volumeClaimDeletePolicy", "DeleteOnScaledownOnly")],
  ["k8s.mariadb.com/Database", unless("cleanupPolicy", "Skip")],
  ["k8s.mariadb.com/MariaDB", when("storage.pvcRetentionPolicy.whenDeleted", "Delete")],
  [
    "kafka.strimzi.io/Kafka",
    (manifest) => ["kafka", "zookeeper"].some((part) => losesKafkaStorage(valueAt(manifest, "spec", part, "storage"))),
  ],
  ["kafka.strimzi.io/KafkaNodePool", (manifest) => losesKafkaStorage(valueAt(manifest, "spec", "storage"))],
  ["kafka.strimzi.io/KafkaTopic", (manifest) => annotationOf(manifest, "strimzi.io/managed") !== "false"],
  ["longhorn.io/Volume", always],
  ["objectbucket.io/ObjectBucketClaim", unlessClassRetains("StorageClass", "storageClassName", "reclaimPolicy")],
  ["postgresql.cnpg.io/Cluster", always],
  ["postgresql.cnpg.io/Database", when("databaseReclaimPolicy", "delete")],
  [
    "snapshot.storage.k8s.io/VolumeSnapshot",
    unlessClassRetains("VolumeSnapshotClass", "volumeSnapshotClassName", "deletionPolicy"),
  ],
]);

const DATA_KIND_NAMES = new Set([...DATA_KINDS.keys()].map((key) => key.split("/")[1]));

/** Whether deleting the object destroys what git cannot bring back. `dataKinds` are further kinds, as `group/Kind`. */
export function holdsData(manifest: Manifest, dataKinds: readonly string[], ofKind: OfKind): boolean {
  if (dataKinds.length === 0 && !DATA_KIND_NAMES.has(kindOf(manifest))) return deletesExternalResource(manifest);
  const kind = `${groupOf(manifest)}/${kindOf(manifest)}`;
  if (dataKinds.includes(kind) || dataKinds.includes(kindOf(manifest))) return true;
  return DATA_KINDS.get(kind)?.(manifest, ofKind) ?? deletesExternalResource(manifest);
}

export function hasClaimTemplates(manifest: Manifest): boolean {
  return listAt(manifest, "spec", "volumeClaimTemplates").length > 0;
}

/** A Crossplane managed resource, known by `forProvider`, takes its cloud resource along unless a policy spares it. */
function deletesExternalResource(manifest: Manifest): boolean {
  if (!mappingAt(manifest, "spec", "forProvider")) return false;
  const policies = valueAt(manifest, "spec", "managementPolicies");
  if (isList(policies) && !policies.includes("*")) return policies.includes("Delete");
  return stringAt(manifest, "spec", "deletionPolicy") !== "Orphan";
}
