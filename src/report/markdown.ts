import type { Finding, LintResult } from "../model/index.js";
import { count } from "../util/index.js";
import { logText, printable, printableLines, withoutLogCommands } from "./escape.js";
import { allowDeleteLines, IF_INTENDED } from "./finding.js";
import { type FindingGroup, groupFindings } from "./groups.js";
import { planTreeLines } from "./plan-tree.js";
import { paragraphs, styleOf } from "./style.js";
import { clusterList, coverageTotals, findingTotals, hiddenTotals, notesOf, planTotals } from "./summary.js";
import { uncheckedSentences, unknownLines } from "./unknowns.js";

// A GitHub comment holds 65,536 characters. Each part has its share, so that none crowds out another.
const ROOM = { plan: 16_000, findings: 40_000, unknowns: 4_000, notes: 2_000 } as const;
const LONGEST_LINE = 1_500;
const MOST_LISTED = 30;
const ICONS = { error: "🛑", warning: "⚠️", info: "ℹ️" } as const;

/** A pull-request comment or a job summary. */
export function formatMarkdown(result: LintResult): string {
  const { plan, coverage } = result;
  const style = styleOf({});
  const unknowns = unknownLines(style, coverage.unknowns).slice(1);
  const blocks = [
    [`### gitops-lint: ${findingTotals(result).slice(0, -1)}`],
    plan ? [[`**${planTotals(result)}**`, ...uncheckedSentences(result).map(prose)].join(" ")] : [],
    plan?.length ? codeBlock(planTreeLines(style, plan, coverage), ROOM.plan) : [],
    ...findingBlocks(result),
    unknowns.length > 0 ? folded("Not seen, so not checked", codeBlock(unknowns, ROOM.unknowns)) : [],
    fitting(
      notesOf(result).map((note) => `> ${prose(printable(note))}`),
      ROOM.notes,
    ),
    [[hiddenTotals(result), coverageTotals(coverage)].filter(Boolean).join(" ")],
  ];
  return logText(paragraphs(blocks));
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

/**
 * A sentence in which nothing is markup. A forge makes links, mentions and emoji even of escaped text, but never inside
 * code, so each word that could be taken for any of these is set as code: which also suits the names that they are.
 */
function prose(sentence: string): string {
  return clipped(sentence).replace(/`([^`]+)`(?=[,.:;)]*(?: |$))[^ ]*|[^ ]+/g, (word, quoted: string | undefined) => {
    if (quoted) return code(quoted) + word.slice(quoted.length + 2);
    const [, open = "", core = "", close = ""] = /^(\(?)(.*?)((?:'s)?[,.:;)]{0,3})$/.exec(word) ?? [];
    return /^([\p{L}\p{N}][\p{L}\p{N}'-]*)?$/u.test(core) ? word : `${open}${code(core)}${close}`;
  });
}

function code(text: string): string {
  const shown = clipped(text);
  const fence = "`".repeat(longestBackticks(shown) + 1);
  return fence.length > 1 ? `${fence} ${shown} ${fence}` : `${fence}${shown}${fence}`;
}

function codeBlock(lines: readonly string[], room: number): string[] {
  const shown = fitting(lines.map(clipped), room);
  const fence = "`".repeat(Math.max(3, longestBackticks(shown.join("\n")) + 1));
  const rest = shown.length < lines.length ? [`… and ${count(lines.length - shown.length, "more line")}`] : [];
  return [`${fence}text`, ...shown, ...rest, fence];
}

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}

function clipped(text: string): string {
  const short = withoutLogCommands(text).replace(/`{9,}/g, "````````…");
  return short.length > LONGEST_LINE ? `${short.slice(0, LONGEST_LINE)}…` : short;
}

function folded(summary: string, lines: readonly string[]): string[] {
  return [`<details><summary>${summary}</summary>`, "", ...lines, "", "</details>"];
}

/** As many from the start as fit, counted in bytes, which is never less than any forge counts. */
function fitting(texts: readonly string[], room: number): string[] {
  let used = 0;
  return texts.filter((text) => {
    used += Buffer.byteLength(text) + 2;
    return used <= room;
  });
}
