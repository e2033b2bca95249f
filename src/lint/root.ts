import type { Graph, Owner, Tree } from "../model/index.js";
import { isInside, joinPath } from "../tree/paths.js";
import { CONFIG_FILES } from "./config-source.js";

/** One revision, seen from the top of the repository or from a directory in it. */
export interface Views {
  tree(root: string): Tree;
  graph(root: string): Graph;
}

/**
 * Whether a directory inside a repository is a root of its own, such as an example or a vendored repository,
 * rather than a part of the whole. Undefined if it holds no owner to tell by.
 */
export function isOwnRoot(directory: string, views: Views): boolean | undefined {
  const { owners, tree } = views.graph(directory);
  if (owners.length === 0) return undefined;
  const top = views.tree(".");
  const paths = new Set(owners.flatMap(pathsOf));
  const inside = [...paths].filter((path) => tree.kind(path) !== undefined).length;
  const onlyAtTop = [...paths].filter((path) => tree.kind(path) === undefined && top.kind(path) !== undefined).length;
  if (onlyAtTop > inside) return false;
  if (inside > 0 && !owners.some(reachesOut)) return true;
  // Its paths resolve from nowhere, or it builds on files around it: it is a part if the whole deploys it.
  return inside === 0 && !isDeployed(directory, views.graph("."));
}

export function holdsConfig(tree: Tree): boolean {
  return CONFIG_FILES.some((name) => tree.kind(name) !== undefined);
}

/** The root's own path resolves from everywhere, and so says nothing. */
function pathsOf({ sources }: Owner): string[] {
  return sources.map(({ path }) => joinPath(path)).filter((path) => path !== ".");
}

function reachesOut({ unknowns }: Owner): boolean {
  return unknowns.some(({ reason }) => reason === "outside-root");
}

function isDeployed(directory: string, { owners }: Graph): boolean {
  const isHere = ({ origin }: Owner["resource"]): boolean => isInside(origin.place.file, directory);
  return owners.some((owner) => !isHere(owner.resource) && owner.objects.some(isHere));
}
