import { kindOf, nameOf } from "../kubernetes/manifest.js";
import type { Graph, Inclusion, Owner, Resource, Tree } from "../model/index.js";
import { isSameValue, remember } from "../util/index.js";
import { fileOf, ownerKey, type Start } from "./node.js";

/** The head's roots as the base's clusters see them. A root stays on its cluster though its path or its file moves. */
export function continuing(starts: readonly Start[], base: Graph, tree: Tree): Start[] {
  const keys = new Set(starts.map((start) => ownerKey(start.cluster, start.resource)));
  const left = base.roots.filter((owner) => !keys.has(owner.key));
  const renamed = new Map<string, string>();
  const moved = withoutIdle(withoutRetired(starts, base, tree), base, tree).map((start) => {
    const live = base.owner(ownerKey(start.cluster, start.resource));
    if (live?.root && start.resource.assumed && !live.assumed) {
      // A root stays real though its path goes. A broken overlay leaves only a guess, so the base's form is better.
      const isLoose = start.root.cluster === undefined && live.root.cluster === undefined;
      const root = isLoose ? { ...start.root, resource: { ...start.resource, assumed: false } } : live.root;
      return { ...start, root, resource: root.resource };
    }
    const same = live?.root ? undefined : formerSelf(start, left, base, tree);
    if (!same) return start;
    left.splice(left.indexOf(same), 1);
    remember(renamed, start.cluster, () => same.home.name);
    return { ...start, cluster: same.home.name };
  });
  // New roots go where the old roots beside them went.
  return moved.map((start) => {
    const isNew = !base.clusters.has(start.cluster);
    return isNew ? { ...start, cluster: renamed.get(start.cluster) ?? start.cluster } : start;
  });
}

/** An owner that its parent dropped does not become a root because its file is still there, or has been moved aside. */
function withoutRetired(starts: readonly Start[], base: Graph, tree: Tree): Start[] {
  const name = ({ manifest }: Resource): string => `${kindOf(manifest)}\0${nameOf(manifest)}`;
  const declared = (resource: Resource): string => `${fileOf(resource)}\0${name(resource)}`;
  const roots = new Set(base.roots.map(({ resource }) => declared(resource)));
  const children = base.owners.filter((owner) => owner.parent).map(({ resource }) => resource);
  const inPlace = new Set(children.map(declared));
  const displaced = new Set(children.filter((child) => !tree.kind(fileOf(child))).map(name));
  // If a root is gone too, the whole layout may have moved.
  const rootsStay = base.roots.every(({ resource }) => tree.kind(fileOf(resource)));
  return starts.filter(({ root, resource }) => {
    if (root.kind !== "fallback" || roots.has(declared(resource))) return true;
    const isMovedAside = rootsStay && displaced.has(name(resource)) && !base.tree.kind(fileOf(resource));
    return !isMovedAside && !inPlace.has(declared(resource));
  });
}

/** What the base left undeployed, such as a template, does not become a root because the real one is gone. */
function withoutIdle(starts: readonly Start[], base: Graph, tree: Tree): Start[] {
  const declaring = new Set(base.owners.map(({ resource }) => fileOf(resource)));
  const isUnchanged = (file: string): boolean =>
    base.tree.kind(file) === "file" && tree.kind(file) === "file" && base.tree.id(file) === tree.id(file);
  return starts.filter(({ root, resource }) => {
    if (root.kind !== "fallback" || declaring.has(fileOf(resource))) return true;
    const files = [fileOf(resource)];
    for (let via: Inclusion | undefined = resource.origin.via; via; via = via.inner) files.push(via.place.file);
    return !files.every(isUnchanged);
  });
}

/** Among the base's roots that the head lacks, the one that a new start is. */
function formerSelf({ root, resource }: Start, left: readonly Owner[], base: Graph, tree: Tree): Owner | undefined {
  const isNamesake = (owner: Owner): boolean => ownerKey(owner.home.name, resource) === owner.key;
  const namesakes = left.filter(isNamesake);
  // Where each cluster has a root of this name, one that goes and another that comes are two clusters, unless they are equal.
  if (root.kind === "fallback" && base.roots.filter(isNamesake).length > 1) {
    const isLoose = (owner: Owner): boolean =>
      root.cluster === undefined && fileOf(owner.resource) === fileOf(resource);
    return (
      namesakes.find(isLoose) ??
      namesakes.find((owner) => isSameValue(owner.resource.manifest.spec, resource.manifest.spec))
    );
  }
  // Two instances may name one path. The start may then be the copy, while the live one is edited where it was.
  const isEdited = (owner: Owner): boolean =>
    root.kind === "instance" && owner.root?.kind === "instance" && tree.kind(fileOf(owner.resource)) === "file";
  return (
    namesakes.find((owner) => fileOf(owner.resource) === fileOf(resource)) ??
    namesakes.find(isEdited) ??
    (root.kind === "fallback" && namesakes.length === 1 ? namesakes[0] : undefined)
  );
}
