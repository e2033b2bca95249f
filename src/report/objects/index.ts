import type { DiffResult } from "../../model/index.js";
import { groupBy, listed } from "../../util/index.js";
import { jsonText, logText, printable } from "../escape.js";
import { unknownJson } from "../json.js";
import { bytesIn, codeBlock, fitting, prose } from "../markup.js";
import type { ReportOptions } from "../options.js";
import { paragraphs, type Style, styleOf, wrap } from "../style.js";
import { clusterList } from "../summary.js";
import { diffTotals, FOLDED, hunkLines, type OwnerDiff, ownerDiffs, titleOf } from "./groups.js";
import { COMMENT_BYTES, diffBlocks } from "./markdown.js";

export type DiffFormat = "text" | "markdown" | "json";

const ROOM = { unchecked: 8_000, notes: 2_000 } as const;

/** The output of `gitops-lint diff`. */
export function formatRenderedDiff(result: DiffResult, format: DiffFormat, options: ReportOptions = {}): string {
  if (format === "json") return formatJson(result);
  return logText(paragraphs(format === "text" ? textBlocks(result, styleOf(options)) : markdownBlocks(result)));
}

function formatJson({ changes, versions, unchecked, notes }: DiffResult): string {
  return jsonText({
    schemaVersion: 1,
    unchecked: unchecked.map(unknownJson),
    changes: changes.map(({ action, cluster, owner, object: { group, kind, namespace, name }, diff }) => ({
      action,
      cluster,
      owner,
      object: { group, kind, namespace, name },
      diff,
    })),
    versions: versions.map(({ type, name, from = null, to = null, cluster }) => ({ type, name, from, to, cluster })),
    notes,
  });
}

function textBlocks(result: DiffResult, style: Style): string[][] {
  const { paint } = style;
  const unchecked = uncheckedLines(result, style);
  return [
    unchecked.length > 0 ? [paint.yellow.bold("Not checked:"), ...unchecked] : [],
    ...ownerDiffs(result).flatMap((owner) => ownerBlocks(owner, result, style)),
    result.notes.map((note) => `${paint.bold("note:")} ${printable(note)}`),
    [paint.bold(`${headline(result)}.`)],
  ];
}

function ownerBlocks(
  { owner, clusters, changes, folded }: OwnerDiff,
  { coverage }: DiffResult,
  style: Style,
): string[][] {
  const { paint } = style;
  const inks = { create: paint.green, update: paint.yellow, delete: paint.red };
  const signs = new Map(Object.entries({ "+": paint.green, "-": paint.red, "@": paint.cyan }));
  const where = printable(clusterList(clusters, coverage));
  return [
    [`${paint.bold.underline(printable(owner))}${where && `  on ${paint.cyan(where)}`}`],
    ...changes.map((change) => [
      inks[change.action].bold(titleOf(change)),
      ...hunkLines(change).map((line) => signs.get(line.charAt(0))?.(line) ?? line),
    ]),
    folded.length > 0 ? wrap(style, `${FOLDED} ${listed(folded, folded.length)}.`, 0).map((it) => paint.dim(it)) : [],
  ];
}

function markdownBlocks(result: DiffResult): string[][] {
  const unchecked = uncheckedLines(result, styleOf({}));
  const notes = result.notes.map((note) => `> ${prose(printable(note))}`);
  const above = [
    [`### gitops-lint: ${headline(result)}`],
    unchecked.length > 0 ? ["#### Not checked", "", ...codeBlock(unchecked, ROOM.unchecked)] : [],
    fitting(notes, ROOM.notes),
  ];
  return [...above, ...diffBlocks(result, result.coverage, COMMENT_BYTES - bytesIn(above))];
}

/** Only a run that saw the whole change may say that nothing differs. */
function headline(result: DiffResult): string {
  const { changes, unchecked } = result;
  if (unchecked.length === 0) return changes.length > 0 ? diffTotals(result) : "No rendered object differs";
  const seen = changes.length > 0 ? diffTotals(result) : "No difference seen";
  return `${seen}; not all of the change was checked`;
}

/** Each entry once for all its clusters, and each hint once below its entries. */
function uncheckedLines({ unchecked, coverage }: DiffResult, style: Style): string[] {
  return [...groupBy(unchecked, ({ hint }) => hint)].flatMap(([hint, entries]) => {
    const alike = groupBy(entries, ({ owner, reference, file, line }) => [owner, reference, file, line].join("\0"));
    const lines = Array.from(alike.values(), (group) => {
      const [{ owner, reference, file, line }] = group;
      const clusters = clusterList(
        group.flatMap(({ cluster }) => cluster ?? []),
        coverage,
      );
      return `  ${printable(`${file}:${line}  ${owner ?? "no known owner"}${clusters && ` on ${clusters}`}: ${reference}`)}`;
    });
    return [...lines, ...wrap(style, printable(hint), 4).map((line) => `    ${style.paint.dim(line)}`)];
  });
}
