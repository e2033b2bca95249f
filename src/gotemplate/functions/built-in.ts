import {
  asInt,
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
} from "../data.js";
import { formatValue, print, printf } from "../format.js";

/** Go's own functions. `and` and `or` stop early, so the evaluator has them. */
export const BUILT_IN: Library = {
  not: (value) => !isTrue(value),
  eq: (first, second, ...more) => [second, ...more].some((other) => equal(first, other)),
  ne: (a, b) => !equal(a, b),
  lt: (a, b) => less(a, b),
  le: (a, b) => less(a, b) || equal(a, b),
  gt: (a, b) => less(b, a),
  ge: (a, b) => !less(a, b),
  len: (value) => {
    if (typeof value === "string") return BigInt(Buffer.byteLength(value));
    if (value instanceof Dict) return BigInt(value.size);
    return isSlice(value) ? BigInt(value.length) : new ExecError(`len of type ${kindName(value)}`);
  },
  index: (value, ...keys) => (isNil(value) ? new ExecError("index of untyped nil") : keys.reduce(itemAt, value)),
  print: (...values) => print(values),
  println: (...values) => `${values.map(formatValue).join(" ")}\n`,
  printf(format, ...values) {
    return printf(asString(format), values, this);
  },
  urlquery: (...values) =>
    [...Buffer.from(print(values.map((value) => value ?? "<no value>")))]
      .map((byte) => {
        const character = String.fromCharCode(byte);
        if (/[\w.~-]/.test(character)) return character;
        return character === " " ? "+" : `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
      })
      .join(""),
};

function equal(a: GoValue, b: GoValue): boolean {
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  if (typeof a === "object" || typeof a !== typeof b) throw new ExecError("incompatible types for comparison");
  return a === b;
}

function less(a: GoValue, b: GoValue): boolean {
  if (typeof a === "string" && typeof b === "string") return a < b;
  if (typeof a === "bigint" && typeof b === "bigint") return a < b;
  if (typeof a === "number" && typeof b === "number") return a < b;
  throw new ExecError("incompatible types for comparison");
}

function itemAt(container: GoValue, key: GoValue): GoValue {
  const value = known(container);
  if (value instanceof Dict) return value.has(asString(key)) ? value.get(asString(key)) : value.zero;
  const items = typeof value === "string" ? [...Buffer.from(value)].map(BigInt) : value;
  if (!isSlice(items)) throw new ExecError(`can't index item of type ${kindName(value)}`);
  const index = asInt(key);
  if (index < 0 || index >= items.length) throw new ExecError("index out of range");
  return items[index];
}
