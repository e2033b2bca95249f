import type { Finding, LintResult } from "../model/index.js";
import { count } from "../util/index.js";
import { logText, printable, printableLines } from "./escape.js";
import { allowDeleteLines } from "./finding.js";
import { type FindingGroup, groupFindings } from "./groups.js";
import { bytesIn, code, codeBlock, fitting, folded, prose } from "./markup.js";
import { COMMENT_BYTES, diffBlocks } from "./objects/markdown.js";
import { planTreeLines } from "./plan-tree.js";
import { paragraphs, styleOf } from "./style.js";
import { clusterList, coverageTotals, findingTotals, hiddenTotals, notesOf, planTotals } from "./summary.js";
import { uncheckedSentences, unknownLines } from "./unknowns.js";

// Each part has its share of a comment, so that none crowds out another. The diffs get what is left.
const ROOM = { plan: 16_000, findings: 40_000, unknowns: 4_000, notes: 2_000 } as const;
const IF_INTENDED = "If this is intended, say so in a commit message or in the description:";
const MOST_LISTED = 30;
const ICONS = { error: "🛑", warning: "⚠️", info: "ℹ️" } as const;

/** A pull-request comment or a job summary. */
export function formatMarkdown(result: LintResult): string {
  const { plan, coverage } = result;
  const style = styleOf({});
  const unknowns = unknownLines(style, coverage.unknowns).slice(1);
  const isOpen = result.findings.length === 0 && !!result.unchecked?.length;
  const above = [
    [`### gitops-lint: ${prose(findingTotals(result).slice(0, -1))}${isOpen ? ", but not all was checked" : ""}`],
    plan ? [[`**${planTotals(result)}**`, ...uncheckedSentences(result).map(prose)].join(" ")] : [],
    plan?.length ? codeBlock(planTreeLines(style, plan, coverage), ROOM.plan) : [],
    ...findingBlocks(result),
  ];
  const below = [
    unknowns.length > 0 ? folded("Not seen, so not checked", codeBlock(unknowns, ROOM.unknowns)) : [],
    fitting(
      notesOf(result).map((note) => `> ${prose(printable(note))}`),
      ROOM.notes,
    ),
    [[hiddenTotals(result), coverageTotals(coverage)].filter(Boolean).join(" ")],
  ];
  const room = COMMENT_BYTES - bytesIn([...above, ...below]);
  return logText(paragraphs([...above, ...(result.diff ? diffBlocks(result.diff, coverage, room) : []), ...below]));
}

function findingBlocks(result: LintResult): string[][] {
  const groups = groupFindings(result);
  const texts = groups.map((group) => groupBlock(group, result).join("\n"));
  const shown = fitting(texts, ROOM.findings);
  const left = groups.slice(shown.length).reduce((sum, { others }) => sum + 1 + others.length, 0);
  const rest =
    left > 0 ? [`There is no room here for ${count(left, "more finding")}; the \`text\` format has all.`] : [];
  return [...shown.map((text) => text.split("\n")), rest];
}

function groupBlock({ finding, others }: FindingGroup, { coverage }: LintResult): string[] {
  const clusters = printable(clusterList(finding.clusters, coverage));
  const related = finding.related.slice(0, 5).map((place) => {
    const revision = place.revision ? " (at the base)" : "";
    return `- ${placeText(place)}${revision}: ${prose(printable(place.label))}`;
  });
  const allow = allowDeleteLines(finding);
  const places = others
    .slice(0, MOST_LISTED)
    .map((other) => `- ${placeText(other)}${other.name ? ` ${code(printable(other.name))}` : ""}`);
  const more = others.length > places.length ? [`- and ${others.length - places.length} more`] : [];
  return paragraphs([
    [`#### ${ICONS[finding.severity]} ${finding.severity}: ${code(printable(finding.rule))}`],
    [`${placeText(finding)}${clusters && ` on ${prose(clusters)}`}`],
    [prose(printable(finding.message))],
    related,
    ...remedyBlocks(finding),
    allow.length > 0 ? [IF_INTENDED, "", ...codeBlock(allow, ROOM.unknowns)] : [],
    others.length > 0 ? folded(`Also in ${count(others.length, "more place")}`, [...places, ...more]) : [],
  ]);
}

/** Numbered steps become a list; every other line is a paragraph. */
function remedyBlocks({ remedy }: Finding): string[][] {
  const blocks = [["**Remedy:**"]];
  for (const [index, line] of printableLines(remedy).slice(0, MOST_LISTED).entries()) {
    const [, step = "", text = ""] = /^\s*(\d+\. )?(.*)$/.exec(line) ?? [];
    const last = blocks.at(-1) ?? [];
    if (step && /^\d/.test(last[0] ?? "")) last.push(step + prose(text));
    else if (step || index > 0) blocks.push([step + prose(text)]);
    else last[0] += ` ${prose(text)}`;
  }
  return blocks;
}

function placeText({ file, line }: { readonly file: string; readonly line: number }): string {
  return code(`${printable(file)}:${line}`);
}
