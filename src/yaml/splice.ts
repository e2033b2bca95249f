import { isScalar, isSeq, type Node, Scalar, stringify } from "yaml";
import { isList, isMapping, type Value } from "../util/index.js";
import {
  type Collection,
  columnAt,
  entryEnd,
  entryStart,
  keyNode,
  lineBreakAt,
  lineEnd,
  lineStart,
  type SourceText,
  startOf,
  startsLine,
  valueNode,
  valueStart,
} from "./source.js";

// Quotes what either version of YAML would take for another type, and never folds or aliases.
const PLAINLY = { compat: "yaml-1.1", lineWidth: 0, aliasDuplicateObjects: false } as const;

/** Adds the one entry of `addition`, a mapping or a list, at the end of a collection of the same kind. */
export function addEntry(source: SourceText, parent: Collection, addition: Value): string {
  const { text } = source;
  const last = parent.items.length - 1;
  if (!parent.flow) {
    const column = columnAt(text, entryStart(text, parent, 0));
    const end = pastInnerComments(text, lineEnd(text, entryEnd(text, parent, last)), column);
    const lines = blockLines(source, addition);
    // Go drops the last line break of a block scalar that ends the file without one.
    const needsBreak = end === text.length && /\\n"[\]}]*$/.test(JSON.stringify(addition));
    return replaced(text, end, end, newLines(text, end, column, needsBreak ? [...lines, ""] : lines));
  }
  const entry = flowText(addition, isJson(text, parent)).slice(1, -1);
  if (last < 0) return replaced(text, startOf(parent) + 1, startOf(parent) + 1, entry);
  const [start, end] = [entryStart(text, parent, last), entryEnd(text, parent, last)];
  const closesLater = lineEnd(text, end) < (parent.range?.[1] ?? 0);
  if (!startsLine(text, start) || !closesLater) return replaced(text, end, end, `, ${entry}`);
  const hasComma = /^\s*,/.test(text.slice(end));
  const line = `${lineBreakAt(text, end)}${text.slice(lineStart(text, start), start)}${entry}${hasComma ? "," : ""}`;
  return replaced(replaced(text, lineEnd(text, end), lineEnd(text, end), line), end, end, hasComma ? "" : ",");
}

export function replaceValue(source: SourceText, parent: Collection, index: number, value: Value): string {
  const { text } = source;
  const node = valueNode(parent, index);
  const [from, end] = [valueStart(text, parent, index), entryEnd(text, parent, index)];
  const isText = typeof value === "string";
  if (isText && fitsLiteral(node, value)) {
    const header = lineEnd(text, startOf(node));
    const column = /^( *)\S/m.exec(text.slice(header, end))?.[1]?.length ?? 0;
    return replaced(text, header, end, newLines(text, header, column, value.replace(/\n$/, "").split("\n")));
  }
  const fitsOnLine = isText ? !value.includes("\n") : typeof value !== "object" || value === null;
  if (parent.flow || fitsOnLine) {
    const usual = parent.flow ? flowText(value, isJson(text, parent)) : stringify(value, PLAINLY).trimEnd();
    const written = isText && isQuoted(node) ? quotedLike(node, value) : usual;
    const isInPlace = isScalar(node) && end > from;
    return isInPlace ? replaced(text, startOf(node), end, written) : replaced(text, from, end, ` ${written}`);
  }
  // The value goes below its key, so a comment beside the key stays there.
  const [first = "", ...below] = blockLines(source, isSeq(parent) ? [value] : { "": value });
  const column = columnAt(text, entryStart(text, parent, index));
  const close = lineEnd(text, end);
  const opening = first.slice(isSeq(parent) ? "-".length : '"":'.length);
  return replaced(text, from, close, `${opening}${text.slice(end, close)}${newLines(text, end, column, below)}`);
}

