import {
  type AppliedObject,
  type Graph,
  groupBy,
  isNamespace,
  isPermanentNamespace,
  isPlaceholder,
  isUnresolved,
  nameOf,
  type Owner,
  type Place,
  placeKey,
} from "../../src/api/index.js";

/** A Namespace object to which a `namespace` or `targetNamespace` field gives a name that is taken. */
export interface NamespaceTakeover {
  readonly object: AppliedObject;
  /** The name in its manifest. */
  readonly declared: string;
  /** The field that renames it. */
  readonly place: Place;
  /** Whose the new name is. */
  readonly holder: "kubernetes" | "controller" | AppliedObject;
}

const VALID_NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;

export function namespaceTakeovers(graph: Graph): NamespaceTakeover[] {
  const namespaces = [...graph.clusters.values()].flatMap((cluster) => cluster.ofKind("Namespace"));
  const declarations = groupBy(
    namespaces.filter(({ id }) => isNamespace(id) && !isUnresolved(id)),
    ({ origin }) => placeKey(origin.place),
  );
  return [...declarations.values()]
    .filter((uses) => !isTemplate(uses))
    .flat()
    .flatMap(takeoverBy);
}

/** One manifest that is stamped out under several names, and never under its own, holds a placeholder. */
function isTemplate(uses: readonly AppliedObject[]): boolean {
  return new Set(uses.map(({ id }) => id.name)).size > 1 && uses.every((use) => renameOf(use));
}

function takeoverBy(object: AppliedObject): NamespaceTakeover[] {
  const rename = renameOf(object);
  if (!rename || isPlaceholder(rename.declared) || !VALID_NAME.test(rename.declared)) return [];
  const holder = holderOf(object);
  return holder ? [{ object, ...rename, holder }] : [];
}

/** A patch or a variable that sets the name does so on purpose, so only the namespace transformer counts. */
function renameOf({ id, origin }: AppliedObject): { declared: string; place: Place } | undefined {
  let declared = id.name;
  let place: Place | undefined;
  for (let edit = origin.edit; edit; edit = edit.previous) {
    if (nameOf(edit.before) === nameOf(edit.after)) continue;
    const field = edit.place.path?.at(-1);
    if (field !== "namespace" && field !== "targetNamespace") break;
    declared = nameOf(edit.before);
    place ??= edit.place;
  }
  return place && declared !== id.name ? { declared, place } : undefined;
}

function holderOf({ id, key, owner }: AppliedObject): NamespaceTakeover["holder"] | undefined {
  if (isPermanentNamespace(id.name) || id.name === "kube-node-lease") return "kubernetes";
  const root = rootOf(owner);
  // A Flux Kustomization that is a root for want of a known parent may live in any namespace.
  const isControllers = root.root?.kind !== "fallback" || root.engine === "argocd";
  if (isControllers && root.home === owner.cluster && root.id.namespace === id.name) return "controller";
  return owner.cluster.objects.get(key)?.find((other) => other.owner !== owner && !other.owner.assumed);
}

function rootOf(owner: Owner): Owner {
  return owner.parent ? rootOf(owner.parent) : owner;
}
