import { gvkKey } from "../resources/id.js";

/** What kustomize knows of a field. It merges the lists of Kubernetes 1.21's own kinds, and replaces all others. */
export interface MergeSchema {
  /** For a list that merges: the fields that identify an item, or none for a set of scalars. */
  readonly keys?: readonly string[];
  /** The schema of a field of the mapping, or of each item of the list. */
  readonly field?: (name: string) => MergeSchema | undefined;
}

/** What a kustomization's own `openapi` file adds to kustomize's knowledge. Both tables are by `gvkKey`. */
export interface OpenApiSchema {
  /** The same for the same text. */
  readonly id: number;
  readonly shapes: ReadonlyMap<string, MergeSchema>;
  readonly clusterScoped: ReadonlySet<string>;
}

const keyed = (...keys: string[]): MergeSchema => ({ keys });
const having = (fields: Readonly<Record<string, MergeSchema>>): MergeSchema => ({
  field: (name) => (Object.hasOwn(fields, name) ? fields[name] : undefined),
});

const metadata = having({ finalizers: keyed(), ownerReferences: keyed("uid") });
const conditions = keyed("type");
const status = having({ conditions });
const mounts = { env: keyed("name"), volumeDevices: keyed("devicePath"), volumeMounts: keyed("mountPath") };
const containers = { ...keyed("name"), ...having({ ...mounts, ports: keyed("containerPort", "protocol") }) };

const podSpec = having({
  containers,
  initContainers: containers,
  ephemeralContainers: { ...keyed("name"), ...having(mounts) },
  hostAliases: keyed("ip"),
  imagePullSecrets: keyed("name"),
  topologySpreadConstraints: keyed("topologyKey", "whenUnsatisfiable"),
  volumes: { ...keyed("name"), ...having({ ephemeral: having({ volumeClaimTemplate: having({ metadata }) }) }) },
});

const template = having({ metadata, spec: podSpec });
const workload = { spec: having({ template }), status };

const KIND_FIELDS: Readonly<Record<string, Readonly<Record<string, MergeSchema>>>> = {
  APIService: { status },
  CSINode: { spec: having({ drivers: keyed("name") }) },
  ComponentStatus: { conditions },
  CronJob: { spec: having({ jobTemplate: having({ metadata, spec: workload.spec }) }) },
  DaemonSet: workload,
  Deployment: workload,
  Job: workload,
  MutatingWebhookConfiguration: { webhooks: keyed("name") },
  Namespace: { status },
  Node: { spec: having({ podCIDRs: keyed() }), status: having({ addresses: keyed("type"), conditions }) },
  PersistentVolumeClaim: { status },
  Pod: { spec: podSpec, status: having({ conditions, podIPs: keyed("ip") }) },
  PodDisruptionBudget: { status },
  PodTemplate: { template },
  ReplicaSet: workload,
  ReplicationController: workload,
  Service: { spec: having({ ports: keyed("port", "protocol") }), status },
  ServiceAccount: { secrets: keyed("name") },
  StatefulSet: workload,
  ValidatingWebhookConfiguration: { webhooks: keyed("name") },
};

/** The table is keyed by API group. A kind is known in `v1` and `v1beta1`, unless its versions follow it. */
const KNOWN_KINDS: Readonly<Record<string, string>> = {
  "": `Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume
    PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount`,
  "admissionregistration.k8s.io": "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
  "apiextensions.k8s.io": "CustomResourceDefinition",
  "apiregistration.k8s.io": "APIService",
  apps: "ControllerRevision:v1 DaemonSet:v1 Deployment:v1 ReplicaSet:v1 StatefulSet:v1",
  autoscaling: "HorizontalPodAutoscaler:v1,v2beta1,v2beta2",
  batch: "CronJob Job:v1",
  "certificates.k8s.io": "CertificateSigningRequest",
  "coordination.k8s.io": "Lease",
  "discovery.k8s.io": "EndpointSlice",
  "events.k8s.io": "Event",
  extensions: "Ingress:v1beta1",
  "flowcontrol.apiserver.k8s.io": "FlowSchema:v1beta1 PriorityLevelConfiguration:v1beta1",
  "networking.k8s.io": "Ingress IngressClass NetworkPolicy:v1",
  "node.k8s.io": "RuntimeClass",
  policy: "PodDisruptionBudget PodSecurityPolicy:v1beta1",
  "rbac.authorization.k8s.io": "ClusterRole ClusterRoleBinding Role RoleBinding",
  "scheduling.k8s.io": "PriorityClass",
  "storage.k8s.io": "CSIDriver CSINode CSIStorageCapacity:v1beta1 StorageClass VolumeAttachment",
};

/** The table is keyed by `gvkKey`, and is made once a run, through `Memo.table`. */
export function builtInShapes(): ReadonlyMap<string, MergeSchema> {
  const shapes = new Map<string, MergeSchema>();
  for (const [group, kinds] of Object.entries(KNOWN_KINDS)) {
    for (const [kind = "", versions = "v1,v1beta1"] of kinds.split(/\s+/).map((entry) => entry.split(":"))) {
      const shape = having({ metadata, ...KIND_FIELDS[kind] });
      for (const version of versions.split(",")) shapes.set(gvkKey({ group, version, kind }), shape);
    }
  }
  return shapes;
}
