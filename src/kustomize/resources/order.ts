import type { Manifest } from "../../model/index.js";
import { compareText } from "../../util/index.js";
import { identify } from "./id.js";

const FIRST = `Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role
  ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass PersistentVolume
  PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget`.split(/\s+/);
const LAST = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

/** The order in which `kustomize build` prints: what others depend on first, webhooks last. */
export function inPrintedOrder(manifests: readonly Manifest[]): Manifest[] {
  return manifests
    .map((manifest) => {
      const { group, version, kind, namespace, name } = identify(manifest);
      const rank = FIRST.includes(kind) ? FIRST.indexOf(kind) - FIRST.length : LAST.indexOf(kind) + 1;
      // An absent part sorts after all others.
      return {
        manifest,
        rank,
        key: `${group || (kind === "Namespace" ? "" : "~")}_${version || "~"}_${kind}\0${namespace || "~"}|${name}`,
      };
    })
    .sort((a, b) => a.rank - b.rank || compareText(a.key, b.key))
    .map(({ manifest }) => manifest);
}
