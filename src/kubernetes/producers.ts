import type { AppliedObject, Cluster, Manifest, ObjectId } from "../model/index.js";
import { forEachLeaf, type KeyPath, listAt, remember, stringAt, type Value } from "../util/index.js";
import { isBuiltInApi } from "./apis.js";
import { apiVersionOf, groupOf, kindOf, nameOf } from "./manifest.js";
import type { ConfigReference } from "./references.js";

/** Flux's and Argo CD's own objects only read Secrets. */
const READS_ONLY = /\.toolkit\.fluxcd\.io$|^argoproj\.io$/;
/** The annotations and kinds by which an object is copied into other namespaces. */
const COPIES = /replicat|reflect|kubed\.|^Cluster\w*(?:Secret|Policy)$|^Bundle$/;

type Names = (spec: Value | undefined, own: string) => readonly (string | undefined)[];

const ownName: Names = (_, own) => [own];
const field =
  (...path: KeyPath): Names =>
  (spec, own) => [stringAt(spec, ...path) ?? own];
const each =
  (list: string, key: string): Names =>
  (spec) =>
    listAt(spec, list).map((item) => stringAt(item, key));

/** By `group/Kind`: the Secrets that an operator makes of an object. */
const SECRET_MAKERS = new Map<string, Names>([
  ["bitnami.com/SealedSecret", field("template", "metadata", "name")],
  ["cert-manager.io/Certificate", field("secretName")],
  ["external-secrets.io/ExternalSecret", field("target", "name")],
  ["isindir.github.com/SopsSecret", each("secretTemplates", "name")],
  ["k8s.bitwarden.com/BitwardenSecret", field("secretName")],
  ["objectbucket.io/ObjectBucketClaim", ownName],
  ["onepassword.com/OnePasswordItem", ownName],
  ["postgresql.cnpg.io/Cluster", (_, own) => ["app", "superuser", "ca"].map((suffix) => `${own}-${suffix}`)],
  ["secrets-store.csi.x-k8s.io/SecretProviderClass", each("secretObjects", "secretName")],
  ["secrets.doppler.com/DopplerSecret", field("managedSecret", "name")],
  ["secrets.hashicorp.com/VaultDynamicSecret", field("destination", "name")],
  ["secrets.hashicorp.com/VaultStaticSecret", field("destination", "name")],
  ["secrets.infisical.com/InfisicalSecret", field("managedSecretReference", "secretName")],
]);

/** The Secrets and ConfigMaps that an operator makes of an object, in its namespace. */
export function configMadeBy(manifest: Manifest): ConfigReference[] {
  const [kind, own] = [kindOf(manifest), nameOf(manifest)];
  // An operator that is not listed mostly names its Secret after the object.
  const names = SECRET_MAKERS.get(`${groupOf(manifest)}/${kind}`) ?? (/.Secret$/.test(kind) ? ownName : undefined);
  const secrets = (names?.(manifest.spec, own) ?? []).flatMap((name) => (name ? [{ kind: "Secret", name }] : []));
  return kind === "ObjectBucketClaim" ? [...secrets, { kind: "ConfigMap", name: own }] : secrets;
}

/**
 * Whether a controller makes a Secret or a ConfigMap of an object on the cluster. It is `known` of the operators above
 * and of copies from another namespace. Operators are too many to list, so it is `possible` of any custom resource that
 * may have given it its name.
 */
export function productionOf(cluster: Cluster, { kind, namespace, name }: ObjectId): "known" | "possible" | undefined {
  const isIt = (other: ConfigReference): boolean => other.kind === kind && other.name === name;
  const makes = ({ manifest }: AppliedObject): boolean => configMadeBy(manifest).some(isIt);
  const mayMake = (object: AppliedObject): boolean =>
    !isBuiltInApi(apiVersionOf(object.manifest)) && !READS_ONLY.test(object.id.group) && isNamedBy(object, name);
  const isCopied = (object: AppliedObject): boolean =>
    (isIt(object.id) || makes(object)) && isMarkedForCopy(object.manifest);
  const neighbours = cluster.inNamespace(namespace);
  const isKnown =
    neighbours.some(makes) ||
    [kind, "ExternalSecret", "SealedSecret", "Certificate"].some((source) => cluster.ofKind(source).some(isCopied)) ||
    cluster.inNamespace("").some((object) => COPIES.test(object.id.kind) && mayMake(object));
  if (isKnown) return "known";
  return neighbours.some(mayMake) || cluster.ofKind("Certificate").some(makes) ? "possible" : undefined;
}

/** The name starts with the object's, or is in its spec, whole or as a prefix to the object's name. */
function isNamedBy({ id, manifest }: AppliedObject, name: string): boolean {
  if (`${name}-`.startsWith(`${id.name}-`) || textsOf(manifest).has(name)) return true;
  return name.endsWith(`-${id.name}`) && textsOf(manifest).has(name.slice(0, -id.name.length - 1));
}

const texts = new WeakMap<Manifest, Set<unknown>>();

function textsOf(manifest: Manifest): Set<unknown> {
  return remember(texts, manifest, () => {
    const found = new Set<unknown>();
    forEachLeaf(manifest.spec, (leaf) => found.add(leaf));
    return found;
  });
}

function isMarkedForCopy(manifest: Manifest): boolean {
  let isMarked = false;
  forEachLeaf(manifest, (_, path) => {
    isMarked ||= path.at(-2) === "annotations" && COPIES.test(String(path.at(-1)));
  });
  return isMarked;
}
