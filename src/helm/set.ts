import { enforceLimit, type Place, type ValueLayer } from "../model/index.js";
import { isList, isMapping, type KeyPath, type Mapping, type Value, valueAt, withValue } from "../util/index.js";
import { mergeLayers, mergeValues } from "./values.js";

/** `--set`, `--set-string` and `--set-literal`. */
export type SetMode = "typed" | "string" | "literal";

export interface Assignment {
  readonly path: KeyPath;
  readonly value: Value;
}

/** Helm's own bound on a list index. */
const MOST_INDEX = 65_536;
const KEY_PART = /((?:\\.|[^\\.[=,])+)|\[(\d+)\]|\./sy;
const LIST = /\{((?:\\.|[^\\}])*)\}(?:,|$)/sy;
const SCALAR = /((?:\\.|[^\\,])*)(?:,|$)/sy;

/** Reads `a.b[0]=1,c={x,y}` as Helm's `pkg/strvals/parser.go` does. Undefined if Helm refuses it. */
export function parseSet(expression: string, mode: SetMode): Assignment[] | undefined {
  const assignments: Assignment[] = [];
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(expression);
    if (match) at = pattern.lastIndex;
    return match;
  };
  const scalar = (text: string): Value => (mode === "typed" ? typed(unescaped(text)) : unescaped(text));
  while (at < expression.length) {
    const path: (string | number)[] = [];
    for (let part = take(KEY_PART); part; part = take(KEY_PART)) {
      if (part[1] !== undefined) path.push(unescaped(part[1]));
      else if (part[2] !== undefined) path.push(Number(part[2]));
    }
    const isTooFar = path.some((key) => typeof key === "number" && key > MOST_INDEX);
    if (expression[at++] !== "=" || typeof path[0] !== "string" || isTooFar) return undefined;
    if (mode === "literal") return [{ path, value: expression.slice(at) }];
    const isListed = expression[at] === "{";
    const text = take(isListed ? LIST : SCALAR)?.[1];
    if (text === undefined) return undefined;
    assignments.push({ path, value: isListed ? text.split(/(?<!\\),/).map(scalar) : scalar(text) });
  }
  return assignments;
}

function unescaped(text: string): string {
  return text.replaceAll(/\\(.)/gs, "$1");
}

/** `typedVal`: a number with a leading zero, and any fraction, stays a string. */
function typed(text: string): Value {
  if (/^(?:true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  return /^(?:0|[1-9]\d*|[+-]\d+)$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** One `--set` as a layer. An index edits the list that the layers below give, so the layer holds that list whole. */
export function setLayer(below: readonly ValueLayer[], expression: string, mode: SetMode, place: Place): ValueLayer {
  const assignments = parseSet(expression, mode);
  let values: Mapping = {};
  for (const { path, value } of assignments ?? []) {
    enforceLimit("yamlDepth", path.length, place.file);
    const index = path.findIndex((key) => typeof key === "number");
    const keys = index < 0 ? path : path.slice(0, index);
    const list = index < 0 ? undefined : valueAt(mergeValues(mergeLayers(below), values), ...keys);
    values = withValue(values, keys, assigned(list, path.slice(keys.length), value));
  }
  const secret = below.some((layer) => layer.secret) && assignments?.some(({ path }) => path.some(Number.isInteger));
  const integers = assignments?.flatMap(({ path, value }) => (typeof value === "number" ? [path] : []));
  return { values, placeOf: () => place, secret, integers, unread: assignments ? undefined : expression };
}

function assigned(current: Value | undefined, [key, ...rest]: KeyPath, value: Value): Value {
  if (key === undefined) return value;
  const child = assigned(valueAt(current, key), rest, value);
  if (typeof key === "string") return { ...(isMapping(current) ? current : {}), [key]: child };
  const items = isList(current) ? current : [];
  return Array.from({ length: Math.max(items.length, key + 1) }, (_, at) => (at === key ? child : (items[at] ?? null)));
}
