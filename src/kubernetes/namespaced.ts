import { servedApis } from "./apis.js";
import { isClusterScoped } from "./scope.js";

/** Add-ons whose CRDs usually arrive in a chart, by group. `*` is every kind that is not known to be cluster-scoped. */
const ADD_ONS: Readonly<Record<string, string>> = {
  "argoproj.io": "Application ApplicationSet AppProject Rollout",
  "bitnami.com": "SealedSecret",
  "cert-manager.io": "Certificate Issuer",
  "cilium.io": "CiliumNetworkPolicy",
  "external-secrets.io": "ExternalSecret PushSecret SecretStore",
  "fluxcd.controlplane.io": "*",
  "gateway.networking.k8s.io": "Gateway GRPCRoute HTTPRoute ReferenceGrant TCPRoute TLSRoute UDPRoute",
  "helm.toolkit.fluxcd.io": "*",
  "image.toolkit.fluxcd.io": "*",
  "keda.sh": "ScaledJob ScaledObject TriggerAuthentication",
  "kustomize.toolkit.fluxcd.io": "*",
  "monitoring.coreos.com": "Alertmanager AlertmanagerConfig PodMonitor Probe Prometheus PrometheusRule ServiceMonitor",
  "notification.toolkit.fluxcd.io": "*",
  "postgresql.cnpg.io": "Backup Cluster Database Pooler ScheduledBackup",
  "snapshot.storage.k8s.io": "VolumeSnapshot",
  "source.extensions.fluxcd.io": "*",
  "source.toolkit.fluxcd.io": "*",
  "traefik.io": "IngressRoute IngressRouteTCP IngressRouteUDP Middleware",
  "volsync.backube": "ReplicationDestination ReplicationSource",
};

/** Any recent release will do: a kind keeps its scope. */
const MINOR = 34;

const KINDS = new Set([
  ...servedApis(MINOR).map((api) => api.replace(/(?:^|\/)v\d\w*\//, "/")),
  ...Object.entries(ADD_ONS).flatMap(([group, kinds]) => kinds.split(" ").map((kind) => `${group}/${kind}`)),
]);

/** Whether a kind is known to need a namespace, without its CRD. A kind that is not known is neither this nor cluster-scoped. */
export function isNamespaced(group: string, kind: string): boolean {
  return (KINDS.has(`${group}/${kind}`) || KINDS.has(`${group}/*`)) && !isClusterScoped(group, kind);
}
