import type { Gvk } from "../resources/id.js";
import type { FieldSpec } from "./field-spec.js";

/** A field that holds the name of another object. */
export interface NameReference {
  readonly target: Partial<Gvk>;
  readonly specs: readonly FieldSpec[];
}

export const SPEC_LISTS = [
  "namePrefix",
  "nameSuffix",
  "namespace",
  "commonLabels",
  "labels",
  "templateLabels",
  "commonAnnotations",
  "images",
  "replicas",
  "varReference",
] as const;

/** The fields that each transformer touches. `configurations` adds to them. */
export type TransformerConfig = Readonly<Record<(typeof SPEC_LISTS)[number], readonly FieldSpec[]>> & {
  readonly nameReference: readonly NameReference[];
};

const RBAC = "rbac.authorization.k8s.io";
const ADMISSION = "admissionregistration.k8s.io";
const API_SERVICE = { group: "apiregistration.k8s.io", kind: "APIService" };
const STATEFUL_SET = { group: "apps", kind: "StatefulSet" };
const CONTROLLER = { version: "v1", kind: "ReplicationController" };
const JOB = { group: "batch", kind: "Job" };
const CRON_JOB = { group: "batch", kind: "CronJob" };
const POD_SPECS: Readonly<Record<string, string>> = {
  Pod: "spec",
  PodTemplate: "template/spec",
  CronJob: "spec/jobTemplate/spec/template/spec",
};

type Referrer = string | Partial<Gvk>;

function at(owners: readonly Referrer[], paths: readonly string[], create = false): FieldSpec[] {
  return owners.flatMap((owner) =>
    paths.map((path) => ({ ...(typeof owner === "string" ? { kind: owner } : owner), path, create })),
  );
}

function inPods(kinds: readonly string[], paths: readonly string[]): FieldSpec[] {
  return kinds.flatMap((kind) =>
    paths.map((path) => ({ kind, path: `${POD_SPECS[kind] ?? "spec/template/spec"}/${path}` })),
  );
}

function inContainers(...paths: string[]): string[] {
  return paths.flatMap((path) => [`containers/${path}`, `initContainers/${path}`]);
}

function nameReferences(): NameReference[] {
  const runners = ["Pod", "Deployment", "DaemonSet", "StatefulSet", "Job", "CronJob"];
  const mounters = [...runners, "ReplicaSet", "PodTemplate"];
  const inRunners = (path: string): FieldSpec[] => inPods([...runners, "ReplicationController"], [path]);
  const roles = at(["Role", "ClusterRole"], ["rules/resourceNames"]);
  const bindings = ["RoleBinding", "ClusterRoleBinding"].map((kind) => ({ group: RBAC, kind }));
  const webhooks = ["Validating", "Mutating"].map((type) => ({
    group: ADMISSION,
    kind: `${type}WebhookConfiguration`,
  }));
  const annotations = (...keys: string[]): string[] =>
    keys.map((key) => `metadata/annotations/${key.replace("/", "\\/")}`);
  const nginx = "nginx.ingress.kubernetes.io";
  const core = (kind: string, ...specs: FieldSpec[][]): NameReference => ({
    target: { version: "v1", kind },
    specs: specs.flat(),
  });
  return [
    {
      target: { group: "storage.k8s.io", version: "v1", kind: "StorageClass" },
      specs: [
        ...at(["PersistentVolume", "PersistentVolumeClaim"], ["spec/storageClassName"]),
        ...at(["StatefulSet"], ["spec/volumeClaimTemplates/spec/storageClassName"]),
      ],
    },
    core("ServiceAccount", at(bindings, ["subjects"]), inRunners("serviceAccountName")),
    { target: { group: RBAC, kind: "Role" }, specs: at(bindings.slice(0, 1), ["roleRef/name"]) },
    { target: { group: RBAC, kind: "ClusterRole" }, specs: at(bindings, ["roleRef/name"]) },
    core(
      "ConfigMap",
      inPods(mounters, ["volumes/configMap/name", "volumes/projected/sources/configMap/name"]),
      inPods(mounters, inContainers("env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name")),
      at(["Node"], ["spec/configSource/configMap"]),
      at(["Ingress"], annotations(`${nginx}/fastcgi-params-configmap`)),
      roles,
    ),
    core(
      "Secret",
      inPods(mounters, ["volumes/secret/secretName", "volumes/projected/sources/secret/name", "imagePullSecrets/name"]),
      inPods(mounters, inContainers("env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name")),
      at(["Ingress"], ["spec/tls/secretName"]),
      at(
        ["Ingress"],
        annotations("ingress.kubernetes.io/auth-secret", `${nginx}/auth-secret`, `${nginx}/auth-tls-secret`),
      ),
      at(["ServiceAccount"], ["imagePullSecrets/name"]),
      at(
        ["StorageClass"],
        ["secretName", "adminSecretName", "userSecretName", "secretRef"].map((key) => `parameters/${key}`),
      ),
      at(
        [{ group: "serving.knative.dev", version: "v1", kind: "Service" }],
        ["spec/template/spec/containers/env/valueFrom/secretKeyRef/name"],
      ),
      at(["PersistentVolume"], ["spec/azureFile/secretName"]),
      roles,
    ),
    core(
      "Service",
      at([STATEFUL_SET], ["spec/serviceName"]),
      at(["Ingress"], ["spec/backend/serviceName", "spec/rules/http/paths/backend/serviceName"]),
      at(["Ingress"], ["spec/defaultBackend/service/name", "spec/rules/http/paths/backend/service/name"]),
      at([API_SERVICE], ["spec/service/name"]),
      at(webhooks, ["webhooks/clientConfig/service"]),
    ),
    {
      target: { group: "scheduling.k8s.io", version: "v1", kind: "PriorityClass" },
      specs: inRunners("priorityClassName"),
    },
    core("PersistentVolume", at(["PersistentVolumeClaim"], ["spec/volumeName"]), roles.slice(1)),
    core("PersistentVolumeClaim", inRunners("volumes/persistentVolumeClaim/claimName")),
    ...["Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"].map((kind) => ({
      target: { kind },
      specs: at(["HorizontalPodAutoscaler"], ["spec/scaleTargetRef/name"]),
    })),
    {
      target: { group: ADMISSION, kind: "ValidatingAdmissionPolicy" },
      specs: at([{ group: ADMISSION, kind: "ValidatingAdmissionPolicyBinding" }], ["spec/policyName"]),
    },
  ];
}

