import type { Coverage, ObjectDiff, RenderedDiff, VersionChange } from "../../model/index.js";
import { count, groupBy, listed } from "../../util/index.js";
import { printable } from "../escape.js";
import { bytesIn, cellCode, codeBlock, fitting, folded, htmlCode, prose } from "../markup.js";
import { paragraphs } from "../style.js";
import { clusterList } from "../summary.js";
import { actionTotals, diffTotals, FOLDED, hunkLines, type OwnerDiff, ownerDiffs, titleOf } from "./groups.js";

/** A GitHub comment holds 65,536 characters. The rest is for the line by which a job finds its comment again. */
export const COMMENT_BYTES = 64_500;
/** For the headings, and for the sentences on what was left out. */
const RESERVE = 600;
const MOST_FOR_TABLE = 8_000;
/** Each object's diff is cut to the first of these numbers of lines with which all fit. */
const LINE_LIMITS = [400, 80, 30, 12];
const MOST_FOLDED = 20;

/** The table of versions and the collapsed diffs, in at most `room` bytes. */
export function diffBlocks(diff: RenderedDiff, coverage: Coverage, room: number): string[][] {
  const table = versionTable(diff.versions, coverage, Math.min(MOST_FOR_TABLE, room / 2));
  if (diff.changes.length === 0) return table;
  const left = room - bytesIn(table) - RESERVE;
  const owners = ownerDiffs(diff);
  let shown: string[] = [];
  for (const limit of LINE_LIMITS) {
    // No owner takes so much that the others find no room.
    const share = owners.length > 1 ? left / 2 : left - RESERVE;
    const texts = owners.map((owner) => ownerBlock(owner, coverage, limit, share));
    shown = fitting(
      texts.map(({ text }) => text),
      left,
    );
    if (shown.length === owners.length && texts.every(({ isWhole }) => isWhole)) break;
  }
  const missing = count(owners.length - shown.length, "more owner");
  const rest =
    shown.length < owners.length ? [`There is no room here for ${missing}; \`gitops-lint diff\` has all.`] : [];
  return [...table, [`#### ${diffTotals(diff)}`], ...shown.map((text) => text.split("\n")), rest];
}

function versionTable(versions: readonly VersionChange[], coverage: Coverage, room: number): string[][] {
  const hasClusters = coverage.clusters > 1;
  const row = (cells: readonly string[]): string => `| ${cells.slice(0, hasClusters ? 5 : 4).join(" | ")} |`;
  const groups = groupBy(versions, ({ type, name, from, to }) => [type, name, from, to].join("\0"));
  const rows = Array.from(groups.values(), (group) => {
    const [{ type, name, from, to }] = group;
    const clusters = clusterList(
      group.map(({ cluster }) => cluster),
      coverage,
    );
    const cells = [name, from, to, clusters].map((text) => (text ? cellCode(printable(text)) : "none"));
    return row([type === "release" ? "Release" : "Image", ...cells]);
  });
  if (rows.length === 0) return [];
  const shown = fitting(rows, room);
  return [
    ["#### Versions"],
    [row(["", "Name", "From", "To", "Clusters"]), row(Array(5).fill("---")), ...shown],
    shown.length < rows.length ? [`There is no room here for ${count(rows.length - shown.length, "more row")}.`] : [],
  ];
}

function ownerBlock(
  own: OwnerDiff,
  coverage: Coverage,
  limit: number,
  room: number,
): { text: string; isWhole: boolean } {
  const clusters = printable(clusterList(own.clusters, coverage));
  const totals = actionTotals(own.changes, own.folded.length);
  const summary = `${htmlCode(printable(own.owner))}${clusters && ` on ${htmlCode(clusters)}`}: ${totals}`;
  const quiet = own.folded.length > 0 ? [prose(`${FOLDED} ${listed(own.folded, MOST_FOLDED)}.`)] : [];
  const lines = paragraphs(own.changes.map((change) => objectLines(change, limit)));
  const forLines = room - bytesIn([[summary], quiet]);
  const block = lines.length > 0 ? codeBlock(lines, forLines, "diff") : [];
  return {
    text: folded(summary, paragraphs([block, quiet])).join("\n"),
    isWhole: bytesIn([lines]) + lines.length <= forLines,
  };
}

function objectLines(change: ObjectDiff, limit: number): string[] {
  const lines = hunkLines(change);
  const rest = lines.length > limit ? [`# … and ${count(lines.length - limit, "more line")}`] : [];
  return [`# ${titleOf(change)}`, ...lines.slice(0, limit), ...rest];
}
