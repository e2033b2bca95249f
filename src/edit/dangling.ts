import { kustomizationsIn } from "../kustomize/file-name.js";
import { type Graph, type Inclusion, inclusionsOf, type Owner, type Place, type Tree } from "../model/index.js";
import { itemAround, withoutPlaces } from "./removal.js";

/** Each round mends one fault of every build that the removal broke. What is broken after these is reported as such. */
const MOST_ROUNDS = 20;

/** Whoever removes a file also removes the lines that name it. Otherwise the build would fail, and prune nothing. */
export function withoutReferences(
  before: Graph,
  removed: Tree,
  graphOf: (tree: Tree) => Graph,
): { tree: Tree; mended: Place[] } {
  let tree = removed;
  const mended: Place[] = [];
  const building = new Set(before.owners.filter((owner) => !owner.failure).map((owner) => owner.key));
  const broken = (): Owner[] => graphOf(tree).owners.filter((owner) => owner.failure && building.has(owner.key));
  const mend = (places: readonly Place[]): boolean => {
    if (places.length > 0) tree = withoutPlaces(tree, places);
    mended.push(...places);
    return places.length > 0;
  };
  mend(danglingEntries(before, tree));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (!mend(broken().flatMap((owner) => causeOfFailure(owner, tree) ?? []))) break;
  }
  return { tree, mended };
}

/** The kustomization entries whose file is gone, or whose directory has lost its kustomization. */
function danglingEntries({ owners, tree }: Graph, head: Tree): Place[] {
  const isGone = (path: string): boolean =>
    tree.kind(path) === "directory"
      ? kustomizationsIn(tree, path).length > 0 && kustomizationsIn(head, path).length === 0
      : tree.kind(path) !== undefined && head.kind(path) === undefined;
  const outermost = owners.flatMap(({ objects, unknowns }) => [...objects.map(({ origin }) => origin), ...unknowns]);
  const entries = new Set<Inclusion>(outermost.flatMap(inclusionsOf));
  return [...entries].filter(({ target }) => isGone(target)).flatMap(({ place }) => itemAround(head, place) ?? []);
}

/** The entry that names something gone, or the patch that has lost its target. */
function causeOfFailure({ failure, inputs }: Owner, head: Tree): Place | undefined {
  if (!failure) return undefined;
  const { file, document } = failure.place;
  const isPatch = inputs.some((input) => input.file === file && input.role === "patch");
  return isPatch ? { file, document } : itemAround(head, failure.place);
}
