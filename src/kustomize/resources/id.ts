import { groupOf, kindOf, nameOf, namespaceOf, versionOf } from "../../kubernetes/manifest.js";
import { idText, type Manifest } from "../../model/index.js";

export interface Gvk {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

/** Kustomize's identity of an object. Unlike a cluster's, it includes the API version. */
export interface Id extends Gvk {
  readonly name: string;
  /** The namespace as the manifest has it. */
  readonly namespace: string;
  /** The namespace that identities compare: `default` for none, `CLUSTER` for a cluster-scoped kind. */
  readonly scope: string;
  /** Equal for the same identity. */
  readonly key: string;
}

/** A target's `namespace` pattern is matched against this very text. */
export const CLUSTER = "_non_namespaceable_";

const both = (group: string): readonly string[] => [`${group}.k8s.io/v1`, `${group}.k8s.io/v1beta1`];
const CORE = ["/v1"];

/** Kustomize knows the scopes of Kubernetes 1.21 alone, and gives every other kind a namespace. */
const CLUSTER_SCOPED: ReadonlyMap<string, readonly string[]> = new Map([
  ["APIService", both("apiregistration")],
  ["CSIDriver", both("storage")],
  ["CSINode", both("storage")],
  ["CertificateSigningRequest", both("certificates")],
  ["ClusterRole", both("rbac.authorization")],
  ["ClusterRoleBinding", both("rbac.authorization")],
  ["ComponentStatus", CORE],
  ["CustomResourceDefinition", both("apiextensions")],
  ["FlowSchema", ["flowcontrol.apiserver.k8s.io/v1beta1"]],
  ["IngressClass", both("networking")],
  ["MutatingWebhookConfiguration", both("admissionregistration")],
  ["Namespace", CORE],
  ["Node", CORE],
  ["NodeProxyOptions", CORE],
  ["PersistentVolume", CORE],
  ["PodSecurityPolicy", ["policy/v1beta1"]],
  ["PriorityClass", both("scheduling")],
  ["PriorityLevelConfiguration", ["flowcontrol.apiserver.k8s.io/v1beta1"]],
  ["RuntimeClass", both("node")],
  ["StorageClass", both("storage")],
  ["ValidatingWebhookConfiguration", both("admissionregistration")],
  ["VolumeAttachment", both("storage")],
]);

export function makeId({ group, version, kind }: Gvk, name: string, namespace: string): Id {
  const scope = CLUSTER_SCOPED.get(kind)?.includes(`${group}/${version}`) ? CLUSTER : namespace || "default";
  return { group, version, kind, name, namespace, scope, key: `${group}/${version}/${kind}/${scope}/${name}` };
}

export function identify(manifest: Manifest): Id {
  const gvk = { group: groupOf(manifest), version: versionOf(manifest), kind: kindOf(manifest) };
  return makeId(gvk, nameOf(manifest), namespaceOf(manifest));
}

export function gvkKey({ group = "", version = "", kind = "" }: Partial<Gvk>): string {
  return `${group}/${version}/${kind}`;
}

export function sameGvk(a: Gvk, b: Gvk): boolean {
  return a.kind === b.kind && a.group === b.group && a.version === b.version;
}

export function sameId(a: Id, b: Id): boolean {
  return a.name === b.name && a.scope === b.scope && sameGvk(a, b);
}

/** An empty part of `wanted` matches anything. */
export function hasGvk(id: Gvk, wanted: Partial<Gvk>): boolean {
  return (
    (!wanted.kind || wanted.kind === id.kind) &&
    (!wanted.group || wanted.group === id.group) &&
    (!wanted.version || wanted.version === id.version)
  );
}

export function describe(id: Id): string {
  return idText(id.scope === CLUSTER ? { ...id, namespace: "" } : id);
}
