// The values to try for each field. `undefined` leaves the manifest as it is, which mostly means without the field.
import { claim, definition, deployment, settings, statefulSet, withFields } from "../manifests.mjs";

const _ = undefined;
const metadata = { namespace: "$ID" };
const inNamespace = (manifest, fields) => withFields(manifest, { metadata, ...fields });
const object = (apiVersion, kind, fields) => ({ apiVersion, kind, metadata: {}, ...fields });

const twoLabels = { spec: { template: { metadata: { labels: { tier: "front" } } } } };
const containers = (image, fields) => [{ name: "web", image: `registry.example.com/${image}`, ...fields }];
const WORKLOAD = {
  "spec.selector.matchLabels.tier": [_, "front"],
  "spec.template.spec.containers": [_, containers("web:2")],
  "spec.minReadySeconds": [_, 5],
};
const workload = (kind, fields) => ({
  manifest: inNamespace(deployment("web"), { kind, ...twoLabels }),
  fields: { ...WORKLOAD, ...fields },
});

const template = (fields) => [withFields({ metadata: { name: "data" }, spec: claim().spec }, fields)];
const size = (storage) => ({ spec: { resources: { requests: { storage } } } });
const snapshot = (name) => ({ apiGroup: "snapshot.storage.k8s.io", kind: "VolumeSnapshot", name });
const onNode = (node) => ({
  required: {
    nodeSelectorTerms: [{ matchExpressions: [{ key: "kubernetes.io/hostname", operator: "In", values: [node] }] }],
  },
});
const volume = (spec) =>
  object("v1", "PersistentVolume", { spec: { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" }, ...spec } });
const job = inNamespace(object("batch/v1", "Job"), {
  spec: { template: { spec: { restartPolicy: "Never", containers: containers("web:1") } } },
});
const address = (block) => (number) => `10.96.${block}.${number + 10}`;
const service = (spec) => inNamespace(object("v1", "Service"), { spec: { ports: [{ port: 80 }], ...spec } });
const secret = inNamespace(object("v1", "Secret"), { data: { token: "YQ==" } });
const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" };
const subjects = [_, [{ kind: "Group", name: "staff" }]];
const crd = definition("example.com", "Widget", { name: "v1" });
const [v1] = crd.spec.versions;
const v2 = { ...v1, name: "v2" };

export const OBJECTS = [
  workload("Deployment", { "spec.strategy.type": [_, "RollingUpdate", "Recreate"] }),
  workload("DaemonSet", { "spec.updateStrategy.type": [_, "OnDelete"] }),
  workload("ReplicaSet"),
  {
    manifest: withFields(inNamespace(statefulSet("web", { podManagementPolicy: _, serviceName: _ })), twoLabels),
    fields: {
      ...WORKLOAD,
      "spec.replicas": [_, 3],
      "spec.serviceName": [_, "web", "logs"],
      "spec.podManagementPolicy": [_, "OrderedReady", "Parallel"],
      "spec.revisionHistoryLimit": [_, 10, 3],
      "spec.updateStrategy.type": [_, "OnDelete"],
      "spec.ordinals.start": [_, 1],
      "spec.persistentVolumeClaimRetentionPolicy.whenScaled": [_, "Delete"],
      "spec.volumeClaimTemplates": [
        _,
        [],
        template(size("1024Mi")),
        template(size("2Gi")),
        template({ apiVersion: "v1", kind: "PersistentVolumeClaim", spec: { volumeMode: "Filesystem" } }),
        template({ metadata: { labels: { tier: "front" } } }),
        template({ spec: { storageClassName: "standard" } }),
      ],
    },
  },
  {
    manifest: job,
    fields: {
      "spec.template.spec.containers": [
        _,
        containers("web:2"),
        containers("web:1", { imagePullPolicy: "IfNotPresent" }),
      ],
      "spec.template.spec.dnsPolicy": [_, "ClusterFirst", "Default"],
      "spec.template.spec.nodeSelector": [_, { disk: "fast" }],
      "spec.template.metadata.annotations": [_, { owner: "billing" }],
      "spec.completions": [_, 1, 2],
      "spec.parallelism": [_, 2],
      "spec.backoffLimit": [_, 1],
      "spec.activeDeadlineSeconds": [_, 60],
      "spec.suspend": [_, true],
      "spec.managedBy": [_, "example.com/queue"],
      "spec.podFailurePolicy.rules": [_, [{ action: "FailJob", onExitCodes: { operator: "In", values: [1] } }]],
    },
  },
  {
    name: "an indexed Job",
    manifest: withFields(job, { spec: { completionMode: "Indexed", completions: 2, parallelism: 2 } }),
    fields: {
      "spec.completionMode": [_, "NonIndexed"],
      spec: [_, { completions: 3, parallelism: 3 }, { completions: 4 }],
      "spec.backoffLimitPerIndex": [_, 1],
      "spec.successPolicy.rules": [_, [{ succeededCount: 1 }]],
    },
  },
  {
    name: "a suspended Job",
    manifest: withFields(job, { spec: { suspend: true } }),
    fields: {
      "spec.template.spec.containers": [_, containers("web:2")],
      "spec.template.spec.nodeSelector": [_, { disk: "fast" }],
      "spec.template.metadata.annotations": [_, { owner: "billing" }],
    },
  },
  {
    manifest: inNamespace(claim()),
    fields: {
      "spec.storageClassName": [_, "standard", "fast", ""],
      "spec.accessModes": [_, ["ReadWriteMany"], ["ReadWriteOnce", "ReadOnlyMany"]],
      "spec.volumeMode": [_, "Filesystem", "Block"],
      "spec.volumeName": [_, "north", "south"],
      "spec.selector.matchLabels": [_, { disk: "north" }, { disk: "south" }],
      "spec.dataSource": [_, snapshot("monday"), snapshot("friday")],
      "spec.dataSourceRef": [_, snapshot("monday"), snapshot("friday")],
      "spec.resources.requests.storage": [_, "1024Mi", "2Gi"],
      "spec.resources.limits.storage": [_, "4Gi", "8Gi"],
      "spec.volumeAttributesClassName": [_, "silver", "gold"],
    },
  },
  {
    manifest: volume({ nfs: { server: "nas.example.com", path: "/data" } }),
    fields: {
      "spec.nfs.path": [_, "/other"],
      "spec.nfs.readOnly": [_, false, true],
      "spec.nodeAffinity": [_, onNode("north"), onNode("south")],
      "spec.volumeMode": [_, "Filesystem", "Block"],
      "spec.accessModes": [_, ["ReadWriteMany"]],
      "spec.capacity.storage": [_, "2Gi"],
      "spec.storageClassName": [_, "fast"],
      "spec.mountOptions": [_, ["hard"]],
      "spec.persistentVolumeReclaimPolicy": [_, "Delete"],
    },
  },
  {
    name: "a PersistentVolume's source",
    manifest: volume({ nodeAffinity: onNode("north") }),
    fields: {
      spec: [
        ...["a", "b"].map((name) => ({ hostPath: { path: `/${name}` } })),
        ...["a", "b"].map((name) => ({ local: { path: `/${name}` } })),
        ...["a", "b"].map((name) => ({ csi: { driver: "disks.example.com", volumeHandle: name } })),
        ...["a", "b"].map((name) => ({ cephfs: { monitors: [`${name}.example.com`] } })),
      ],
    },
  },
  {
    manifest: service(),
    fields: {
      "spec.clusterIP": [_, "None", address(1), address(2)],
      "spec.type": [_, "NodePort", "LoadBalancer"],
      "spec.ports": [_, [{ port: 81 }]],
      "spec.selector": [_, { app: "web" }],
    },
  },
  {
    name: "a Service's load balancer",
    manifest: service({ type: "LoadBalancer" }),
    fields: {
      "spec.loadBalancerClass": [_, "example.com/north", "example.com/south"],
      spec: [{ loadBalancerClass: "example.com/north" }, { type: "ClusterIP" }],
    },
  },
  {
    manifest: secret,
    fields: { type: [_, "Opaque", "example.com/token"], "data.token": [_, "Yg=="], immutable: [_, false, true] },
  },
  {
    name: "an immutable Secret",
    manifest: { ...secret, immutable: true },
    fields: { "data.token": [_, "Yg=="], "data.other": [_, "Yg=="], "metadata.labels": [_, { tier: "front" }] },
  },
  {
    name: "an immutable ConfigMap",
    manifest: inNamespace(settings(), { immutable: true }),
    fields: { "data.colour": [_, "red"], "binaryData.logo": [_, "YQ=="], immutable: [_, false] },
  },
  {
    manifest: object("storage.k8s.io/v1", "StorageClass", { provisioner: "disks.example.com" }),
    fields: {
      provisioner: [_, "tapes.example.com"],
      "parameters.type": [_, "ssd", "hdd"],
      reclaimPolicy: [_, "Delete", "Retain"],
      volumeBindingMode: [_, "Immediate", "WaitForFirstConsumer"],
      allowVolumeExpansion: [_, true],
      mountOptions: [_, ["hard"]],
    },
  },
  {
    manifest: object("storage.k8s.io/v1", "CSIDriver", { spec: { podInfoOnMount: false } }),
    fields: {
      "spec.attachRequired": [_, true, false],
      "spec.podInfoOnMount": [_, true],
      "spec.volumeLifecycleModes": [_, ["Persistent"], ["Ephemeral"]],
    },
  },
  {
    manifest: inNamespace(object("rbac.authorization.k8s.io/v1", "RoleBinding", { roleRef })),
    fields: { "roleRef.kind": [_, "Role"], "roleRef.name": [_, "edit"], subjects },
  },
  {
    manifest: object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", { roleRef }),
    fields: { "roleRef.name": [_, "edit"], subjects },
  },
  {
    manifest: object("scheduling.k8s.io/v1", "PriorityClass", { value: 1 }),
    fields: { value: [_, 2], preemptionPolicy: [_, "PreemptLowerPriority", "Never"], description: [_, "Batch jobs."] },
  },
  { manifest: object("node.k8s.io/v1", "RuntimeClass", { handler: "runc" }), fields: { handler: [_, "crun"] } },
  {
    manifest: object("networking.k8s.io/v1", "IngressClass", { spec: { controller: "example.com/north" } }),
    fields: { "spec.controller": [_, "example.com/south"] },
  },
  {
    manifest: inNamespace(object("v1", "ResourceQuota", { spec: { hard: { pods: "1" } } })),
    fields: { "spec.hard.pods": [_, "2"], "spec.scopes": [_, ["Terminating"]] },
  },
  {
    manifest: crd,
    fields: {
      "spec.scope": [_, "Cluster"],
      "spec.names.kind": [_, "Gadget"],
      "spec.names.shortNames": [_, ["wd"]],
      "spec.versions": [_, [v2], [v1, { ...v2, storage: false }], [{ ...v1, storage: false }, v2]],
    },
  },
];
