import { posix } from "node:path";
import { bytesOf, stringOf } from "../bytes.js";
import { asInt, asString, Dict, ExecError, type GoValue, isNil, type Library } from "../data.js";
import { formatValue, quoted } from "../format.js";
import type { Budget } from "../limits.js";
import { toStrings } from "./lists.js";

/** Sprig's strings and paths. */
export const STRINGS: Library = {
  toString: (value: GoValue) => formatValue(value),
  upper: (text) =>
    asString(text).replace(/[a-z]+|\P{ASCII}/gu, (letters) => sameLength(letters, letters.toUpperCase())),
  lower: (text) =>
    asString(text).replace(/[A-Z]+|\P{ASCII}/gu, (letters) => sameLength(letters, letters.toLowerCase())),
  title: (text) => asString(text).replace(/(?<![\p{L}\p{N}_])\p{Ll}/gu, (letter) => letter.toUpperCase()),
  trim: (text) => asString(text).trim(),
  trimAll,
  trimall: trimAll,
  trimPrefix: (prefix, text) =>
    asString(text).startsWith(asString(prefix)) ? asString(text).slice(asString(prefix).length) : text,
  trimSuffix: (suffix, text) =>
    asString(text).endsWith(asString(suffix)) && suffix ? asString(text).slice(0, -asString(suffix).length) : text,
  nospace: (text) => asString(text).replaceAll(/\s/g, ""),
  contains: (part, text) => asString(text).includes(asString(part)),
  hasPrefix: (prefix, text) => asString(text).startsWith(asString(prefix)),
  hasSuffix: (suffix, text) => asString(text).endsWith(asString(suffix)),
  quote: (...values) => toStrings(values).map(quoted).join(" "),
  squote: (...values) =>
    toStrings(values)
      .map((text) => `'${text}'`)
      .join(" "),
  cat: (...values) => toStrings(values).join(" "),
  plural: (one, many, count) => [one, many].map(asString)[Number(asInt(count) !== 1)],
  trunc: (count, text) => (asInt(count) < 0 ? byteRange(text, asInt(count)) : byteRange(text, 0, asInt(count))),
  substr: (from, to, text) => {
    const [start, end, length] = [asInt(from), asInt(to), Buffer.byteLength(asString(text))];
    const stop = start >= 0 && (end < 0 || end > length) ? length : end;
    return stop < Math.max(0, start) || stop > length
      ? new ExecError("substr out of range")
      : byteRange(text, Math.max(0, start), stop);
  },
  repeat(count, text) {
    if (asInt(count) < 0) return new ExecError("negative repeat count");
    this.allowText(asInt(count) * (asString(text).length || 1));
    return asString(text).repeat(asInt(count));
  },
  replace(old, replacement, text) {
    const parts = split(old, text);
    return join(old === "" ? ["", ...parts, ""] : parts, asString(replacement), this);
  },
  indent(width, text) {
    return indent(width, text, this);
  },
  nindent(width, text) {
    return `\n${indent(width, text, this)}`;
  },
  join(separator, list) {
    return join(isNil(list) ? [] : toStrings(list), asString(separator), this);
  },
  splitList: (separator, text) => split(separator, text),
  split: (separator, text) => numbered(split(separator, text)),
  splitn: (separator, count, text) => {
    const [parts, most] = [split(separator, text), asInt(count)];
    if (most < 0 || most >= parts.length) return numbered(parts);
    return numbered(most === 0 ? [] : [...parts.slice(0, most - 1), parts.slice(most - 1).join(asString(separator))]);
  },
  base: (path) => posix.basename(asString(path)) || (path ? "/" : "."),
  dir: (path) => clean(asString(path).slice(0, asString(path).lastIndexOf("/") + 1)),
  clean: (path) => clean(asString(path)),
  ext: (path) => /\.[^./]*$/.exec(asString(path))?.[0] ?? "",
  isAbs: (path) => asString(path).startsWith("/"),
};

function trimAll(cutset: GoValue, text: GoValue): string {
  const [cut, letters] = [new Set(asString(cutset)), [...asString(text)]];
  const stays = (letter: string): boolean => !cut.has(letter);
  return letters.slice(Math.max(0, letters.findIndex(stays)), letters.findLastIndex(stays) + 1).join("");
}

/** Go changes case one letter for one: `ß` stays. */
function sameLength(letter: string, changed: string): string {
  return changed.length === letter.length ? changed : letter;
}

function byteRange(text: GoValue, start: number, end?: number): string {
  return stringOf(bytesOf(asString(text)).subarray(start, end));
}

function split(separator: GoValue, text: GoValue): string[] {
  return separator === "" ? [...asString(text)] : asString(text).split(asString(separator));
}

function join(parts: readonly string[], separator: string, budget: Budget): string {
  budget.allowText(parts.length * separator.length);
  return parts.join(separator);
}

function indent(width: GoValue, text: GoValue, budget: Budget): string {
  if (asInt(width) < 0) throw new ExecError("negative indent");
  budget.allowText(asInt(width));
  const margin = " ".repeat(asInt(width));
  return margin + join(asString(text).split("\n"), `\n${margin}`, budget);
}

function numbered(parts: readonly string[]): Dict {
  const dict = new Dict(parts.map((part, index) => [`_${index}`, part]));
  dict.zero = "";
  return dict;
}

function clean(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, "");
}
