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
  UnknownValue,
} from "../data.js";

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
  typeOf: (value) => typeOf(value),
  typeIs: (type, value) => typeOf(value) === asString(type),
  deepEqual: (a, b) => deepEqual(a, b),
  deepCopy: (value) => (isNil(value) ? new ExecError("deepCopy of nil") : deepCopy(value)),
};

/** We do not tell `int` from `int64`. */
function kindOf(value: GoValue): string {
  if (typeof value === "bigint") throw new UnknownValue("the type of an integer");
  return kindName(value);
}

/** Nor one type of map or list from another. */
function typeOf(value: GoValue): string {
  if (isNil(value)) return "<nil>";
  if (typeof value === "object") throw new UnknownValue("the type of a collection");
  return kindOf(value);
}

export function deepEqual(left: GoValue, right: GoValue): boolean {
  const [a, b] = [known(left), known(right)];
  if (isSlice(a) && isSlice(b)) return a.length === b.length && a.every((item, index) => deepEqual(item, b[index]));
  if (a instanceof Dict && b instanceof Dict) {
    return a.size === b.size && [...a].every(([key, item]) => b.has(key) && deepEqual(item, b.get(key)));
  }
  return (a ?? null) === (b ?? null);
}

function deepCopy(value: GoValue): GoValue {
  if (value instanceof Dict) return value.unknown ?? new Dict([...value].map(([key, item]) => [key, deepCopy(item)]));
  return isSlice(value) ? value.map(deepCopy) : value;
}
