import { isAlias, isMap, isNode, isScalar, isSeq, type Node, type Pair, parseDocument, type YAMLMap } from "yaml";
import { type KeyPath, type Place, remember, type Tree } from "../model/index.js";
import { textOf } from "../tree/text.js";
import { withJoinedContinuations } from "./continuations.js";
import { type DocumentText, splitDocuments } from "./documents.js";

/** Lines and columns are 1-based. `length` is how much of that line to mark. */
export interface Span {
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

/** Offsets into a text. */
type Range = readonly [start: number, end: number];

type Syntax = ReturnType<typeof parseDocument>;

const LONG = 2000;

const syntaxes = (): Map<string, Syntax> => new Map();
const splits = (): Map<string, DocumentText[]> => new Map();

/** Where a place is in its file: as near as the text allows, and at worst its first line. */
export function locate(tree: Tree, place: Place): Span {
  const text = textOf(tree, place.file);
  if (place.line !== undefined) {
    const column = place.column ?? 1;
    const rest = (text.split("\n", place.line)[place.line - 1] ?? "").slice(column - 1);
    return { line: place.line, column, length: rest.trimEnd().length };
  }
  if (place.document === undefined && !place.path?.length) return spanOf(text, narrowed(text, [0, text.length], place));
  const document = remember(tree.memo.table(splits), text, () => splitDocuments(text))[place.document ?? 0];
  if (!document) return spanOf(text, [0, text.length]);
  const { path = [] } = place;
  const needed = path.length === 0 && place.text ? document.text : upToEndOf(document.text, String(path[0] ?? "kind"));
  const [start, end] = narrowed(needed, find(tree, needed, path), place);
  return spanOf(text, [document.offset + start, document.offset + end]);
}

/** A long document without what follows a top-level key, which cannot move it: a CRD's schema is slow to parse. */
function upToEndOf(text: string, key: string): string {
  const at = text.length > LONG ? text.lastIndexOf(`\n${key}:`) : -1;
  const rest = at < 0 ? -1 : text.slice(at + 1).search(/\n\w+:\s/);
  return rest < 0 ? text : text.slice(0, at + 2 + rest);
}

function narrowed(text: string, range: Range, place: Place): Range {
  const at = place.text ? text.indexOf(place.text, range[0]) : -1;
  return place.text && at >= 0 && at < range[1] ? [at, at + place.text.length] : range;
}

function spanOf(text: string, [start, end]: Range): Span {
  const before = text.slice(0, start);
  const marked = text.slice(start, end).split("\n", 1)[0] ?? "";
  return { line: before.split("\n").length, column: start - before.lastIndexOf("\n"), length: marked.trimEnd().length };
}

/** The range of the deepest part of `path` that one document has: a key with its value, or a list item. */
function find(tree: Tree, text: string, path: KeyPath): Range {
  const syntax = remember(tree.memo.table(syntaxes), text, () => syntaxOf(text));
  let node: unknown = syntax.contents;
  let range = rangeOf(node) ?? ([0, text.length] as const);
  for (const [depth, key] of path.entries()) {
    if (isAlias(node)) node = node.resolve(syntax);
    if (isScalar(node)) return findEmbedded(tree, text, node, path.slice(depth)) ?? range;
    const pair = isMap(node) ? pairOf(syntax, node, String(key), new Set()) : undefined;
    const next = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const from = rangeOf(pair ? pair.key : next);
    if (!from) break;
    range = [from[0], Math.max(from[1], rangeOf(next)?.[1] ?? 0)];
    node = next;
  }
  // An object is best known by its kind.
  const kind = path.length === 0 && isMap(node) ? pairOf(syntax, node, "kind", new Set()) : undefined;
  const start = rangeOf(kind?.key)?.[0];
  return start === undefined ? range : [start, range[1]];
}

function syntaxOf(text: string): Syntax {
  const options = { uniqueKeys: false, prettyErrors: false, schema: "failsafe" };
  const syntax = parseDocument(text, options);
  return syntax.errors.length > 0 ? parseDocument(withJoinedContinuations(text), options) : syntax;
}

function rangeOf(node: unknown): Range | undefined {
  return isNode(node) && node.range ? [node.range[0], node.range[1]] : undefined;
}

/** The last pair with that key, as Go takes it, or the one that a merge key brings in. */
function pairOf(syntax: Syntax, map: YAMLMap, key: string, seen: Set<YAMLMap>): Pair | undefined {
  const named = (name: string): Pair | undefined =>
    map.items.findLast((pair) => isScalar(pair.key) && pair.key.value === name);
  const own = named(key);
  if (own || seen.has(map)) return own;
  seen.add(map);
  const merged = named("<<")?.value;
  for (const item of isSeq(merged) ? merged.items : [merged]) {
    const source = isAlias(item) ? item.resolve(syntax) : item;
    const pair = isMap(source) ? pairOf(syntax, source, key, seen) : undefined;
    if (pair) return pair;
  }
  return undefined;
}

/** Follows a path into the YAML inside a `|` block, whose lines are those of the file. */
function findEmbedded(tree: Tree, text: string, scalar: Node, path: KeyPath): Range | undefined {
  const [start, end] = rangeOf(scalar) ?? [0, 0];
  const body = text.indexOf("\n", start) + 1;
  if (text[start] !== "|" || body === 0 || body >= end) return undefined;
  // Its indentation does no harm, except to a document marker.
  const inner = text.slice(body, end).replace(/^(\s*)---/, "$1   ");
  const [from, to] = find(tree, inner, path);
  return [body + from, body + to];
}
