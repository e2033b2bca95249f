import yaml from "js-yaml";
import { enforceLimit, LIMITS, type Tree } from "../model/index.js";
import { isSkipped } from "../tree/text.js";
import { isList, isMapping, remember, type Value } from "../util/index.js";
import { blockScalarListener, type Listener } from "./block-scalars.js";
import { splitDocuments } from "./documents.js";
import { MISSED_COMMA, withFlowIndented } from "./flow.js";
import { type Dialect, SCHEMAS, SPELLING_SCHEMA, withoutMergeTags } from "./schema.js";

export interface Parsed {
  /** Empty documents are null, so that an index names the same document everywhere. Empty after an error. */
  readonly documents: readonly Value[];
  readonly error?: YamlError;
  /** The first repeated key, whose last value won. Some readers refuse that and some do not. */
  readonly repeatedKey?: { readonly line: number; readonly column: number };
}

/** A position and a cause. The parser's own message quotes neighbouring lines, which may be secret. */
export interface YamlError {
  /** Only `syntax` proves that the controller cannot read it either. */
  readonly cause: "syntax" | "encoding" | "unreadable";
  readonly message: string;
  readonly line: number;
  readonly column: number;
}

const BOUNDS = { maxDepth: LIMITS.yamlDepth.most + 1, maxTotalMergeKeys: LIMITS.yamlNodes.most };

/** What js-yaml makes of a key that is itself a mapping, as in an unquoted `{{ x }}`. Go refuses such a key. */
const MAPPING_KEY = "[object Object]";

