import type { AppliedObject, Cluster, Manifest, ObjectId } from "../model/index.js";
import { forEachLeaf, remember, stringAt } from "../util/index.js";
import { isBuiltInApi } from "./apis.js";
import { apiVersionOf } from "./manifest.js";

/** Flux's and Argo CD's own objects only read Secrets. */
const READS_ONLY = /\.toolkit\.fluxcd\.io$|^argoproj\.io$/;
/** The annotations and kinds by which an object is copied into other namespaces. */
const COPIES = /replicat|reflect|kubed\.|^Cluster\w*(?:Secret|Policy)$|^Bundle$/;

/**
 * Whether a controller may make a Secret or a ConfigMap of an object on the cluster, as of an ExternalSecret or a
 * Certificate. Operators are too many to list, so any custom resource counts that may have given it its name.
 */
export function mayBeProduced(cluster: Cluster, { kind, namespace, name }: ObjectId): boolean {
  const isCustom = ({ id, manifest }: AppliedObject): boolean =>
    !isBuiltInApi(apiVersionOf(manifest)) && !READS_ONLY.test(id.group);
  const mayMake = (object: AppliedObject): boolean => isCustom(object) && isNamedBy(object, name);
  const isCopied = ({ id, manifest }: AppliedObject): boolean => id.name === name && isMarkedForCopy(manifest);
  return (
    cluster.inNamespace(namespace).some(mayMake) ||
    cluster.inNamespace("").some((object) => COPIES.test(object.id.kind) && mayMake(object)) ||
    [kind, "ExternalSecret", "SealedSecret"].some((source) => cluster.ofKind(source).some(isCopied)) ||
    cluster.ofKind("Certificate").some(({ manifest }) => stringAt(manifest, "spec", "secretName") === name)
  );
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
