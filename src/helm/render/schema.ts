/**
 * Checks values against a JSON schema. No library does for this: the answer must be "not known" where it rests on a
 * stand-in or on a schema elsewhere, patterns must be Go's, and the work must count against the chart's limit.
 */
import { type Budget, Dict, type GoValue, isSlice, standardFunctions, taintOf } from "../../gotemplate/engine.js";
import {
  isList,
  isMapping,
  type KeyPath,
  listAt,
  type Mapping,
  mappingAt,
  type Value,
  valueAt,
} from "../../util/index.js";

export interface Violation {
  readonly path: KeyPath;
  /** Completes "The value ...", and does not quote it. */
  readonly reason: string;
}

type Verdict = Violation | "valid" | "unknown";
type SchemaCheck = (schema: Value | undefined, value: GoValue, path: KeyPath) => Verdict;

/** Keywords that we do not check. They can only refuse more, which matters under `not`, `oneOf` and `if`. */
const UNCHECKED =
  /^(?:format|multipleOf|(?:min|max)?[cC]ontains|unevaluated.*|dependentSchemas|\$(?:dynamic|recursive)Ref)$/;

/** The first rule that the values certainly break. */
export function findViolation(root: Value, values: Dict, budget: Budget): Violation | undefined {
  // Helm takes a schema that names no draft for the latest.
  const draft = Number(/draft-0(\d)|(2019)/.exec(String(valueAt(root, "$schema")))?.findLast(Boolean) ?? 2020);

  const check: SchemaCheck = (schema, value, path) => {
    if (schema === undefined || schema === true) return "valid";
    if (schema === false) return { path, reason: "is not allowed" };
    // An id of its own changes what the references below it mean.
    const hasOwnBase = schema !== root && /^[^#]/.test(String(valueAt(schema, "$id") ?? ""));
    if (!isMapping(schema) || taintOf(value) || (hasOwnBase && refers(schema))) return "unknown";
    budget.spend(5);
    return budget.nested(() => {
      const referred = typeof schema.$ref === "string" ? check(resolve(root, schema.$ref), value, path) : "valid";
      if (schema.$ref !== undefined && draft <= 7) return referred;
      return allOf([
        referred,
        ...ownVerdicts(schema, value, path, draft, budget),
        ...(value instanceof Dict ? mapVerdicts(schema, value, path, check, budget) : []),
        ...(isSlice(value) ? listVerdicts(schema, value, path, check, draft) : []),
        ...combinedVerdicts(schema, (part) => check(part, value, path), path, draft),
      ]);
    });
  };

  const refers = (schema: Value | undefined): boolean => {
    budget.spend(1);
    return typeof schema === "object" && schema !== null && ("$ref" in schema || Object.values(schema).some(refers));
  };

  const verdict = check(root, values, []);
  return typeof verdict === "string" ? undefined : verdict;
}

/** Null, which is no schema, for all but a pointer into the same file. */
function resolve(root: Value, reference: string): Value {
  if (!/^#(?:\/[^%]*)?$/.test(reference)) return null;
  const keys = reference.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const child = (parent: Value, key: string): Value => valueAt(parent, isList(parent) ? Number(key) : key) ?? null;
  return keys.slice(1).reduce(child, root);
}

function allOf(verdicts: readonly Verdict[]): Verdict {
  return verdicts.find((it) => typeof it !== "string") ?? (verdicts.includes("unknown") ? "unknown" : "valid");
}

function ownVerdicts(schema: Mapping, value: GoValue, path: KeyPath, draft: number, budget: Budget): Verdict[] {
  const unless = (holds: boolean | undefined, reason: string): Verdict =>
    holds === undefined ? "unknown" : holds ? "valid" : { path, reason };
  const isOneOf = (choices: readonly Value[]): boolean | undefined => {
    budget.spend(choices.length);
    if (typeof value === "object" && value !== null) return choices.some((it) => typeof it === "object") && undefined;
    return choices.includes(typeof value === "bigint" ? Number(value) : (value ?? null));
  };
  const type = typeOf(value);
  return Object.entries(schema).map(([keyword, rule = null]) => {
    if (keyword === "type") {
      const types = [rule].flat();
      const fits = types.includes(type) || (type === "integer" && types.includes("number"));
      return unless(fits, `must be of type ${types.join(" or ")}, not ${type}`);
    }
    if (keyword === "enum" && isList(rule)) return unless(isOneOf(rule), "is none of those that are allowed");
    if (keyword === "const" && draft > 4) return unless(isOneOf([rule]), "is not the one that is allowed");
    if (keyword === "pattern" && typeof value === "string")
      return unless(matches(String(rule), value, budget), `must match ${rule}`);
    if (keyword === "uniqueItems" && rule === true && isSlice(value)) {
      const isPlain = value.every((item) => typeof item !== "object" && !taintOf(item));
      return unless(new Set(value).size === value.length && (isPlain || undefined), "has an item twice");
    }
    const [, isExclusive, side, measure = ""] =
      /^(exclusive)?m(in|ax)(imum|Length|Items|Properties)$/i.exec(keyword) ?? [];
    const size = sizeOf(value, measure);
    if (size === undefined) return UNCHECKED.test(keyword) ? "unknown" : "valid";
    if (typeof rule !== "number") return "unknown";
    const excess = side === "in" ? rule - size : size - rule;
    return unless(excess < 0 || (excess === 0 && !isExclusive), `breaks ${keyword}: ${rule}`);
  });
}

function typeOf(value: GoValue): string {
  if (value instanceof Dict) return "object";
  if (isSlice(value)) return "array";
  if (typeof value === "bigint" || Number.isInteger(value)) return "integer";
  return value === null ? "null" : typeof value;
}

/** What a bound such as `minLength` measures, if it applies to the value. */
function sizeOf(value: GoValue, measure: string): number | undefined {
  if (typeof value === "string") return measure === "Length" ? [...value].length : undefined;
  if (value instanceof Dict) return measure === "Properties" ? value.size : undefined;
  if (isSlice(value)) return measure === "Items" ? value.length : undefined;
  return measure === "imum" && (typeof value === "number" || typeof value === "bigint") ? Number(value) : undefined;
}

function matches(pattern: string, text: string, budget: Budget): boolean | undefined {
  const found = standardFunctions().get("mustRegexMatch")?.run.call(budget, pattern, text);
  return typeof found === "boolean" ? found : undefined;
}

function mapVerdicts(schema: Mapping, map: Dict, path: KeyPath, check: SchemaCheck, budget: Budget): Verdict[] {
  const present = (keys: readonly Value[]): Verdict[] => {
    budget.spend(keys.length);
    return keys.map(String).map((key) => (map.has(key) ? "valid" : { path: [...path, key], reason: "is required" }));
  };
  const patterns = Object.entries(mappingAt(schema, "patternProperties") ?? {});
  const verdicts = present(listAt(schema, "required"));
  for (const [key, item] of map) {
    budget.spend(1 + patterns.length);
    const own = valueAt(schema, "properties", key);
    const parts = patterns.filter(([pattern]) => matches(pattern, key, budget)).map(([, part]) => part);
    if (own !== undefined || parts.length === 0) parts.push(own ?? schema.additionalProperties);
    verdicts.push(allOf(parts.map((part) => check(part, item, [...path, key]))));
    verdicts.push(check(schema.propertyNames, key, [...path, key]));
    const needed = valueAt(schema, "dependencies", key);
    verdicts.push(isList(needed) ? allOf(present(needed)) : check(needed, map, path));
    if (valueAt(schema, "dependentRequired", key)) verdicts.push("unknown");
  }
  return verdicts;
}

function listVerdicts(
  schema: Mapping,
  list: readonly GoValue[],
  path: KeyPath,
  check: SchemaCheck,
  draft: number,
): Verdict[] {
  const { items } = schema;
  const first = isList(items) ? items : draft >= 2020 ? listAt(schema, "prefixItems") : [];
  const rest = isList(items) ? schema.additionalItems : items;
  return list.map((item, index) => check(first[index] ?? rest, item, [...path, index]));
}

function combinedVerdicts(
  schema: Mapping,
  check: (part: Value | undefined) => Verdict,
  path: KeyPath,
  draft: number,
): Verdict[] {
  const verdicts = listAt(schema, "allOf").map(check);
  for (const keyword of ["anyOf", "oneOf"]) {
    const choices = listAt(schema, keyword).map(check);
    const valid = choices.filter((it) => it === "valid").length;
    if (choices.length === 0 || (keyword === "anyOf" && valid > 0)) continue;
    if (valid > 1) verdicts.push({ path, reason: "fits more than one of the forms under oneOf" });
    else if (choices.includes("unknown")) verdicts.push("unknown");
    else if (valid === 0) verdicts.push({ path, reason: `fits none of the forms under ${keyword}` });
  }
  const banned = schema.not === undefined ? undefined : check(schema.not);
  if (typeof banned === "string") verdicts.push(banned === "valid" ? { path, reason: "has a forbidden form" } : banned);
  if (schema.if === undefined || draft < 7) return verdicts;
  const condition = check(schema.if);
  return [...verdicts, condition === "unknown" ? condition : check(condition === "valid" ? schema.then : schema.else)];
}
