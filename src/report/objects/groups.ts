import { idText, type ObjectDiff, type RenderedDiff } from "../../model/index.js";
import { count, groupBy } from "../../util/index.js";
import { printable } from "../escape.js";

/** The changes of one owner that are the same on some clusters. */
export interface OwnerDiff {
  readonly owner: string;
  readonly clusters: readonly string[];
  /** Deletions first. */
  readonly changes: readonly ObjectDiff[];
  /** The objects that differ only in folded fields. */
  readonly folded: readonly string[];
}

const ACTIONS = ["delete", "update", "create"] as const;

/** A change that is the same on several clusters is shown once. */
export function ownerDiffs({ changes }: RenderedDiff): OwnerDiff[] {
  const alike = groupBy(changes, (it) => [it.owner, idText(it.object), it.orphaned, editsOf(it)].join("\0"));
  const distinct = Array.from(alike.values(), (all) => ({ change: all[0], clusters: all.map((it) => it.cluster) }));
  const groups = groupBy(distinct, ({ change, clusters }) => [change.owner, ...clusters].join("\0"));
  return Array.from(groups.values(), (group) => {
    const own = group.map(({ change }) => change);
    return {
      owner: group[0].change.owner,
      clusters: group[0].clusters,
      changes: ACTIONS.flatMap((action) => own.filter((change) => change.action === action && change.diff)),
      folded: own.filter(({ diff }) => !diff).map(({ object }) => printable(idText(object))),
    };
  });
}

/** The edited lines and their blocks. The lines around them, and so their numbers, often differ from cluster to cluster. */
function editsOf({ diff }: ObjectDiff): string {
  return diff.replace(/(?<=\n)(?: [^\n]*\n|@@ [^@]*@@)/g, "");
}

export const FOLDED = "Only chart-version labels or checksums change in";

/** `2 updated, 1 created`, or nothing. */
export function actionTotals(changes: readonly ObjectDiff[], folded: number): string {
  const totals = ACTIONS.map((action) => [changes.filter((it) => it.action === action).length, `${action}d`] as const);
  const all = [...totals, [folded, "with only a new label or checksum"] as const];
  return all.flatMap(([amount, words]) => (amount > 0 ? `${amount} ${words}` : [])).join(", ");
}

/** `3 objects differ: 2 updated, 1 created`. Each counts once for each of its clusters. */
export function diffTotals({ changes }: RenderedDiff): string {
  const shown = changes.filter(({ diff }) => diff);
  const objects = count(changes.length, "object differs", "objects differ");
  return `${objects}: ${actionTotals(shown, changes.length - shown.length)}`;
}

export function titleOf({ action, object, orphaned }: ObjectDiff): string {
  return `${action} ${printable(idText(object))}${orphaned ? " (leaves git, but stays on the cluster)" : ""}`;
}

/** Without the two lines that name the files. */
export function hunkLines({ diff }: ObjectDiff): string[] {
  const lines = diff.slice(diff.indexOf("\n@@ -") + 1, -1).split("\n");
  return lines.map((line) => line.split("\t").map(printable).join("\t"));
}
