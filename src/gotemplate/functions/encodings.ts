import { createHash } from "node:crypto";
import { isList, isMapping, type Value } from "../../util/index.js";
import { parseYaml } from "../../yaml/parse.js";
import { bytesOf, stringOf } from "../bytes.js";
import {
  asString,
  type Data,
  Dict,
  ExecError,
  type GoValue,
  isSlice,
  known,
  type Library,
  NIL_SLICE,
  Struct,
  toGoValue,
  UnknownValue,
} from "../data.js";
import type { Budget } from "../limits.js";
import { toGoYaml } from "../to-yaml.js";

const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/** Sprig's encodings and digests, and the YAML functions that every tool adds to them. */
export const ENCODINGS: Library = {
  b64enc: (text) => bytesOf(asString(text)).toString("base64"),
  b64dec: (given) => {
    const text = asString(given).replaceAll(/[\r\n]/g, "");
    const isValid = text.length % 4 === 0 && /^[\dA-Za-z+/]*={0,2}$/.test(text);
    if (isValid) return stringOf(Buffer.from(text, "base64"));
    // Sprig gives the text of Go's error, whose position we know only where there is no padding.
    const bad = text.search(/[^\dA-Za-z+/]/);
    if (text !== given || text.includes("=")) return new UnknownValue("b64dec");
    return `illegal base64 data at input byte ${bad < 0 ? text.length - (text.length % 4) : bad}`;
  },
  b32enc: (text) => {
    const bits = [...bytesOf(asString(text))].map((byte) => byte.toString(2).padStart(8, "0")).join("");
    const letters = bits.replaceAll(/.{1,5}/g, (group) => BASE32.charAt(Number.parseInt(group.padEnd(5, "0"), 2)));
    return letters.padEnd(Math.ceil(letters.length / 8) * 8, "=");
  },
  b32dec: (given) => {
    const text = asString(given);
    if (text.length % 8 !== 0 || !/^[A-Z2-7]*(?:=|={3,4}|={6})?$/.test(text)) return new UnknownValue("b32dec");
    const bits = text
      .replaceAll("=", "")
      .replaceAll(/./g, (letter) => BASE32.indexOf(letter).toString(2).padStart(5, "0"));
    return stringOf(Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2))));
  },
  sha1sum: (text) => digest("sha1", text),
  sha256sum: (text) => digest("sha256", text),
  sha512sum: (text) => digest("sha512", text),
  adler32sum: (text) => {
    let [low, high] = [1, 0];
    for (const byte of bytesOf(asString(text))) {
      low = (low + byte) % 65521;
      high = (high + low) % 65521;
    }
    return String(high * 65536 + low);
  },
  toJson: (value) => htmlSafe(toJson(value)),
  toRawJson: (value) => toJson(value),
  toPrettyJson: (value) => htmlSafe(toJson(value, "\n")),
  fromJson(text) {
    // Sprig gives nil for bad JSON, where Helm gives a map that holds the error.
    return fromJson(text, this) ?? new UnknownValue("fromJson");
  },
  mustFromJson(text) {
    const value = fromJson(text, this);
    return value === undefined ? new ExecError("invalid JSON") : value;
  },
  toYaml: (value) => toGoYaml(value),
  fromYaml(text) {
    const value = fromYaml(text, this) ?? {};
    return isMapping(value) ? toGoValue(value, "float") : new UnknownValue("fromYaml");
  },
  fromYamlArray(text) {
    const value = fromYaml(text, this) ?? [];
    return isList(value) ? toGoValue(value, "float") : new UnknownValue("fromYamlArray");
  },
};

/** As yaml.v3 writes it, with a final line break. */
export function toYaml(data: Data): string {
  return `${toGoYaml(toGoValue(data, "integer"), true)}\n`;
}

function digest(algorithm: string, text: GoValue): string {
  return createHash(algorithm)
    .update(bytesOf(asString(text)))
    .digest("hex");
}

/** `JSON.stringify` would put keys that look like numbers first, where Go sorts them as text. */
function toJson(operand: GoValue, margin = ""): string {
  const value = known(operand);
  if (value === NIL_SLICE) return "null";
  if (value instanceof Struct) throw new UnknownValue("toJson of a struct");
  const inner = margin && `${margin}  `;
  const wrap = (open: string, items: readonly string[], close: string): string =>
    items.length === 0 ? open + close : open + inner + items.join(`,${inner}`) + margin + close;
  if (isSlice(value))
    return wrap(
      "[",
      value.map((item) => toJson(item, inner)),
      "]",
    );
  if (!(value instanceof Dict)) return typeof value === "bigint" ? String(value) : JSON.stringify(value ?? null);
  const entries = value.sorted().map(([key, item]) => `${JSON.stringify(key)}:${margin && " "}${toJson(item, inner)}`);
  return wrap("{", entries, "}");
}

function htmlSafe(json: string): string {
  return json.replaceAll(/[<>&\u2028\u2029]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Undefined if it is not JSON. The value comes from the YAML parser, which enforces the limits. */
export function fromJson(text: GoValue, budget: Budget): GoValue {
  const source = asString(text);
  try {
    JSON.parse(source);
  } catch {
    return undefined;
  }
  return toGoValue(fromYaml(source, budget), "float");
}

/** The tools disagree on what bad YAML gives. */
function fromYaml(text: GoValue, budget: Budget): Value {
  budget.spend(asString(text).length);
  const { documents, error } = parseYaml(asString(text), budget.file, "kubernetes");
  if (error) throw new UnknownValue("fromYaml");
  return documents[0] ?? null;
}
