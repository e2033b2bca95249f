import { isFluxComponent } from "../../api/flux.js";
import { isNamespace, isWorkload } from "../../kubernetes/kinds.js";
import { type AppliedObject, type Graph, idKey, isRelease, type Owner, type Tree } from "../../model/index.js";
import { directoryOf } from "../../plan/roots.js";
import { joinPath } from "../../tree/paths.js";
import { forEachLeaf, groupBy, listAt, type Value } from "../../util/index.js";
import { type BuildSplit, withSplitBuilds } from "./build-split.js";
import {
  type DirectoryChoice,
  newDirectory,
  newName,
  ownerLike,
  sourcePath,
  specFields,
  withOwner,
} from "./new-owner.js";
import { linkFrom } from "./relink.js";

const NAME = "workloads";

/** All that decides what is applied, and as whom. What the root waits for stays the root's. */
const INHERITED = [
  ...["interval", "retryInterval", "timeout", "sourceRef", "serviceAccountName", "force", "decryption", "postBuild"],
  ...["targetNamespace", "namePrefix", "nameSuffix", "patches", "images", "commonMetadata", "ignoreMissingComponents"],
  ...["prune", "deletionPolicy", "buildMetadata"],
];

/** Moves all that these roots apply, but for Flux and its Kustomizations, under a Kustomization of its own. */
export function withoutRootWorkloads(graph: Graph, roots: readonly Owner[], choice: DirectoryChoice): Tree {
  const splits = Array.from(groupBy(roots, directoryOf), ([from, [owner]]): BuildSplit => {
    const to = newDirectory(owner, NAME, choice, (path) => graph.tree.kind(path) !== undefined);
    return { owner, from, to, moving: movingObjects(graph, owner) };
  });
  return splits.reduce(withNewOwner, withSplitBuilds(graph, splits));
}

function withNewOwner(tree: Tree, { owner, from, to }: BuildSplit): Tree {
  const components = listAt(owner.resource.manifest, "spec", "components").map((it) =>
    linkFrom(to, joinPath(from, String(it))),
  );
  const spec = {
    path: `./${sourcePath(owner, to)}`,
    ...specFields(owner, INHERITED),
    ...(components.length > 0 && { components }),
  };
  return withOwner(tree, owner, ownerLike(owner, { name: newName(owner, NAME) }, spec), to);
}

/** The root keeps what must be there before its Kustomizations can work: their namespaces, sources, keys and accounts. */
function movingObjects(graph: Graph, root: Owner): Set<AppliedObject> {
  const owners = [root, ...root.children.filter((child) => !isRelease(child))];
  const ownerKeys = new Set(owners.map(({ id }) => idKey(id)));
  const homes = new Set(owners.map(({ id }) => id.namespace));
  const sources = new Set(graph.owners.flatMap(({ policy }) => (policy.source ? [idKey(policy.source)] : [])));
  const named = new Set<Value>();
  for (const { resource } of owners) forEachLeaf(resource.manifest.spec, (leaf) => named.add(leaf));
  const installs = root.objects.filter((object) => isFluxComponent(object) && !object.release);
  const fluxFiles = new Set(installs.map(({ origin }) => origin.place.file));

  const stays = (object: AppliedObject): boolean => {
    const { id, key, origin } = object;
    if (isFluxComponent(object) || isNamespace(id) || ownerKeys.has(key) || sources.has(key)) return true;
    if (isWorkload(object) || graph.holdsData(object)) return false;
    // A generated name ends in a hash, which only a build that also holds its users can put in their references.
    return fluxFiles.has(origin.place.file) || (homes.has(id.namespace) && (!origin.generator || named.has(id.name)));
  };
  return new Set(root.objects.filter((object) => !stays(object)));
}
