import type { ChalkInstance } from "chalk";
import type { Finding, Location, Position, RelatedLocation } from "../model/index.js";
import { groupBy } from "../util/index.js";
import { printable } from "./escape.js";
import { type Style, severityPaint } from "./style.js";

interface Mark extends Location {
  readonly label?: string;
  readonly revision?: RelatedLocation["revision"];
}

const MOST_RELATED = 5;
const LONGEST_LINE = 110;
const LEAD_IN = 40;

export function positionText({ file, line, column }: Position): string {
  return `${printable(file)}:${line}:${column}`;
}

/** The columns that the line numbers of a finding take. */
export function gutterOf({ line, related }: Finding): number {
  return String(Math.max(line, ...related.slice(0, MOST_RELATED).map((place) => place.line))).length;
}

/** The source line of a finding with its cause marked, then the related places, file by file. */
export function snippetLines(style: Style, finding: Finding): string[] {
  const { paint } = style;
  const gutter = gutterOf(finding);
  const margin = (sign: string, number = ""): string => paint.blue(`${number.padStart(gutter)} ${sign}`);
  const marks: Mark[] = [finding, ...finding.related.slice(0, MOST_RELATED)];
  const files = [...groupBy(marks, ({ file, revision }) => `${revision}\0${file}`).values()];
  const lines = files.flatMap((inFile, index) => {
    const first: Mark = index === 0 ? finding : inFile.reduce((a, b) => (b.line < a.line ? b : a));
    const where = `${positionText(first)}${first.revision ? paint.dim(" (at the base)") : ""}`;
    const rows = inFile
      .toSorted((a, b) => a.line - b.line)
      .flatMap((mark, row, sorted) => {
        const ink = mark === finding ? severityPaint(style, finding.severity) : paint.blue;
        const [source, underline] = markedLine(mark, mark === finding ? "^" : "-", ink);
        if (source === undefined) return underline ? [`${margin("│", String(mark.line))} ${underline}`] : [];
        const repeated = sorted[row - 1]?.line === mark.line && source.length < LONGEST_LINE;
        return [...(repeated ? [] : [`${margin("│", String(mark.line))} ${source}`]), `${margin("│")} ${underline}`];
      });
    return [`${margin(index ? "├─" : "┌─")} ${where}`, ...rows];
  });
  const more = finding.related.length - MOST_RELATED;
  return more > 0 ? [...lines, `${margin("├─")} ${paint.dim(`and ${more} more`)}`] : lines;
}

/** The line, cut to a window on the mark if it is long, and what goes under it. */
function markedLine(
  { excerpt, column, label }: Mark,
  sign: string,
  ink: ChalkInstance,
): [source: string | undefined, underline: string] {
  const caption = printable(label ?? "");
  if (!excerpt?.text.trim()) return [undefined, caption && ink(caption)];
  const { text, length } = excerpt;
  const start = text.length > LONGEST_LINE ? Math.max(0, column - 1 - LEAD_IN) : 0;
  const end = start + LONGEST_LINE;
  const shown = (from: number, to: number): string => printable(text.slice(from, to).replaceAll("\t", "  "));
  const [opening, closing] = [start > 0 ? "…" : "", end < text.length ? "…" : ""];
  const offset = columnsOf(opening + shown(start, column - 1));
  const marked = Math.max(1, columnsOf(shown(column - 1, Math.min(end, column - 1 + length))));
  const underline = ink(`${sign.repeat(marked)} ${caption}`.trimEnd());
  return [`${opening}${shown(start, end)}${closing}`.trimEnd(), `${" ".repeat(offset)}${underline}`];
}

const WIDE = /[\p{Script=Han}\p{Script=Hangul}\p{Script=Hiragana}\p{Script=Katakana}\p{Emoji_Presentation}]/gu;

function columnsOf(text: string): number {
  return [...text.replace(/\p{Mark}/gu, "").replace(WIDE, "  ")].length;
}
