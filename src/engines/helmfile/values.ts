import { type Data, type DataMap, UnknownValue } from "../../gotemplate/index.js";
import { isCiphertext } from "../../secrets/index.js";
import { parentOf } from "../../tree/paths.js";
import { isList, isMapping, type Value } from "../../util/index.js";
import { type RunContext, readText } from "./context.js";
import type { HelmfileFile } from "./details.js";
import { documentsOf } from "./documents.js";
import { filesOf } from "./files.js";
import { allAt, HIDDEN, itemsAt, lastAt, StateNode } from "./node.js";
import { resolvePath } from "./paths.js";
import { evaluated, isDataMap, stateData } from "./templating.js";

/** The state values, in rising order of precedence. */
export interface Values {
  /** The top-level `values:`. */
  readonly defaults: DataMap;
  readonly environment: DataMap;
  /** What the including helmfile passes. */
  readonly overrides: DataMap;
  readonly kubeContext: string;
  /** A file that cannot be seen may override any of them. */
  readonly open: boolean;
}

export const NO_VALUES: Values = { defaults: {}, environment: {}, overrides: {}, kubeContext: "", open: false };

export function mergedValues({ defaults, environment, overrides }: Values): DataMap {
  return overlay(overlay(defaults, environment), overrides);
}

export function dataOf(values: Values, context: RunContext): DataMap {
  return stateData(context, mergedValues(values), values.kubeContext);
}

/** The values after one more part, given as its bases' documents and then its own. */
export function withLayers(before: Values, layers: readonly StateNode[], context: RunContext): Values {
  const specs = allAt(layers, "environments", context.environment);
  const own = lastAt(specs, "missingFileHandler");
  const data = dataOf(before, context);
  const firstWins = lastAt(specs, "mergeStrategy")?.text === "fallback";
  const entries = (firstWins ? specs.toReversed() : specs).flatMap((spec) => itemsAt([spec], "values"));
  const defaults = loadValues(itemsAt(layers, "values"), "values", undefined, data, context);
  const values = loadValues(firstWins ? entries.toReversed() : entries, "values", own, data, context);
  const handler = own ?? lastAt(layers, "missingFileHandler");
  const secrets = loadValues(itemsAt(specs, "secrets"), "secrets", handler, data, context);
  return {
    ...before,
    defaults: merge(before.defaults, defaults.values),
    environment: overlay(before.environment, merge(values.values, secrets.values)),
    kubeContext: evaluated(lastAt(specs, "kubeContext"), data, context) || before.kubeContext,
    // Secrets that cannot be seen hardly decide which releases there are, and a template that asks for one gets a gap.
    open: before.open || defaults.open || values.open,
  };
}

/** Inline maps and files, merged in order. */
export function loadValues(
  entries: readonly StateNode[],
  list: HelmfileFile["list"],
  handler: StateNode | undefined,
  data: DataMap,
  context: RunContext,
): { values: DataMap; open: boolean } {
  let values: DataMap = {};
  let open = false;
  const add = (node: StateNode, doubted: boolean): void => {
    const next = dataIn(node, doubted);
    if (isDataMap(next)) values = merge(values, next);
    open ||= node.hidesKeys;
  };
  for (const node of entries) {
    if (isMapping(node.value)) {
      add(node, false);
      continue;
    }
    const path = evaluated(node, data, context);
    for (const file of filesOf({ list, node, path, handler }, context)) {
      context.diagnostics.files.push(file);
      const documents = documentsIn(file, data, context);
      for (const document of documents ?? []) add(document, file.assumed);
      if (documents || list === "secrets") continue;
      const resolved = resolvePath(context.tree, context.directory, path);
      const reason = resolved.state === "unknown" ? resolved.reason : "unresolved-path";
      // An optional file that is not in the repository is someone's local override.
      if (file.optional && resolved.state !== "found" && reason === "unresolved-path" && !path.includes(HIDDEN))
        continue;
      context.diagnostics.unknown({ reason, reference: path, place: node.place });
      open = true;
    }
  }
  return { values, open };
}

function documentsIn(
  { path: file, content }: HelmfileFile,
  data: DataMap,
  context: RunContext,
): StateNode[] | undefined {
  if (content === "missing" || content === "unknown" || file.endsWith(".hcl")) return undefined;
  const text = readText(context, file) ?? "";
  const inFile = { ...context, directory: parentOf(file) };
  return documentsOf({ file, text, line: 1 }, file.endsWith(".gotmpl") ? data : undefined, inFile)?.slice(0, 1);
}

/** Ciphertext, and whatever a template hides or may leave out, becomes opaque. */
function dataIn(node: StateNode, inDoubt: boolean): Data {
  const { value, document, path } = node;
  const child = (key: string | number, item: Value | undefined): StateNode =>
    new StateNode(item ?? null, document, [...path, key]);
  if (isMapping(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, dataIn(child(key, item), inDoubt)]));
  }
  if (inDoubt || node.doubted || node.text.includes(HIDDEN)) return new UnknownValue("a templated value");
  if (!isList(value)) return isCiphertext(value) ? new UnknownValue("an encrypted value") : value;
  const items = value.map((item, index) => child(index, item));
  return items.some((item) => item.doubted)
    ? new UnknownValue("a templated value")
    : items.map((item) => dataIn(item, false));
}

/** The entries of one `values:` list, where a null overrides like any other value. */
function merge(base: DataMap, over: DataMap): DataMap {
  return mergeWith(base, over, (old, value) => (isDataMap(old) && isDataMap(value) ? merge(old, value) : value));
}

/** One layer over another, where a null keeps the value below it. helmfile, `pkg/maputil/maputil.go`, `MergeMaps`. */
function overlay(base: DataMap, over: DataMap): DataMap {
  return mergeWith(base, over, overlayValue);
}

function overlayValue(old: Data | undefined, value: Data): Data {
  if (isDataMap(old) && isDataMap(value)) return overlay(old, value);
  // A list with a null is sparse, and is laid over the other item by item.
  if (!Array.isArray(old) || !Array.isArray(value) || !value.includes(null)) return value ?? old ?? null;
  const length = Math.max(old.length, value.length);
  return Array.from({ length }, (_, index) => overlayValue(old[index], value[index] ?? null));
}

function mergeWith(base: DataMap, over: DataMap, combine: (old: Data | undefined, value: Data) => Data): DataMap {
  const merged = Object.entries(over).map(([key, value]): [string, Data] => [
    key,
    combine(Object.hasOwn(base, key) ? base[key] : undefined, value),
  ]);
  return { ...base, ...Object.fromEntries(merged) };
}
