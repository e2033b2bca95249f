import { type Data, renderTemplate, StringMap, slugify } from "../../../gotemplate/index.js";
import type { Failure, Place, Unknown } from "../../../model/index.js";
import {
  forEachLeaf,
  isList,
  isMapping,
  type KeyPath,
  type Mapping,
  remember,
  type Value,
} from "../../../util/index.js";
import type { ApplicationSet } from "../schema.js";

export type Syntax = Pick<ApplicationSet["spec"], "goTemplate" | "goTemplateOptions">;

/** What a template is filled from. */
export interface Parameters {
  readonly params: Mapping;
  /** They rest on a guess, so that a template which refuses them may take the real ones. */
  readonly assumed: boolean;
}

/** Ends the work on a row or a generator: the controller stops there, or what it does there cannot be known. */
export class Stop {
  constructor(readonly outcome: { readonly failure: Failure } | { readonly unknown: Unknown }) {}
}

/** A cluster's labels are a Go map of strings, where a missing key gives an empty string. */
const STRING_MAPS = ["labels", "annotations"];

/** Fills every string in a value, keys included. Throws `Stop`. */
export function fill(value: Value, row: Parameters, syntax: Syntax, placeAt: (path: KeyPath) => Place): Value {
  const path: (string | number)[] = [];
  const place = (): Place => placeAt([...path]);
  const below = (key: string | number, item: Value): Value => {
    path.push(key);
    const filled = visit(item);
    path.pop();
    return filled;
  };
  const visit = (current: Value): Value => {
    if (typeof current === "string") return fillText(current, row, syntax, place);
    if (!holdsTag(current)) return current;
    if (isList(current)) return current.map((item, index) => below(index, item));
    const mapping = current as Mapping;
    const keys = Object.keys(mapping);
    if (keys.some(holdsTag))
      return Object.fromEntries(keys.map((key) => [visit(key), below(key, mapping[key] ?? null)]));
    const filled: Record<string, Value | undefined> = { ...mapping };
    for (const key of keys) filled[key] = below(key, mapping[key] ?? null);
    return filled;
  };
  return visit(value);
}

const tagged = new WeakMap<object, boolean>();

/** A part with no tag is shared by every Application, and so is all that is worked out from it. */
function holdsTag(value: Value | undefined): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "string" && value.includes("{{");
  return remember(tagged, value, () => Object.entries(value).some(([key, item]) => holdsTag(key) || holdsTag(item)));
}

export function fillText(source: string, row: Parameters, syntax: Syntax, place: () => Place): string {
  if (!source.includes("{{")) return source;
  if (!syntax.goTemplate) return substitute(source, row.params);
  const option = syntax.goTemplateOptions.findLast((item) => item.startsWith("missingkey="));
  const missingKey = option === "missingkey=error" ? "error" : option === "missingkey=zero" ? "zero" : "default";
  const result = renderTemplate(source, dataOf(row.params), { file: place().file, missingKey, functions: FUNCTIONS });
  if (result.state === "rendered") return result.text;
  if (result.state === "unknown" && !isParameter(result.reference, row)) {
    throw new Stop({ unknown: { reason: "template", reference: result.reference, place: place() } });
  }
  if (row.assumed) {
    throw new Stop({
      unknown: { reason: "template", reference: "parameters that are not in the repository", place: place() },
    });
  }
  const cause = result.state === "error" ? result.message : `${result.reference} is not a function`;
  const remedy =
    "Mend the template. With goTemplate: true, a parameter is written {{ .name }} and a directory {{ .path.path }}.";
  throw new Stop({ failure: { message: `the template fails: ${cause}`, place: place(), remedy } });
}

/** A generator's parameter written without its dot, as in the default syntax. Go has no function of these names. */
function isParameter(name: string, { params }: Parameters): boolean {
  return ["path", "name", "nameNormalized", "server", "metadata", "cluster", "url"].includes(name) && name in params;
}

const TAG = /\{\{((?:(?!\{\{).)*?)\}\}/gs;

/** The default syntax: a tag that names no parameter stays as it is. */
function substitute(source: string, params: Mapping): string {
  return source.replace(TAG, (tag, written: string) => {
    const key = written.trim();
    const value = Object.hasOwn(params, key) ? params[key] : undefined;
    return typeof value === "string" ? value : tag;
  });
}

function dataOf(params: Mapping): Data {
  const { metadata, nameNormalized } = params;
  if (!isMapping(metadata) || nameNormalized === undefined) return params;
  const typed = Object.entries(metadata).map(([key, value]) => [
    key,
    STRING_MAPS.includes(key) && isMapping(value) ? new StringMap(flatten(value)) : value,
  ]);
  return { ...params, metadata: Object.fromEntries(typed) };
}

const FUNCTIONS = {
  normalize: (name: Data): Data => normalize(String(name)),
  slugify: (...args: Data[]): Data => {
    const [most = 50, wholeWords = true] = args.slice(0, -1);
    return slugify(normalize(String(args.at(-1))), Number(most), wholeWords === true);
  },
};

/** A name made fit for DNS, as in `basenameNormalized`. */
export function normalize(name: string): string {
  return name
    .toLowerCase()
    .replaceAll(/[^-a-z0-9.]/gu, "-")
    .slice(0, 253)
    .replaceAll(/^[-.]+|[-.]+$/g, "");
}

/** Nested values under dotted keys, as the default syntax and selectors see them. */
export function flatten(params: Mapping): Record<string, string> {
  const entries: [string, string][] = [];
  forEachLeaf(params, (leaf, path) => entries.push([path.join("."), leaf === null ? "<nil>" : String(leaf)]));
  return Object.fromEntries(entries);
}
