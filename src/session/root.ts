import type { Listing } from "../git/listing.js";
import type { Graph, Owner, Source, Tree } from "../model/index.js";
import { ancestorsOf, isInside, joinPath } from "../tree/paths.js";
import { holdsConfig } from "./config-file.js";
import type { RevisionListings } from "./revisions.js";

/** Reads a revision from the top of the repository, or from a directory in it. */
export interface RevisionReader {
  tree(listing: Listing, root: string): Tree;
  graph(listing: Listing, root: string): Graph;
}

/** The root for a directory of a repository: that directory, or the top. */
export function findRoot(
  directory: string,
  { head, base, configFrom }: RevisionListings,
  reader: RevisionReader,
): string {
  if (directory === "." || holdsConfig(reader.tree(configFrom ?? head, directory))) return directory;
  // The base decides first, so that a change which breaks every path cannot move the root from under its own check.
  const isRoot = (base && isOwnRoot(directory, base.listing, reader)) ?? isOwnRoot(directory, head, reader);
  return isRoot ? directory : ".";
}

/**
 * Whether a directory inside a repository is a root of its own, such as an example or a vendored repository,
 * rather than a part of the whole. Undefined if it holds no owner to tell by.
 */
function isOwnRoot(directory: string, listing: Listing, reader: RevisionReader): boolean | undefined {
  const { owners, tree } = reader.graph(listing, directory);
  if (owners.length === 0) return undefined;
  const top = reader.tree(listing, ".");
  const written = owners.flatMap(writtenSources);
  const isIn = (where: Tree, { path }: Source): boolean => where.kind(joinPath(path)) !== undefined;
  const inside = written.filter((source) => source.state !== "missing" && isIn(tree, source)).length;
  const onlyAtTop = written.filter((source) => !isIn(tree, source) && isIn(top, source)).length;
  if (onlyAtTop > inside) return false;
  if (inside > 0) return !owners.some(reachesOut);
  // No path settles it, so the graph of the whole repository does.
  return !isTiedIn(directory, reader.graph(listing, "."));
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
