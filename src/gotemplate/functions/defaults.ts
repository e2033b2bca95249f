import {
  asBool,
  asString,
  Dict,
  ExecError,
  type GoValue,
  isNil,
  isSlice,
  isTrue,
  kindName,
  known,
  type Library,
  orUnknown,
  Struct,
  UnknownValue,
} from "../data.js";
import { typeName } from "../format.js";
import type { Budget } from "../limits.js";
import { StandIn } from "../taint.js";

/** Sprig's defaults, flow control and reflection. */
export const DEFAULTS: Library = {
  default: (fallback, ...[given]) => (isTrue(given) ? given : fallback),
  empty: (value) => !isTrue(value),
  coalesce: (...values) => values.find(isTrue),
  all: (...values) => values.every(isTrue),
  any: (...values) => values.some(isTrue),
  ternary: (yes, no, condition) => (asBool(condition) ? yes : no),
  fail: (_message) => new ExecError("the template calls fail"),
  kindOf: (value) => kindOf(value),
  kindIs: (kind, value) => (asString(kind).startsWith("int") ? kindOf(value) : kindName(value)) === kind,
  typeOf: (value) => typeName(value),
  typeIs: (type, value) => typeName(value) === asString(type),
  deepEqual: (a, b) => deepEqual(a, b),
  deepCopy(value) {
    return isNil(value) ? new ExecError("deepCopy of nil") : deepCopy(value, this);
  },
};

/** We do not tell `int` from `int64`. */
function kindOf(value: GoValue): string {
  if (typeof value === "bigint") throw new UnknownValue("the type of an integer");
  return kindName(value);
}

export function deepEqual(left: GoValue, right: GoValue): boolean {
  const [a, b] = [known(left), known(right)];
  if (isSlice(a) && isSlice(b)) return a.length === b.length && a.every((item, index) => deepEqual(item, b[index]));
  if (a instanceof Dict && b instanceof Dict) {
    return a.size === b.size && [...a].every(([key, item]) => b.has(key) && deepEqual(item, b.get(key)));
  }
  return (a ?? null) === (b ?? null);
}

/** No template can change a struct, so copies share it. */
function deepCopy(value: GoValue, budget: Budget): GoValue {
  if (typeof value !== "object" || value === null || value instanceof Struct) return value;
  if (value instanceof StandIn) return new StandIn(deepCopy(value.guess, budget), value.taint);
  if (value instanceof UnknownValue || (value instanceof Dict && value.unknown)) return orUnknown(value);
  if (value instanceof Dict ? value.isReadOnly : "methods" in value) return value;
  budget.descend();
  budget.spend(isSlice(value) ? value.length : value.size);
  let copy: GoValue;
  if (isSlice(value)) copy = value.length > 0 ? value.map((item) => deepCopy(item, budget)) : value;
  else {
    const dict = new Dict();
    for (const [key, item] of value) dict.set(key, deepCopy(item, budget));
    dict.zero = value.zero;
    dict.methods = value.methods;
    copy = dict;
  }
  budget.depth--;
  return copy;
}