function metadataSpecs(field: string, statefulSet: Referrer): FieldSpec[] {
  return [
    { path: `metadata/${field}`, create: true },
    ...at(
      [CONTROLLER, "Deployment", "ReplicaSet", "DaemonSet", statefulSet, JOB],
      [`spec/template/metadata/${field}`],
      true,
    ),
    ...at([CRON_JOB], [`spec/jobTemplate/metadata/${field}`, `spec/jobTemplate/spec/template/metadata/${field}`], true),
  ];
}

function selectorSpecs(): FieldSpec[] {
  const placements = ["podAffinity", "podAntiAffinity"]
    .flatMap((type) => [
      `affinity/${type}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
      `affinity/${type}/requiredDuringSchedulingIgnoredDuringExecution`,
    ])
    .concat("topologySpreadConstraints")
    .map((path) => `spec/template/spec/${path}/labelSelector/matchLabels`);
  return [
    ...at([{ version: "v1", kind: "Service" }, CONTROLLER], ["spec/selector"], true),
    ...at(["Deployment", "ReplicaSet", "DaemonSet", STATEFUL_SET], ["spec/selector/matchLabels"], true),
    ...at([{ group: "apps", kind: "Deployment" }, STATEFUL_SET], placements),
    ...at([JOB, { group: "policy", kind: "PodDisruptionBudget" }], ["spec/selector/matchLabels"]),
    ...at([CRON_JOB], ["spec/jobTemplate/spec/selector/matchLabels"]),
    ...at(
      [{ group: "networking.k8s.io", kind: "NetworkPolicy" }],
      ["spec", "spec/ingress/from", "spec/egress/to"].map((path) => `${path}/podSelector/matchLabels`),
    ),
  ];
}

function varSpecs(): FieldSpec[] {
  const kinds = ["Pod", "Deployment", "DaemonSet", "ReplicaSet", "Job"];
  return [
    ...inPods(
      [...kinds, "StatefulSet", "CronJob"],
      inContainers("args", "command", "env/value", "volumeMounts/mountPath"),
    ),
    ...inPods(kinds, ["volumes/nfs/server"]),
    ...at(["CronJob"], ["spec/jobTemplate/spec/template/volumes/nfs/server"]),
    ...at(["StatefulSet"], ["spec/volumeClaimTemplates/spec/nfs/server"]),
    ...at(["PersistentVolume"], ["spec/nfs/server"]),
    ...at(["Deployment"], ["spec/template/metadata/annotations"]),
    ...at(["Ingress"], ["spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"]),
    ...at(["Service"], ["spec/ports/port", "spec/ports/targetPort"]),
    ...at([{}], ["metadata/labels", "metadata/annotations"]),
  ];
}

/** Made once a run, through `Memo.table`. */
export function defaultConfig(): TransformerConfig {
  const templateLabels = [
    ...metadataSpecs("labels", STATEFUL_SET),
    ...at([STATEFUL_SET], ["spec/volumeClaimTemplates[]/metadata/labels"], true),
  ];
  const images = ["containers[]/image", "initContainers[]/image", "volumes[]/image/reference"];
  return {
    namePrefix: [{ path: "metadata/name" }],
    nameSuffix: [{ path: "metadata/name" }],
    namespace: [
      ...at(["Namespace"], ["metadata/name"], true),
      ...at([API_SERVICE], ["spec/service/namespace"], true),
      ...at(
        [{ group: "apiextensions.k8s.io", kind: "CustomResourceDefinition" }],
        ["spec/conversion/webhook/clientConfig/service/namespace"],
      ),
    ],
    commonLabels: [...selectorSpecs(), ...templateLabels],
    labels: [],
    templateLabels,
    commonAnnotations: metadataSpecs("annotations", "StatefulSet"),
    images: at(
      [{}],
      images.flatMap((path) => [`spec/${path}`, `spec/template/spec/${path}`]),
      true,
    ),
    replicas: at(["Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"], ["spec/replicas"], true),
    varReference: varSpecs(),
    nameReference: nameReferences(),
  };
}