/** In a word, as in a URL's query, `&` starts no anchor. */
const ANCHOR = /&(?<!\w&)\S/;
const DOUBLE_BRACE = /\{\s*\{/;
/** Directives, end markers, and what only some readers take for a line break or a marker. */
const INSEPARABLE = /[\u2028\u2029\uFEFF]|\r(?!\n)|^(?:%|\.\.\.|---[^ \t\r\n])/m;

const parses = (): Record<Dialect, Map<string, Parsed>> => ({ kustomize: new Map(), kubernetes: new Map() });

/** A file's documents, parsed once for all trees that have the same content. */
export function loadYaml(tree: Tree, file: string, dialect: Dialect = "kustomize"): Parsed {
  try {
    return parseOnce(tree, tree.read(file), tree.origin(file), dialect);
  } catch (error) {
    if (isSkipped(tree, file, error)) return failed("unreadable", error.message);
    throw error;
  }
}

/** As `loadYaml`, for text inside a file, such as an inline patch. */
export function parseOnce(tree: Tree, text: string, file: string, dialect: Dialect = "kustomize"): Parsed {
  return remember(tree.memo.table(parses)[dialect], text, () => {
    const parts = separateDocuments(text)?.map((part) => parseOnce(tree, part, file, dialect));
    // A fault is placed in the whole text.
    const isClean = parts?.every(({ documents, repeatedKey }) => documents.length === 1 && !repeatedKey);
    return parts && isClean
      ? { documents: parts.map(({ documents }) => documents[0] ?? null) }
      : parseYaml(text, file, dialect);
  });
}

/**
 * The documents of a text that has several, if each can be read alone. The files of different clusters and revisions
 * often differ in only one.
 */
function separateDocuments(text: string): string[] | undefined {
  if (!text.includes("\n---") || mayBeLarge(text) || INSEPARABLE.test(text)) return undefined;
  const parts = splitDocuments(text);
  return parts.length > 1 ? parts.map((part) => part.text) : undefined;
}

function mayBeLarge(text: string): boolean {
  return text.length > LIMITS.yamlNodes.most || (text.includes("*") && ANCHOR.test(text));
}

/** `file` only names the text if it is over a limit. */
export function parseYaml(text: string, file: string, dialect: Dialect = "kustomize"): Parsed {
  if (text.includes("\0")) return failed("encoding", "it is not UTF-8 text (UTF-16, as PowerShell writes it?)");
  const source = withoutInnerMarks(text);
  const strict = attempt(source, file, dialect, false);
  // A block scalar may hold such a line, so only a text that fails as it is loses the tags.
  if (strict.error && withoutMergeTags(source) !== source) return parseYaml(withoutMergeTags(source), file, dialect);
  if (strict.error?.message === MISSED_COMMA) {
    const indented = attempt(withFlowIndented(source), file, dialect, false);
    return indented.error ? strict : indented;
  }
  if (strict.error?.message !== "duplicated mapping key") return strict;
  const { line, column } = strict.error;
  return { ...attempt(source, file, dialect, true), repeatedKey: { line, column } };
}

/** Concatenated files leave a byte-order mark after `---`, which Go skips. */
export function withoutInnerMarks(text: string): string {
  return text.includes("\uFEFF") ? text.replaceAll(/^\uFEFF/gm, "") : text;
}

function attempt(text: string, file: string, dialect: Dialect, lastKeyWins: boolean): Parsed {
  try {
    const isLong = text.length > LIMITS.yamlNodes.most;
    const mend = blockScalarListener(text, dialect);
    const options = {
      schema: SCHEMAS[dialect],
      json: lastKeyWins,
      listener: isLong ? counting(file, mend) : mend,
      // Last, because V8 gives an object that starts with a spread a new shape each time.
      ...BOUNDS,
    };
    const documents = yaml.loadAll(text, undefined, options).map((document) => (document ?? null) as Value);
    if (mayBeLarge(text) && !isAcyclic(documents, file)) return failed("syntax", "an alias refers to itself");
    const tag =
      text.includes("{") && DOUBLE_BRACE.test(text) && documents.some(hasMappingKey)
        ? mappingKeyIn(text, options)
        : undefined;
    return tag ? failed("syntax", "a template tag stands where a value should be", tag) : { documents };
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (error.reason.includes("maxDepth")) enforceLimit("yamlDepth", Number.POSITIVE_INFINITY, file);
    if (error.reason.includes("maxTotalMergeKeys")) enforceLimit("yamlNodes", Number.POSITIVE_INFINITY, file);
    // Some reasons end in the offending text, such as the name of an alias.
    const message = error.reason.replace(/\s*(?:["!]|: ).*$/s, "");
    return failed("syntax", message, (error.mark?.line ?? 0) + 1, (error.mark?.column ?? 0) + 1);
  }
}

/** A reader with `SPELLING_SCHEMA` of a text that has parsed to `count` documents. It parses little, and that once. */
export function spellingOf(text: string, count: number): (document: number) => Value | undefined {
  const spellings = new Map<string, readonly Value[]>();
  const read = (part: string): readonly Value[] => remember(spellings, part, () => parseSpelling(part));
  let parts: readonly string[] | undefined;
  return (document) => {
    parts ??= separateDocuments(text) ?? [];
    return parts.length === count ? read(parts[document] ?? "")[0] : read(text)[document];
  };
}

function parseSpelling(text: string): readonly Value[] {
  const load = (source: string): Value[] => {
    const listener = blockScalarListener(source, "kubernetes");
    return yaml.loadAll(source, undefined, { ...BOUNDS, schema: SPELLING_SCHEMA, json: true, listener }) as Value[];
  };
  const source = withoutMergeTags(withoutInnerMarks(text));
  try {
    return load(source);
  } catch {
    return load(withFlowIndented(source));
  }
}

/** Refuses a long text before all of it is in memory. js-yaml opens a value and its key three times at most. */
function counting(file: string, next?: Listener): Listener {
  let opened = 0;
  return (event, state) => {
    if (event === "open") enforceLimit("yamlNodes", ++opened / 3, file);
    next?.(event, state);
  };
}

function hasMappingKey(value: Value | undefined): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Object.hasOwn(value, MAPPING_KEY) || Object.values(value).some(hasMappingKey);
}

/** The line of the first mapping that has a mapping for a key. */
function mappingKeyIn(text: string, options: yaml.LoadOptions): number | undefined {
  let line: number | undefined;
  const listener: Listener = (event, state) => {
    if (event === "close" && isMapping(state.result) && MAPPING_KEY in state.result) line ??= state.line + 1;
  };
  yaml.loadAll(text, undefined, { ...options, listener });
  return line;
}

function failed(cause: YamlError["cause"], message: string, line = 1, column = 1): Parsed {
  return { documents: [], error: { cause, message, line, column } };
}

/** Measures the documents with aliases expanded, without expanding them. False if an alias is cyclic. */
function isAcyclic(documents: readonly Value[], file: string): boolean {
  const sizes = new Map<object, { nodes: number; depth: number } | undefined>();
  const measure = (value: Value | undefined): { nodes: number; depth: number } | undefined => {
    if (typeof value !== "object" || value === null) return LEAF;
    if (sizes.has(value)) return sizes.get(value);
    sizes.set(value, undefined);
    const size = { nodes: 1, depth: 1 };
    for (const child of isList(value) ? value : Object.values(value)) {
      const inner = measure(child);
      if (!inner) return undefined;
      size.nodes += inner.nodes;
      size.depth = Math.max(size.depth, inner.depth + 1);
    }
    enforceLimit("yamlNodes", size.nodes, file);
    enforceLimit("yamlDepth", size.depth - 1, file);
    sizes.set(value, size);
    return size;
  };
  return measure(documents) !== undefined;
}

const LEAF = { nodes: 1, depth: 0 };
