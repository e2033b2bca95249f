import { idOf } from "../kubernetes/manifest.js";
import { nearestKustomization } from "../kustomize/file-name.js";
import {
  type Engine,
  type Graph,
  idKey,
  inclusionsOf,
  placeKey,
  type Root,
  type Settings,
  type Tree,
} from "../model/index.js";
import { joinPath, parentOf } from "../tree/paths.js";
import { groupBy, isSameValue } from "../util/index.js";
import { matchedToBase } from "./base-roots.js";
import { type ClusterRoot, fileOf } from "./owner.js";
import type { Declaration, Pass } from "./pass.js";

/** The cluster that loose root files share. */
const SHARED_CLUSTER = "in-cluster";

/** Every engine's roots with their clusters: the certain ones first, then the fallbacks from the top down, charts last. */
export function findClusterRoots(
  tree: Tree,
  settings: Settings,
  engines: readonly Engine[],
  base?: Graph,
): ClusterRoot[] {
  const found = engines.flatMap((engine) => engine.roots(tree, settings).map((root) => ({ engine, root })));
  const clusterOf = looseClusters(found.map(({ root }) => root).filter((root) => root.cluster === undefined));
  const clusterRoots = found.map(({ engine, root }) => ({
    engine,
    root,
    resource: root.resource,
    cluster: root.cluster ?? clusterOf(root),
  }));
  const rank = ({ root }: ClusterRoot): number => {
    if (root.chart) return Number.MAX_SAFE_INTEGER;
    return root.kind === "fallback" ? fileOf(root.resource).split("/").length : 0;
  };
  return (base ? matchedToBase(clusterRoots, base, tree) : clusterRoots).sort((a, b) => rank(a) - rank(b));
}

/** Two loose roots of one name cannot share a cluster: each goes with its directory or, failing that, its file. */
function looseClusters(roots: readonly Root[]): (root: Root) => string {
  const split = new Set<string>();
  // A chart's own Application is the very root that deploys it, if a file declares that too.
  const nameOf = ({ resource, chart }: Root): string => `${idKey(idOf(resource.manifest))}\0${chart !== undefined}`;
  for (const sameName of groupBy(roots, nameOf).values()) {
    const files = new Set(sameName.map((root) => fileOf(root.resource)));
    if (files.size === 1) continue;
    for (const [directory, inside] of groupBy(files, parentOf)) {
      for (const name of inside.length > 1 ? inside : [directory]) split.add(name);
    }
  }
  const hasSeveral = new Set(roots.flatMap(({ clusterDirectory }) => clusterDirectory ?? [])).size > 1;
  return ({ resource, clusterDirectory }) =>
    [fileOf(resource), parentOf(fileOf(resource))].find((name) => split.has(name)) ??
    (hasSeveral ? clusterDirectory : undefined) ??
    SHARED_CLUSTER;
}

/** Whether a fallback turns out to be no root, by what the other roots of a pass render. */
export function isSuperseded(clusterRoot: ClusterRoot, pass: Pass): boolean {
  if (clusterRoot.root.kind !== "fallback" || clusterRoot.orphaned) return false;
  const { chart } = clusterRoot.root;
  if (chart) {
    const builders = pass.builtBy.get(joinPath(chart.directory, "Chart.yaml")) ?? [];
    return [...builders].some(({ root }) => root.chart?.directory !== chart.directory);
  }
  const declarations = pass.declarations.get(placeKey(clusterRoot.resource.origin.place)) ?? [];
  if (
    declarations.some(
      (declaration) => declaration.by.clusterRoot !== clusterRoot && isSameUse(clusterRoot, declaration),
    )
  )
    return true;
  return clusterRoot.root.cluster === undefined && isLeftOut(clusterRoot, pass);
}

/** One document may serve several clusters through their overlays, each of which keeps its own root. */
function isSameUse({ root, cluster, resource }: ClusterRoot, declaration: Declaration): boolean {
  if (root.cluster === undefined || declaration.by.clusterRoot.cluster === cluster) return true;
  for (const via of inclusionsOf(declaration.resource.origin)) {
    if (parentOf(via.place.file) === root.cluster) return true;
  }
  return isSameValue(resource.manifest.spec, declaration.resource.manifest.spec);
}

/** Another root deploys the nearest kustomization above it, which does not list it: it is switched off. */
function isLeftOut(clusterRoot: ClusterRoot, pass: Pass): boolean {
  const kustomization = nearestKustomization(pass.context.renderer.tree, fileOf(clusterRoot.resource));
  const builders = kustomization === undefined ? undefined : pass.builtBy.get(kustomization);
  return builders !== undefined && !builders.has(clusterRoot);
}
