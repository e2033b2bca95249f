import {
  type Budget,
  HIDDEN,
  isMarked,
  LOOKUP,
  type MarkedYaml,
  type Output,
  parseMarkedYaml,
  RANDOM,
  type Taint,
  type TaintedPath,
} from "../../gotemplate/engine.js";
import {
  isList,
  isMapping,
  type KeyPath,
  type Mapping,
  remember,
  stringAt,
  type Value,
  valueAt,
} from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { placeIn } from "../chart/files.js";
import { type ChartPlace, ChartProblem } from "../chart/problem.js";
import type { ChartScope } from "./objects.js";
import type { ChartObject, TaintSource } from "./request.js";
import type { TemplateFile } from "./templates.js";

const HOOK_EVENT = /^(?:(?:pre|post)-(?:install|delete|upgrade|rollback)|test|test-success)$/;
/** Helm splits wherever a line starts with three dashes, whatever follows. A taint's mark may stand before them. */
const SEPARATOR = /\n[\ufdd0-\ufdef]*---/;
const BLANK_START = /^[\s\ufdd0-\ufdef]*/;
const SOURCES: readonly (readonly [Taint, TaintSource])[] = [
  [RANDOM, "random"],
  [LOOKUP, "lookup"],
  [HIDDEN, "hidden"],
];

/** Most documents are the same at both revisions, and under both answers for an API. */
const parses = (): Map<string, MarkedYaml> => new Map();

/**
 * The objects in what a template gave (Helm's `pkg/release/v1/util`, `SplitManifests` and `SortManifests`). `unread` gets
 * each document that Helm may be able to read though we are not, as when a stand-in breaks it.
 */
export function objectsIn(
  { text, segments }: Required<Output>,
  { name, file, scope }: TemplateFile,
  nodes: Budget,
  unread: ChartPlace[],
): ChartObject[] {
  const templateLine = lineFinder(segments);
  const trimmed = text.replace(BLANK_START, "");
  // The line at which the next part starts. The first part has the added break, and each separator takes one.
  let next = lineBreaks(text.slice(0, text.length - trimmed.length)) - 1;
  return `\n${trimmed}`.split(SEPARATOR).flatMap((part, index, parts) => {
    const content = part.replace(BLANK_START, "");
    const start = next + lineBreaks(part.slice(0, part.length - content.length));
    if (index < parts.length - 1) next += lineBreaks(part) + 1;
    if (content === "") return [];
    const source = `${index < parts.length - 1 ? content.trimEnd() : content}\n`;
    const { documents, error, isErrorInDoubt, tainted } = remember(file.tree.memo.table(parses), source, () =>
      parseMarkedYaml(source, name),
    );
    const [document = null] = documents;
    nodes.spend(sizeOf(document));
    if (error || (document !== null && !isMapping(document))) {
      const place = placeIn(file, templateLine(start + (error?.line ?? 1) - 1), name);
      const message = `the template gives invalid YAML: ${error?.message ?? "a document is not a map"}`;
      if (!isMarked(source) && !isErrorInDoubt) throw new ChartProblem("failed", message, place);
      unread.push(place);
      return [];
    }
    const role = roleOf(document);
    if (!role) return [];
    const comments = lineBreaks(source.slice(0, Math.max(0, source.search(/^[ \t]*[^\s#]/m))));
    const place = placeIn(file, templateLine(start + comments), name);
    return itemsOf(document, []).map(([body, path]) => ({ body, place, role, ...taintsOf(tainted, path, scope) }));
  });
}

/** The objects in a chart's `crds/`, which are no templates. */
export function crdsOf(scope: ChartScope): ChartObject[] {
  return scope.chart.files
    .filter(({ name }) => /^crds\/.*\.(?:ya?ml|json)$/is.test(name))
    .flatMap((file) => {
      const { documents, error } = loadYaml(file.tree, file.path, "kubernetes");
      const place = placeIn(file, error?.line, `${scope.path}/${file.name}`);
      // The caller may skip `crds/`, so this is no failure.
      if (error) throw new ChartProblem("unknown", `${file.name} cannot be read: ${error.message}`, place);
      const items = documents.flatMap((document) => itemsOf(document, []));
      return items.map(([body]): ChartObject => ({ body, place, role: "crd", ...taintsOf([], [], scope) }));
    });
}

/** Helm drops a document with a hook that it does not know. */
function roleOf(document: Value): ChartObject["role"] | undefined {
  const hooks = valueAt(document, "metadata", "annotations", "helm.sh/hook");
  if (hooks === undefined) return "manifest";
  const events = String(hooks).toLowerCase().split(",");
  return events.every((event) => HOOK_EVENT.test(event.trim())) ? "hook" : undefined;
}

/** The object that a document is, or those that it lists, each with its path in the document. */
function itemsOf(value: Value, path: KeyPath): [Mapping, KeyPath][] {
  const kind = stringAt(value, "kind");
  if (!kind || !isMapping(value)) return [];
  const { items } = value;
  if (kind === "List" && !items) return [];
  if (!kind.endsWith("List") || !isList(items)) return [[value, path]];
  return items.flatMap((item, index) => itemsOf(item, [...path, "items", index]));
}

function taintsOf(
  all: readonly TaintedPath[],
  prefix: KeyPath,
  scope: ChartScope,
): Pick<ChartObject, "tainted" | "uncertain"> {
  const own = all
    .filter(({ path }) => prefix.every((key, depth) => depth >= path.length || path[depth] === key))
    .map(({ path, taint }) => ({ path: path.slice(prefix.length), taint }));
  const affects = (field: string): boolean => own.some(({ path }) => path.join(".") === field);
  const tainted = own.map(({ path, taint }) => ({
    path,
    sources: SOURCES.filter(([bit]) => taint & bit).map(([, source]) => source),
  }));
  if (scope.isUncertain || affects("") || affects("kind")) return { tainted, uncertain: "existence" };
  return affects("metadata.name") || affects("metadata.namespace") ? { tainted, uncertain: "name" } : { tainted };
}

/** In nodes, with aliases expanded. A text counts as the nodes that would fill as much memory. */
function sizeOf(value: Value | undefined): number {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? 1 + value.length / 64 : 1;
  let size = 1;
  for (const item of Object.values(value)) size += sizeOf(item);
  return size;
}

function lineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Gives the template's line for a line of its output, counted from zero. The lines must be asked for in order. */
function lineFinder(segments: Required<Output>["segments"]): (line: number) => number {
  let [index, passed] = [0, 0];
  return (wanted) => {
    for (let segment = segments[index]; segment; segment = segments[++index]) {
      const breaks = lineBreaks(segment.text);
      const hasContent = segment.text.slice(segment.text.lastIndexOf("\n") + 1).trim() !== "";
      if (passed + breaks > wanted || (passed + breaks === wanted && hasContent)) {
        return segment.line + (segment.literal ? Math.max(0, wanted - passed) : 0);
      }
      passed += breaks;
    }
    return segments.at(-1)?.line ?? 1;
  };
}
