import { isKustomizationFile } from "../../kustomize/file-name.js";
import { type FixEdit, type Plan, placeOf, type StrandedRoot, type Tree } from "../../model/index.js";
import { fieldCommand, syncCommands } from "../../plan/live-checks.js";
import { directoryOf, movedRoots } from "../../plan/roots.js";
import { isInside, joinPath, pathBelow } from "../../tree/paths.js";
import { entryOf, leavesOf, withEntries } from "../../tree/views.js";
import { withEdits } from "../edits.js";
import { withScanListed } from "../layout/listing.js";
import { relinked } from "../layout/relink.js";
import type { Stage } from "./stage.js";

const PATH = ["spec", "path"];

/** A live root reads only its old directory, so it must find its new path there. Undefined if no root moves. */
export function repointRoots({ base, head }: Plan): Stage | undefined {
  const moves = movedRoots(base, head);
  if (moves.length === 0) return undefined;
  return {
    title: "Point the root at its new directory",
    steps: moves.map((move) => `Copy ${directoriesOf(move).join(" to ")}, and set the new path in both copies.`),
    tree: moves.reduce(withBothCopies, base.tree),
    precedesChange: true,
    waitFor: moves.flatMap((move) => {
      const value = pathOf(move);
      const synced = syncCommands(move.root);
      // The root applies its new path first, and only then the new directory.
      return [...synced, fieldCommand(move.root.id, { op: "set", path: PATH, value })];
    }),
  };
}

function directoriesOf({ root, successor }: StrandedRoot): [string, string] {
  return [directoryOf(root), directoryOf(successor)];
}

function pathOf({ successor }: StrandedRoot): string {
  return successor.sources[0]?.path ?? ".";
}

function withBothCopies(tree: Tree, move: StrandedRoot): Tree {
  const [from, to] = directoriesOf(move);
  const copyOf = (path: string): string => (isInside(path, from) ? joinPath(to, pathBelow(from, path)) : path);
  const repointed = withEdits(tree, [{ op: "set", at: placeOf(move.root.resource, ...PATH), value: pathOf(move) }]);
  const files = leavesOf(repointed, from);
  // A scan of the outer directory would find the objects of both.
  const outer = isInside(to, from) ? withScanListed(repointed, move.root) : repointed;
  const copied = withEntries(outer, new Map(files.map((file) => [copyOf(file), entryOf(repointed, file)])));
  const links = files
    .filter(isKustomizationFile)
    .flatMap((file): FixEdit[] => relinked(repointed, file, copyOf(file), copyOf));
  return withEdits(copied, links);
}
