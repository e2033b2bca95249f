import { createHash } from "node:crypto";
import yaml from "js-yaml";
import { isList, isMapping, type Value } from "../../util/index.js";
import { parseYaml } from "../../yaml/parse.js";
import {
  asString,
  type Data,
  Dict,
  ExecError,
  type GoValue,
  isSlice,
  known,
  type Library,
  toData,
  toGoValue,
  UnknownValue,
} from "../data.js";
import type { Budget } from "../limits.js";

/** Sprig's encodings and digests, and the YAML functions that every tool adds to them. */
export const ENCODINGS: Library = {
  b64enc: (text) => Buffer.from(asString(text)).toString("base64"),
  b64dec: (text) => {
    const decoded = Buffer.from(asString(text), "base64").toString();
    // For bad input Sprig gives the text of Go's error; for binary, bytes that no string of ours holds.
    const isExact = Buffer.from(decoded).toString("base64") === asString(text).replaceAll(/[\r\n]/g, "");
    return isExact ? decoded : new UnknownValue("b64dec");
  },
  sha1sum: (text) => digest("sha1", text),
  sha256sum: (text) => digest("sha256", text),
  sha512sum: (text) => digest("sha512", text),
  adler32sum: (text) => {
    let [low, high] = [1, 0];
    for (const byte of Buffer.from(asString(text))) {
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
  toYaml: (value) => toYaml(plain(value)).slice(0, -1),
  fromYaml(text) {
    const value = fromYaml(text, this) ?? {};
    return isMapping(value) ? toGoValue(value, "float") : new UnknownValue("fromYaml");
  },
  fromYamlArray(text) {
    const value = fromYaml(text, this) ?? [];
    return isList(value) ? toGoValue(value, "float") : new UnknownValue("fromYamlArray");
  },
};

/** Laid out as Go does it, with a final line break. */
export function toYaml(data: Data): string {
  return yaml.dump(data, { sortKeys: true, noArrayIndent: true, quotingType: '"', lineWidth: -1 });
}

function digest(algorithm: string, text: GoValue): string {
  return createHash(algorithm).update(asString(text)).digest("hex");
}

function plain(value: GoValue): Data {
  return toData(value, (part) => {
    throw part;
  });
}

/** `JSON.stringify` would put keys that look like numbers first, where Go sorts them as text. */
function toJson(operand: GoValue, margin = ""): string {
  const value = known(operand);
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
function fromJson(text: GoValue, budget: Budget): GoValue {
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
