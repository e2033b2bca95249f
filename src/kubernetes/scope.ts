import type { Manifest } from "../model/index.js";
import { stringAt } from "../util/index.js";
import { isKind } from "./manifest.js";

/** Cluster-scoped kinds by group: Kubernetes' own, then those of add-ons whose CRDs usually arrive in a chart. */
const CLUSTER_SCOPED: Readonly<Record<string, string>> = {
  "": "Namespace Node PersistentVolume ComponentStatus",
  "admissionregistration.k8s.io": "*",
  "apiextensions.k8s.io": "*",
  "apiregistration.k8s.io": "*",
  "certificates.k8s.io": "CertificateSigningRequest",
  "flowcontrol.apiserver.k8s.io": "*",
  "networking.k8s.io": "IngressClass IPAddress ServiceCIDR",
  "node.k8s.io": "*",
  policy: "PodSecurityPolicy",
  "resource.k8s.io": "DeviceClass ResourceSlice",
  "scheduling.k8s.io": "PriorityClass",
  "storage.k8s.io": "StorageClass CSIDriver CSINode VolumeAttachment VolumeAttributesClass",
  "apiextensions.crossplane.io": "Composition CompositeResourceDefinition EnvironmentConfig",
  "cilium.io":
    "CiliumClusterwideNetworkPolicy CiliumClusterwideEnvoyConfig CiliumLoadBalancerIPPool CiliumL2AnnouncementPolicy " +
    "CiliumBGPPeeringPolicy CiliumBGPClusterConfig CiliumBGPPeerConfig CiliumBGPAdvertisement " +
    "CiliumEgressGatewayPolicy CiliumCIDRGroup",
  "config.openshift.io": "*",
  "console.openshift.io": "*",
  "constraints.gatekeeper.sh": "*",
  "gateway.networking.k8s.io": "GatewayClass",
  "karpenter.k8s.aws": "*",
  "karpenter.sh": "*",
  "kueue.x-k8s.io": "ResourceFlavor AdmissionCheck WorkloadPriorityClass",
  "kyverno.io": "GlobalContextEntry",
  "machineconfiguration.openshift.io": "*",
  "nfd.k8s-sigs.io": "NodeFeatureRule",
  "nmstate.io": "*",
  "operator.tekton.dev": "*",
  "pkg.crossplane.io": "*",
  "security.openshift.io": "SecurityContextConstraints",
  "snapshot.storage.k8s.io": "VolumeSnapshotClass VolumeSnapshotContent",
  "tailscale.com": "Connector ProxyClass ProxyGroup DNSConfig",
  "templates.gatekeeper.sh": "*",
  "trust.cert-manager.io": "Bundle",
  "user.openshift.io": "*",
};

/** Here `ClusterSomething` speaks of a cluster that the object manages, not of its scope. */
const MANAGES_CLUSTERS = /(?:cluster\.x-k8s\.io|hive\.openshift\.io|open-cluster-management\.io|cattle\.io)$/;

/** Whether a kind has no namespace, as far as can be told without its CRD. */
export function isClusterScoped(group: string, kind: string): boolean {
  const kinds = Object.hasOwn(CLUSTER_SCOPED, group) ? CLUSTER_SCOPED[group] : undefined;
  if (kinds === "*" || kinds?.split(" ").includes(kind)) return true;
  return /^Cluster[A-Z]/.test(kind) && !MANAGES_CLUSTERS.test(group);
}

export interface DefinedKind {
  readonly group: string;
  readonly kind: string;
  readonly clusterScoped: boolean;
}

/** The kind that a manifest defines, if it is a CRD. */
export function definedKind(manifest: Manifest): DefinedKind | undefined {
  if (!isKind(manifest, "apiextensions.k8s.io", "CustomResourceDefinition")) return undefined;
  const group = stringAt(manifest, "spec", "group");
  const kind = stringAt(manifest, "spec", "names", "kind");
  return group && kind ? { group, kind, clusterScoped: stringAt(manifest, "spec", "scope") === "Cluster" } : undefined;
}

/** The API server refuses to delete these. */
export function isPermanentNamespace(name: string): boolean {
  return name === "default" || name === "kube-system" || name === "kube-public";
}
