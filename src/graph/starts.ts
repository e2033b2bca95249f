import { isDeepStrictEqual } from "node:util";
import { idOf, kindOf, nameOf } from "../kubernetes/manifest.js";
import { kustomizationsIn } from "../kustomize/file-name.js";
import {
  type Engine,
  type Graph,
  groupBy,
  type Inclusion,
  idKey,
  placeKey,
  type Resource,
  type Root,
  remember,
  type Settings,
  type Tree,
} from "../model/index.js";
import { parentOf } from "../tree/paths.js";
import { ownerKey, type Start } from "./node.js";
import type { Declaration, Round } from "./round.js";

/** The cluster that loose root files share. */
const SHARED_CLUSTER = "in-cluster";

/** Every engine's roots with their clusters: the certain ones first, then the fallbacks from the top down. */
export function findStarts(tree: Tree, settings: Settings, engines: readonly Engine[], base?: Graph): Start[] {
  const found = engines.flatMap((engine) => engine.roots(tree, settings).map((root) => ({ engine, root })));
  const clusterOf = looseClusters(found.map(({ root }) => root).filter((root) => root.cluster === undefined));
  const starts = found.map(({ engine, root }) => ({
    engine,
    root,
    resource: root.resource,
    cluster: root.cluster ?? clusterOf(root),
  }));
  const rank = ({ root }: Start): number => (root.kind === "fallback" ? fileOf(root.resource).split("/").length : 0);
  return (base ? continuing(starts, base) : starts).sort((a, b) => rank(a) - rank(b));
}

function fileOf(resource: Resource): string {
  return resource.origin.place.file;
}

/** Two loose roots of one name cannot share a cluster: each goes with its directory or, failing that, its file. */
function looseClusters(roots: readonly Root[]): (root: Root) => string {
  const split = new Set<string>();
  for (const namesakes of groupBy(roots, (root) => idKey(idOf(root.resource.manifest))).values()) {
    const files = new Set(namesakes.map((root) => fileOf(root.resource)));
    if (files.size === 1) continue;
    for (const [directory, inside] of groupBy(files, parentOf)) {
      for (const name of inside.length > 1 ? inside : [directory]) split.add(name);
    }
  }
  return ({ resource }) =>
    [fileOf(resource), parentOf(fileOf(resource))].find((name) => split.has(name)) ?? SHARED_CLUSTER;
}

/**
 * The head's roots as the base's clusters see them. A root stays on its cluster though its path or its file moves, and
 * an owner that its parent dropped does not become a root because its file is still there.
 */
function continuing(starts: readonly Start[], base: Graph): Start[] {
  const declared = (resource: Resource): string =>
    `${fileOf(resource)}\0${kindOf(resource.manifest)}\0${nameOf(resource.manifest)}`;
  const keys = new Set(starts.map((start) => ownerKey(start.cluster, start.resource)));
  const baseRoots = new Set(base.roots.map((owner) => declared(owner.resource)));
  const children = new Set(base.owners.filter((owner) => owner.parent).map((owner) => declared(owner.resource)));
  const left = base.roots.filter((owner) => !keys.has(owner.key));
  const renamed = new Map<string, string>();
  const kept = starts.filter(({ root, resource }) => {
    return root.kind !== "fallback" || baseRoots.has(declared(resource)) || !children.has(declared(resource));
  });
  const moved = kept.map((start) => {
    const live = base.owner(ownerKey(start.cluster, start.resource));
    // What the base knew for sure is better than a guess, which is all that a broken overlay leaves.
    if (live?.root && start.resource.assumed && !live.assumed)
      return { ...start, root: live.root, resource: live.root.resource };
    if (live?.root) return start;
    const namesakes = left.filter((owner) => ownerKey(owner.home.name, start.resource) === owner.key);
    const same =
      namesakes.find((owner) => fileOf(owner.resource) === fileOf(start.resource)) ??
      (start.root.kind === "fallback" && namesakes.length === 1 ? namesakes[0] : undefined);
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

/** Whether a fallback turns out to be no root, by what the other roots of a round render. */
export function isSuperseded(start: Start, round: Round): boolean {
  if (start.root.kind !== "fallback" || start.lingers) return false;
  const declarations = round.declarations.get(placeKey(start.resource.origin.place)) ?? [];
  if (declarations.some((declaration) => declaration.by.start !== start && isSameUse(start, declaration))) return true;
  return start.root.cluster === undefined && isLeftOut(start, round);
}

/** One document may serve several clusters through their overlays, each of which keeps its own root. */
function isSameUse({ root, cluster, resource }: Start, declaration: Declaration): boolean {
  if (root.cluster === undefined || declaration.by.start.cluster === cluster) return true;
  for (let via: Inclusion | undefined = declaration.resource.origin.via; via; via = via.inner) {
    if (parentOf(via.place.file) === root.cluster) return true;
  }
  return isDeepStrictEqual(resource.manifest.spec, declaration.resource.manifest.spec);
}

/** Another root deploys its directory's kustomization, which does not list it: it is switched off. */
function isLeftOut(start: Start, round: Round): boolean {
  const [kustomization] = kustomizationsIn(round.world.renderer.tree, parentOf(fileOf(start.resource)));
  const builders = kustomization === undefined ? undefined : round.builtBy.get(kustomization);
  return builders !== undefined && !builders.has(start);
}
