import type { Place, Tree } from "../model/index.js";
import { textOf } from "../tree/text.js";
import { type KeyPath, remember } from "../util/index.js";
import { type Outline, outlineOf, type Pair } from "./outline.js";
import { indexOfText, type TextIndex } from "./text-index.js";

/** Lines and columns are 1-based. `length` is how much of that line to mark. */
export interface Span {
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

/** Offsets into a text. */
type Range = readonly [start: number, end: number];

const outlines = (): Map<string, Outline | undefined> => new Map();

/** Where a place is in its file: as near as the text allows, and at worst its first line. */
export function locate(tree: Tree, place: Place): Span {
  const text = textOf(tree, place.file);
  const index = indexOfText(tree, text);
  if (place.line !== undefined) {
    const column = place.column ?? 1;
    return { line: place.line, column, length: index.line(place.line).slice(column - 1).length };
  }
  if (place.document === undefined && !place.path?.length)
    return spanOf(index, narrowed(text, [0, text.length], place));
  const document = index.documents[place.document ?? 0];
  if (!document) return spanOf(index, [0, text.length]);
  const [start, end] = narrowed(document.text, find(tree, document.text, place.path ?? []), place);
  return spanOf(index, [document.offset + start, document.offset + end]);
}

function narrowed(text: string, range: Range, place: Place): Range {
  const at = place.text ? text.indexOf(place.text, range[0]) : -1;
  return place.text && at >= 0 && at < range[1] ? [at, at + place.text.length] : range;
}

function spanOf(index: TextIndex, [start, end]: Range): Span {
  const line = index.lineAt(start);
  const marked = index.text.slice(start, Math.min(end, index.lineStart(line + 1)));
  return { line, column: start - index.lineStart(line) + 1, length: marked.trimEnd().length };
}

/** The range of the deepest part of `path` that one document has: a key with its value, or a list item. */
function find(tree: Tree, text: string, path: KeyPath): Range {
  let node = remember(tree.memo.table(outlines), text, () => outlineOf(text));
  let range: Range = node ? [node.start, node.end] : [0, text.length];
  for (const [depth, key] of path.entries()) {
    if (typeof node?.value === "string") return findEmbedded(tree, text, node, path.slice(depth)) ?? range;
    const pair = node && pairOf(node, String(key));
    const next = pair ? pair.value : node?.items[Number(key)];
    const from = pair?.key ?? next;
    if (!from) break;
    range = [from.start, Math.max(from.end, next?.end ?? 0)];
    node = next;
  }
  // An object is best known by its kind.
  const kind = path.length === 0 && node ? pairOf(node, "kind") : undefined;
  return kind ? [kind.key.start, range[1]] : range;
}

/** The last pair with that key, as Go takes it, or the one that a merge key brings in. */
function pairOf({ pairs }: Outline, key: string, seen = new Set<readonly Pair[]>()): Pair | undefined {
  const named = (name: string): Pair | undefined => pairs.findLast((pair) => pair.key.value === name);
  const own = named(key);
  if (own || seen.has(pairs)) return own;
  seen.add(pairs);
  const merged = named("<<")?.value;
  for (const source of [merged, ...(merged?.items ?? [])]) {
    const pair = source && pairOf(source, key, seen);
    if (pair) return pair;
  }
  return undefined;
}

/** Follows a path into the YAML inside a `|` block, whose lines are those of the file. */
function findEmbedded(tree: Tree, text: string, { start, end }: Outline, path: KeyPath): Range | undefined {
  const body = text.indexOf("\n", start) + 1;
  if (text[start] !== "|" || body === 0 || body >= end) return undefined;
  // Its indentation does no harm, except to a document marker.
  const inner = text.slice(body, end).replace(/^(\s*)---/, "$1   ");
  const [from, to] = find(tree, inner, path);
  return [body + from, body + to];
}
