/** The APIs that a Kubernetes cluster serves by default: the first and last minor version, and the kinds. */
const SERVED: readonly (readonly [api: string, first: number, last: number, kinds: string])[] = [
  [
    "v1",
    0,
    99,
    "Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume PersistentVolumeClaim",
  ],
  ["v1", 0, 99, "Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount"],
  ["admissionregistration.k8s.io/v1", 16, 99, "MutatingWebhookConfiguration ValidatingWebhookConfiguration"],
  ["admissionregistration.k8s.io/v1", 30, 99, "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"],
  ["admissionregistration.k8s.io/v1", 36, 99, "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding"],
  ["admissionregistration.k8s.io/v1beta1", 0, 21, "MutatingWebhookConfiguration ValidatingWebhookConfiguration"],
  ["apiextensions.k8s.io/v1", 16, 99, "CustomResourceDefinition"],
  ["apiextensions.k8s.io/v1beta1", 0, 21, "CustomResourceDefinition"],
  ["apiregistration.k8s.io/v1", 0, 99, "APIService"],
  ["apiregistration.k8s.io/v1beta1", 0, 21, "APIService"],
  ["apps/v1", 0, 99, "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet"],
  ["authentication.k8s.io/v1", 0, 99, "TokenReview"],
  ["authentication.k8s.io/v1", 28, 99, "SelfSubjectReview"],
  [
    "authorization.k8s.io/v1",
    0,
    99,
    "LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview",
  ],
  ["autoscaling/v1", 0, 99, "HorizontalPodAutoscaler"],
  ["autoscaling/v2", 23, 99, "HorizontalPodAutoscaler"],
  ["autoscaling/v2beta1", 0, 24, "HorizontalPodAutoscaler"],
  ["autoscaling/v2beta2", 0, 25, "HorizontalPodAutoscaler"],
  ["batch/v1", 0, 99, "Job"],
  ["batch/v1", 21, 99, "CronJob"],
  ["batch/v1beta1", 0, 24, "CronJob"],
  ["certificates.k8s.io/v1", 19, 99, "CertificateSigningRequest"],
  ["coordination.k8s.io/v1", 0, 99, "Lease"],
  ["discovery.k8s.io/v1", 21, 99, "EndpointSlice"],
  ["discovery.k8s.io/v1beta1", 17, 24, "EndpointSlice"],
  ["events.k8s.io/v1", 19, 99, "Event"],
  ["extensions/v1beta1", 0, 21, "Ingress"],
  ["flowcontrol.apiserver.k8s.io/v1", 29, 99, "FlowSchema PriorityLevelConfiguration"],
  ["flowcontrol.apiserver.k8s.io/v1beta2", 23, 28, "FlowSchema PriorityLevelConfiguration"],
  ["flowcontrol.apiserver.k8s.io/v1beta3", 26, 31, "FlowSchema PriorityLevelConfiguration"],
  ["networking.k8s.io/v1", 0, 99, "NetworkPolicy"],
  ["networking.k8s.io/v1", 19, 99, "Ingress IngressClass"],
  ["networking.k8s.io/v1", 33, 99, "IPAddress ServiceCIDR"],
  ["networking.k8s.io/v1beta1", 0, 21, "Ingress IngressClass"],
  ["node.k8s.io/v1", 20, 99, "RuntimeClass"],
  ["policy/v1", 21, 99, "PodDisruptionBudget"],
  ["policy/v1beta1", 0, 24, "PodDisruptionBudget PodSecurityPolicy"],
  ["rbac.authorization.k8s.io/v1", 0, 99, "ClusterRole ClusterRoleBinding Role RoleBinding"],
  ["rbac.authorization.k8s.io/v1beta1", 0, 21, "ClusterRole ClusterRoleBinding Role RoleBinding"],
  ["resource.k8s.io/v1", 34, 99, "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice"],
  ["scheduling.k8s.io/v1", 0, 99, "PriorityClass"],
  ["storage.k8s.io/v1", 0, 99, "CSIDriver CSINode StorageClass VolumeAttachment"],
  ["storage.k8s.io/v1", 24, 99, "CSIStorageCapacity"],
  ["storage.k8s.io/v1", 34, 99, "VolumeAttributesClass"],
];

/** What Kubernetes 1.`minor` serves, as `group/version` and as `group/version/Kind`. */
export function servedApis(minor: number): string[] {
  const served = SERVED.filter(([, first, last]) => first <= minor && minor <= last);
  return [...new Set(served.flatMap(([api, , , kinds]) => [api, ...kinds.split(" ").map((kind) => `${api}/${kind}`)]))];
}

/** Whether an API lies in one of Kubernetes' own groups, which no add-on serves. */
export function isBuiltInApi(api: string): boolean {
  return SERVED.some(([served]) => served.split("/")[0] === api.split("/")[0]);
}
