import yaml from "js-yaml";
import { isList, isMapping, type KeyPath, type Value } from "../util/index.js";
import { type Parsed, parseYaml, withoutInnerMarks, type YamlError } from "../yaml/parse.js";
import { SCHEMAS, withoutMergeTags } from "../yaml/schema.js";
import { Dict, type GoValue, isSlice, toGoValue } from "./data.js";
import { guessOf, isMarked, OMITTED, type Taint, tainted, taintOf, unmarked } from "./taint.js";

export interface TaintedPath {
  readonly path: KeyPath;
  readonly taint: Taint;
}

/** A node as the parser met it: its value, and the lines on which it was opened and closed. */
interface NodeLines {
  result?: unknown;
  readonly start: number;
  end: number;
  readonly children: NodeLines[];
}

export interface MarkedYaml extends Parsed {
  readonly tainted: readonly TaintedPath[];
  /** Go may read what we cannot. */
  readonly isErrorInDoubt?: boolean;
}

/** Parses a text without its marks, and finds the fields of its first document that lie on marked lines. */
export function parseMarkedYaml(text: string, file: string): MarkedYaml {
  const source = unmarked(text);
  const parsed = parseYaml(source, file, "kubernetes");
  if (parsed.error) {
    const lines = source.split("\n");
    const end = firstDocumentEnd(lines);
    if (end < lines.length && lines.slice(end).some(Boolean))
      return parseMarkedYaml(`${text.split("\n", end).join("\n")}\n`, file);
    return { ...parsed, tainted: [], isErrorInDoubt: isLenientIn(lines, parsed.error) };
  }
  if (!isMarked(text)) return { ...parsed, tainted: [] };
  const lines = text.split(/\r\n?|\n/).map((line) => (unmarked(line).trim() ? taintOf(line, OMITTED) : 0));
  return {
    ...parsed,
    tainted: lines.some(Boolean) ? taintedPaths(withoutMergeTags(withoutInnerMarks(source)), lines) : [],
  };
}

/** Go reads no further than a marker, or than a line which is indented less than the first of a block. */
function firstDocumentEnd(lines: readonly string[]): number {
  const hasContent = (line: string): boolean => /^\s*[^\s#]/.test(line);
  const start = lines.findIndex((line) => hasContent(line) && !/^(?:%|---\s*(?:#|$))/.test(line));
  const margin = /^ *(?=[^\s[{])/.exec(lines[start] ?? "")?.[0] ?? "";
  const isEnd = (line: string): boolean =>
    /^(?:---|\.\.\.)(?:\s|$)/.test(line) || (hasContent(line) && !line.startsWith(margin));
  const end = lines.findIndex((line, index) => index > start && isEnd(line));
  return end < 0 ? lines.length : end;
}

/** Go asks for no indentation inside brackets or before a block scalar, no space before a comment, and little of a tag. */
function isLenientIn(lines: readonly string[], { cause, message, line, column }: YamlError): boolean {
  const text = lines[line - 1] ?? "";
  if (cause !== "syntax" || message.startsWith("tag ") || /^\s*[|>]|[|>][-+\d]*#/.test(text)) return true;
  return message.startsWith("missed comma") && text.slice(0, column - 1).trim() === "";
}

/** The value for a template, with a stand-in at each of the paths. */
export function withTaints(value: Value, paths: readonly TaintedPath[]): GoValue {
  const root = [toGoValue(value, "float")];
  for (const { path, taint } of paths) {
    let parent: GoValue = root;
    let key: string | number = 0;
    const child = (): GoValue =>
      parent instanceof Dict ? parent.get(String(key)) : isSlice(parent) ? parent[Number(key)] : null;
    for (const next of path) [parent, key] = [guessOf(child()), next];
    if (parent instanceof Dict) parent.set(String(key), tainted(child(), taint));
    else if (Array.isArray(parent)) parent[Number(key)] = tainted(child(), taint);
  }
  return root[0];
}

function taintedPaths(source: string, lines: readonly Taint[]): TaintedPath[] {
  const { root, starts } = entryLines(source);
  const found: TaintedPath[] = [];
  const taintIn = (from: number, to: number): Taint =>
    lines.slice(from, Math.max(to, from + 1)).reduce((all, taint) => all | taint, 0);
  const visit = (value: Value | undefined, path: KeyPath, from: number, to: number): void => {
    if (!taintIn(from, to)) return;
    const entries = isList(value) ? [...value.entries()] : isMapping(value) ? Object.entries(value) : [];
    const own = starts.get(value);
    const sorted = [...(own?.values() ?? [])];
    // A collection is itself tainted if the line of its key is, and none of its entries starts there.
    const isBelowKey = typeof path.at(-1) === "string" && (sorted[0] ?? from) > from;
    const taint = entries.length === 0 ? taintIn(from, to) : isBelowKey ? taintIn(from, from) : 0;
    if (taint) found.push({ path, taint });
    const ends = new Map(sorted.map((line, index) => [line, sorted[index + 1] ?? to]));
    for (const [key, item] of entries) {
      // An alias or a merge brings entries from elsewhere.
      const start = own?.get(String(key));
      const isHere = start !== undefined && start >= from;
      visit(item, [...path, key], isHere ? start : from, isHere ? (ends.get(start) ?? to) : from);
    }
  };
  visit(root, [], 0, lines.length);
  return found;
}

/** The first document, and for each of its collections the line on which each entry starts. */
function entryLines(source: string): { root: Value; starts: Map<unknown, Map<string, number>> } {
  const starts = new Map<unknown, Map<string, number>>();
  const open: NodeLines[] = [];
  const listener = (event: yaml.EventType, { line, result }: yaml.State): void => {
    if (event === "open") {
      open.push({ start: line, end: line, children: [] });
      return;
    }
    const span = Object.assign(open.pop() as NodeLines, { result, end: line });
    open.at(-1)?.children.push(span);
    if (typeof result !== "object" || result === null || starts.has(result)) return;
    const entries = Array.isArray(result)
      ? span.children.map(({ start }, index) => [String(index), start] as const)
      : span.children.filter((_, index) => index % 2 === 0).map((key) => [String(key.result), key.end] as const);
    starts.set(result, new Map(entries));
  };
  const [root = null] = yaml.loadAll(source, undefined, { schema: SCHEMAS.kubernetes, json: true, listener });
  return { root: root as Value, starts };
}
