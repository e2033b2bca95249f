import { bytesOf } from "../bytes.js";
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
  Struct,
  UnknownValue,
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
    if (typeof value === "string") return BigInt(bytesOf(value).length);
    if (value instanceof Struct && value.size === 0) return BigInt(bytesOf(value.text ?? "").length);
    if (value instanceof Dict) return BigInt(value.size);
    return isSlice(value) ? BigInt(value.length) : new ExecError(`len of type ${kindName(value)}`);
  },
  index: (value, ...keys) => (isNil(value) ? new ExecError("index of untyped nil") : keys.reduce(itemAt, value)),
  print: (...values) => print(values),
  println: (...values) => `${values.map(formatValue).join(" ")}\n`,
  printf(format, ...values) {
    return printf(asString(format), values, this);
  },
  html: (...values) => escapable(values).replaceAll(/["'&<>\0]/g, (sign) => HTML_ESCAPES[sign] ?? sign),
  js: (...values) =>
    escapable(values).replaceAll(/[\\'"<>&=]|[^\p{L}\p{M}\p{N}\p{P}\p{S} \x7f]/gu, (sign) =>
      /[\\'"]/.test(sign) ? `\\${sign}` : `\\u${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`,
    ),
  urlquery: (...values) =>
    [...bytesOf(escapable(values))]
      .map((byte) => {
        const character = String.fromCharCode(byte);
        if (/[\w.~-]/.test(character)) return character;
        return character === " " ? "+" : `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
      })
      .join(""),
};

const HTML_ESCAPES: Readonly<Record<string, string>> = {
  '"': "&#34;",
  "'": "&#39;",
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  "\0": "\ufffd",
};

function escapable(values: readonly GoValue[]): string {
  return print(values.map((value) => value ?? "<no value>"));
}

function equal(a: GoValue, b: GoValue): boolean {
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  if (a instanceof Struct && b instanceof Struct) throw new UnknownValue("a comparison of structs");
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