export function removeEntry({ text }: SourceText, parent: Collection, index: number): string {
  const [start, end] = [entryStart(text, parent, index), entryEnd(text, parent, index)];
  const isLast = index === parent.items.length - 1;
  if (!parent.flow && parent.items.length === 1) return replaced(text, start, end, emptyLike(parent, text, start));
  if (!parent.flow) {
    // The first key of a list item shares its line with the dash.
    if (!startsLine(text, start)) return replaced(text, start, entryStart(text, parent, index + 1), "");
    return withoutLines(text, start, pastInnerComments(text, lineEnd(text, end), columnAt(text, start)));
  }
  const past = end + (/^\s*,[ \t]*/.exec(text.slice(end))?.[0].length ?? 0);
  const hasOwnLines = startsLine(text, start) && /^\s*(#|$)/.test(text.slice(past, lineEnd(text, past)));
  if (!isLast || index === 0) return hasOwnLines ? withoutLines(text, start, past) : replaced(text, start, past, "");
  const previous = entryEnd(text, parent, index - 1);
  if (!hasOwnLines) return replaced(text, previous, end, "");
  const shorter = withoutLines(text, start, past);
  const comma = text.indexOf(",", previous);
  return past > end ? shorter : replaced(shorter, comma, comma + 1, "");
}

/** A list that loses its last item must not stand at its key's own column. */
function emptyLike(parent: Collection, text: string, start: number): string {
  if (!isSeq(parent)) return "{}";
  return startsLine(text, start) && start > 0 ? "  []" : "[]";
}

function replaced(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}

function withoutLines(text: string, start: number, end: number): string {
  const [from, next] = [lineStart(text, start), text.indexOf("\n", end)];
  return next < 0 ? text.slice(0, from).replace(/\r?\n$/, "") : replaced(text, from, next + 1, "");
}

/** Comments that are indented under an entry belong to it. */
function pastInnerComments(text: string, end: number, column: number): number {
  const comments = new RegExp(`(?:\\r?\\n {${column + 1},}#[^\\r\\n]*)*`, "y");
  comments.lastIndex = end;
  return end + (comments.exec(text)?.[0].length ?? 0);
}

function newLines(text: string, at: number, column: number, lines: readonly string[]): string {
  return lines.map((line) => `${lineBreakAt(text, at)}${line && " ".repeat(column)}${line}`).join("");
}

function blockLines({ indent, indentSeq }: SourceText, value: Value): string[] {
  return stringify(value, { ...PLAINLY, indent, indentSeq })
    .replace(/\n$/, "")
    .split("\n");
}

function flowText(value: Value | undefined, json: boolean): string {
  if (isList(value)) return `[${value.map((item) => flowText(item, json)).join(", ")}]`;
  if (isMapping(value)) {
    const pairs = Object.entries(value).map(([key, item]) => `${flowText(key, json)}: ${flowText(item, json)}`);
    return `{${pairs.join(", ")}}`;
  }
  const isPlain = !json && typeof value === "string" && stringify(value, PLAINLY) === `${value}\n`;
  return isPlain && !/[[\]{},]/.test(value) ? value : JSON.stringify(value);
}

function isJson(text: string, parent: Collection): boolean {
  return /^\s*[{[]\s*["{[]/.test(text) || (parent.flow === true && text[startOf(keyNode(parent, 0))] === '"');
}

/** The header of a `|` block says whether its text ends in a line break, so it serves only text that ends alike. */
function fitsLiteral(node: Node | undefined, value: string): boolean {
  const isLiteral = isScalar(node) && node.type === Scalar.BLOCK_LITERAL;
  return isLiteral && /^\S/.test(value) && String(node.value).endsWith("\n") === value.endsWith("\n");
}

function isQuoted(node: Node | undefined): node is Scalar {
  return isScalar(node) && (node.type === Scalar.QUOTE_DOUBLE || node.type === Scalar.QUOTE_SINGLE);
}

function quotedLike(node: Scalar, value: string): string {
  const isSingle = node.type === Scalar.QUOTE_SINGLE && !/\p{Cc}/u.test(value);
  return isSingle ? `'${value.replaceAll("'", "''")}'` : JSON.stringify(value);
}
