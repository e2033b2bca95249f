import { bytesOf } from "./bytes.js";
import { Dict, type GoValue, isNil, isSlice, kindName, known, Struct, UnknownValue } from "./data.js";
import type { Budget } from "./limits.js";

const QUOTED: Readonly<Record<string, string>> = {
  "\x07": "\\a",
  "\b": "\\b",
  "\f": "\\f",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "\v": "\\v",
  '"': '\\"',
  "\\": "\\\\",
};

/** Go's `%v`. */
export function formatValue(operand: GoValue): string {
  const value = known(operand);
  if (isNil(value)) return "<nil>";
  if (value instanceof Struct) return known(value.text ?? new UnknownValue("a printed struct")) as string;
  if (value instanceof Dict) {
    const entries = value.sorted().map(([key, item]) => `${key}:${formatValue(item)}`);
    return `map[${entries.join(" ")}]`;
  }
  if (isSlice(value)) return `[${value.map(formatValue).join(" ")}]`;
  return typeof value === "number" ? formatFloat(value) : String(value);
}

export function formatFloat(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : `${value < 0 ? "-" : "+"}Inf`;
  const size = Math.abs(value);
  return size === 0 || (size >= 1e-4 && size < 1e6)
    ? String(value)
    : value.toExponential().replace(/(?<=e.)\d$/, "0$&");
}

/** Go's `%q`. */
export function quoted(text: string): string {
  const body = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [letter, width] = code < 0x80 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
    if (code >= 0xdc80 && code <= 0xdcff) return `\\x${(code & 0xff).toString(16)}`;
    return QUOTED[character] ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
  });
  return `"${body}"`;
}

/** Go's `Sprint`: a space goes between operands when neither is a string. */
export function print(values: readonly GoValue[]): string {
  const spaced = (index: number): boolean =>
    index > 0 && typeof values[index] !== "string" && typeof values[index - 1] !== "string";
  return values.map((value, index) => (spaced(index) ? " " : "") + formatValue(value)).join("");
}

const VERB = /%([-+0# ]*)(\d*)(?:\.(\d*))?(?:\[(\d+)\])?(.?)/gsu;

/** Go's `Sprintf`, for the verbs that manifests use. Any other use is unknown. */
export function printf(format: string, values: readonly GoValue[], budget: Budget): string {
  let [next, length, isReordered] = [0, 0, false];
  const text = format.replace(VERB, (_, flags: string, width: string, precision, index, verb: string) => {
    if (verb === "%") return "%";
    if (verb === "") return "%!(NOVERB)";
    if (/[*[]/.test(verb) || flags.includes("#")) throw new UnknownValue("printf");
    if (index !== undefined) {
      isReordered = true;
      if (index < 1 || index > values.length) return `%!${verb}(BADINDEX)`;
      next = index - 1;
    }
    if (next >= values.length) return `%!${verb}(MISSING)`;
    const value = known(values[next++]);
    const isNumber = typeof value === "bigint" || typeof value === "number";
    const body = formatted(value, verb, precision === undefined ? undefined : Number(precision));
    const isOdd = body.startsWith("%!") || typeof value === "object";
    if ((isOdd && width) || (flags.includes(" ") && /x/i.test(verb))) throw new UnknownValue("printf");
    const plus = flags.includes("+") && verb !== "v" ? "+" : flags.includes(" ") ? " " : "";
    if (isOdd && plus && typeof value !== "string") throw new UnknownValue("printf");
    const signed = isNumber && value >= 0 ? plus + body : body;
    const missing = width ? Math.max(0, Number(width) - [...signed].length) : 0;
    length += signed.length + missing;
    budget.allowText(length);
    if (missing === 0 || flags.includes("-")) return signed + " ".repeat(missing);
    if (!flags.includes("0")) return " ".repeat(missing) + signed;
    return signed.replace(isNumber ? /^[-+ ]?/ : /^/, (sign) => sign + "0".repeat(missing));
  });
  const extra = isReordered ? [] : values.slice(next).map(typedValue);
  return extra.length > 0 ? `${text}%!(EXTRA ${extra.join(", ")})` : text;
}

/** The name of its Go type. We tell neither `int` from `int64`, nor one type of map or list from another. */
export function typeName(operand: GoValue): string {
  const value = known(operand);
  if (isNil(value)) return "<nil>";
  if (typeof value === "object") throw new UnknownValue("the type of a collection");
  if (typeof value === "bigint") throw new UnknownValue("the type of an integer");
  return kindName(value);
}

/** How Go shows a value that does not fit its verb. */
function typedValue(value: GoValue): string {
  return isNil(value) ? "<nil>" : `${typeName(value)}=${formatValue(value)}`;
}

function formatted(value: GoValue, verb: string, precision: number | undefined): string {
  const radix = { d: 10, x: 16, o: 8, b: 2 }[verb];
  if (verb === "T") return typeName(value);
  if (value instanceof Struct) return formatted(formatValue(value), verb, precision);
  if (typeof value === "string") {
    const text = precision === undefined ? value : [...value].slice(0, precision).join("");
    if (verb === "s" || verb === "v") return text;
    if (verb === "q") return quoted(text);
    if (verb === "x") return bytesOf(text).toString("hex");
    if (!"Xpw".includes(verb) && precision === undefined) return `%!${verb}(${typedValue(value)})`;
  } else if (typeof value === "number" && verb === "f") {
    const digits = precision ?? 6;
    // Go rounds an exact half to the even digit; JavaScript rounds it up.
    const isHalf = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
    if (digits <= 20 && Math.abs(value) < 1e21) {
      const down = isHalf ? value.toFixed(digits + 1).replace(/\.?5$/, "") : "";
      return /[02468]$/.test(down) ? down : value.toFixed(digits);
    }
  } else if (precision === undefined) {
    if (verb === "v" || (verb === "t" && typeof value === "boolean")) return formatValue(value);
    if (isNil(value)) return `%!${verb}(<nil>)`;
    if (typeof value === "bigint" && radix) return value.toString(radix);
    if (typeof value === "bigint" && verb === "X") return value.toString(16).toUpperCase();
    if (typeof value === "bigint" && verb === "c" && value >= 0 && value < 0xd800)
      return String.fromCharCode(Number(value));
    if (typeof value === "number" && verb === "g") return formatFloat(value);
    if (typeof value !== "object" && "sdq".includes(verb)) return `%!${verb}(${typedValue(value)})`;
    // The verb applies to each element, except that nil is printed plainly.
    const element = (item: GoValue): string => (isNil(item) ? "<nil>" : formatted(known(item), verb, undefined));
    if (isSlice(value)) return `[${value.map(element).join(" ")}]`;
    if (value instanceof Dict)
      return `map[${value
        .sorted()
        .map((entry) => entry.map(element).join(":"))
        .join(" ")}]`;
  }
  throw new UnknownValue("printf");
}
