import { kindOf, nameOf } from "../kubernetes/manifest.js";
import { type Graph, inclusionsOf, type Owner, type Resource, type Tree } from "../model/index.js";
import { isSameValue, remember } from "../util/index.js";
import { type ClusterRoot, fileOf, ownerKey } from "./owner.js";

/** The head's roots as the base's clusters see them. A root stays on its cluster though its path or its file moves. */
export function matchedToBase(clusterRoots: readonly ClusterRoot[], base: Graph, tree: Tree): ClusterRoot[] {
  const keys = new Set(clusterRoots.map((clusterRoot) => ownerKey(clusterRoot.cluster, clusterRoot.resource)));
  const left = base.roots.filter((owner) => !keys.has(owner.key));
  const renamed = new Map<string, string>();
  const moved = withoutUndeployed(withoutDroppedChildren(clusterRoots, base, tree), base, tree).map((clusterRoot) => {
    const live = base.owner(ownerKey(clusterRoot.cluster, clusterRoot.resource));
    if (live?.root && clusterRoot.resource.assumed && !live.assumed) {
      // A root stays real though its path goes. A broken overlay leaves only a guess, so the base's form is better.
      const isLoose = clusterRoot.root.cluster === undefined && live.root.cluster === undefined;
      const root = isLoose ? { ...clusterRoot.root, resource: { ...clusterRoot.resource, assumed: false } } : live.root;
      return { ...clusterRoot, root, resource: root.resource };
    }
    const same = live?.root ? undefined : baseRootFor(clusterRoot, left, base, tree);
    if (!same) return clusterRoot;
    left.splice(left.indexOf(same), 1);
    remember(renamed, clusterRoot.cluster, () => same.home.name);
    return { ...clusterRoot, cluster: same.home.name };
  });
  // New roots go where the old roots beside them went.
  return moved.map((clusterRoot) => {
    const isNew = !base.clusters.has(clusterRoot.cluster);
    return isNew ? { ...clusterRoot, cluster: renamed.get(clusterRoot.cluster) ?? clusterRoot.cluster } : clusterRoot;
  });
}

/** A root that applies itself may do so from another file than the one by which it was found. */
function formsOf({ resource, root }: Owner): Resource[] {
  return root ? [resource, root.resource] : [resource];
}

/** An owner that its parent dropped does not become a root because its file is still there, or has been moved aside. */
function withoutDroppedChildren(clusterRoots: readonly ClusterRoot[], base: Graph, tree: Tree): ClusterRoot[] {
  const name = ({ manifest }: Resource): string => `${kindOf(manifest)}\0${nameOf(manifest)}`;
  const declared = (resource: Resource): string => `${fileOf(resource)}\0${name(resource)}`;
  const roots = new Set(base.roots.flatMap(formsOf).map(declared));
  const children = base.owners.filter((owner) => owner.parent).map(({ resource }) => resource);
  const inPlace = new Set(children.map(declared));
  const displaced = new Set(children.filter((child) => !tree.kind(fileOf(child))).map(name));
  // If a root is gone too, the whole layout may have moved.
  const rootsStay = base.roots.every(({ resource }) => tree.kind(fileOf(resource)));
  return clusterRoots.filter(({ root, resource }) => {
    if (root.kind !== "fallback" || roots.has(declared(resource))) return true;
    const isMovedAside = rootsStay && displaced.has(name(resource)) && !base.tree.kind(fileOf(resource));
    return !isMovedAside && !inPlace.has(declared(resource));
  });
}

/** What the base left undeployed, such as a template, does not become a root because the real one is gone. */
function withoutUndeployed(clusterRoots: readonly ClusterRoot[], base: Graph, tree: Tree): ClusterRoot[] {
  const declaring = new Set(base.owners.flatMap(formsOf).map(fileOf));
  const isUnchanged = (file: string): boolean =>
    base.tree.kind(file) === "file" && tree.kind(file) === "file" && base.tree.id(file) === tree.id(file);
  return clusterRoots.filter(({ root, resource }) => {
    if (root.kind !== "fallback" || declaring.has(fileOf(resource))) return true;
    const files = [fileOf(resource)];
    for (const via of inclusionsOf(resource.origin)) files.push(via.place.file);
    return !files.every(isUnchanged);
  });
}

/** Among the base's roots that the head lacks, the one that a new root continues. */
function baseRootFor(
  { root, resource }: ClusterRoot,
  left: readonly Owner[],
  base: Graph,
  tree: Tree,
): Owner | undefined {
  const hasSameName = (owner: Owner): boolean => ownerKey(owner.home.name, resource) === owner.key;
  const sameName = left.filter(hasSameName);
  // Where each cluster has a root of this name, one that goes and another that comes are two clusters, unless they are equal.
  if (root.kind === "fallback" && base.roots.filter(hasSameName).length > 1) {
    const isLoose = (owner: Owner): boolean =>
      root.cluster === undefined && fileOf(owner.resource) === fileOf(resource);
    return (
      sameName.find(isLoose) ??
      sameName.find((owner) => isSameValue(owner.resource.manifest.spec, resource.manifest.spec))
    );
  }
  // Two generated roots may name one path. The new one may then be a copy, while the live one is edited where it was.
  const isEdited = (owner: Owner): boolean =>
    root.generated === true && owner.root?.generated === true && tree.kind(fileOf(owner.resource)) === "file";
  return (
    sameName.find((owner) => fileOf(owner.resource) === fileOf(resource)) ??
    sameName.find(isEdited) ??
    (root.kind === "fallback" && sameName.length === 1 ? sameName[0] : undefined)
  );
}
