import { CONFIG_FILES } from "../config/source.js";
import type { Graph, Owner, Source, Tree } from "../model/index.js";
import { ancestorsOf, isInside, joinPath } from "../tree/paths.js";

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
  const written = owners.flatMap(writtenSources);
  const isIn = (where: Tree, { path }: Source): boolean => where.kind(joinPath(path)) !== undefined;
  const inside = written.filter((source) => source.state !== "missing" && isIn(tree, source)).length;
  const onlyAtTop = written.filter((source) => !isIn(tree, source) && isIn(top, source)).length;
  if (onlyAtTop > inside) return false;
  if (inside > 0) return !owners.some(reachesOut);
  // No path tells, so the whole is asked.
  return !isTiedIn(directory, views.graph("."));
}

export function holdsConfig(tree: Tree): boolean {
  return CONFIG_FILES.some((name) => tree.kind(name) !== undefined);
}

/** A path that is found rather than written, by a generator or from a file's own place, fits any root. So does `.`. */
function writtenSources({ root, resource, sources }: Owner): Source[] {
  if (resource.origin.template || root?.kind === "stub" || root?.kind === "helmfile") return [];
  return sources.filter(({ path }) => joinPath(path) !== ".");
}

function reachesOut({ unknowns }: Owner): boolean {
  return unknowns.some(({ reason }) => reason === "outside-root");
}

/** Whether some owner is declared on one side of the directory's edge, and builds from the other. */
function isTiedIn(directory: string, { owners }: Graph): boolean {
  const declaring = new Set(owners.flatMap(({ resource }) => ancestorsOf(resource.origin.place.file)));
  // An unrelated owner can build all of the top, or find its path in a neighbouring example that has the same URL.
  const isChance = ({ path, directory: found = "" }: Source): boolean => {
    const below = `/${joinPath(path)}`;
    return found === "." || (found.endsWith(below) && declaring.has(found.slice(0, -below.length)));
  };
  return owners.some(({ resource, sources, inputs }) => {
    const declaredInside = isInside(resource.origin.place.file, directory);
    const built = [...sources.flatMap((source) => source.directory ?? []), ...inputs.map(({ file }) => file)];
    return !sources.some(isChance) && built.some((path) => isInside(path, directory) !== declaredInside);
  });
}
