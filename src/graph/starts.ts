import { idOf } from "../kubernetes/manifest.js";
import { nearestKustomization } from "../kustomize/file-name.js";
import {
  type Engine,
  type Graph,
  type Inclusion,
  idKey,
  placeKey,
  type Root,
  type Settings,
  type Tree,
} from "../model/index.js";
import { parentOf } from "../tree/paths.js";
import { groupBy, isSameValue } from "../util/index.js";
import { continuing } from "./continuing.js";
import { fileOf, type Start } from "./node.js";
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
  return (base ? continuing(starts, base, tree) : starts).sort((a, b) => rank(a) - rank(b));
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
  return isSameValue(resource.manifest.spec, declaration.resource.manifest.spec);
}

/** Another root deploys the nearest kustomization above it, which does not list it: it is switched off. */
function isLeftOut(start: Start, round: Round): boolean {
  const kustomization = nearestKustomization(round.world.renderer.tree, fileOf(start.resource));
  const builders = kustomization === undefined ? undefined : round.builtBy.get(kustomization);
  return builders !== undefined && !builders.has(start);
}
