import { type Dict, type GoValue, isNil, isSlice, known, NIL_SLICE, Struct, UnknownValue } from "./data.js";
import { formatFloat } from "./format.js";
import { guessOf, markLines, OMITTED, taintOf } from "./taint.js";
import { scalarText } from "./yaml-scalar.js";

/** A longer key is written after a question mark. */
const LONGEST_SIMPLE_KEY = 128;

/**
 * A value as `sigs.k8s.io/yaml` writes it, without the final line break. `isPretty` gives the layout of yaml.v3, which
 * indents lists and folds no lines. The lines of a stand-in are marked.
 */
export function toGoYaml(root: GoValue, isPretty = false): string {
  /** `lead` is the line so far, and `indent` the margin of the collection that holds the value. */
  const entry = (lead: string, given: GoValue, indent: number, isValueOfKey: boolean): string => {
    const value = known(guessOf(given));
    const taint = taintOf(given, OMITTED);
    const text = node(lead, value, indent, isValueOfKey);
    return taint ? markLines(text, taint) : text;
  };

  const node = (lead: string, value: Exclude<GoValue, UnknownValue>, indent: number, isValueOfKey: boolean): string => {
    const start = lead && `${lead} `;
    if (typeof value === "string") {
      const column = (isValueOfKey ? indent : Math.max(indent, 0)) + [...start].length;
      return start + scalarText(value, { column, indent: Math.max(indent, 0) + 2, isPretty, isKey: false });
    }
    if (isNil(value) || (value === NIL_SLICE && !isPretty)) return `${start}null`;
    if (typeof value !== "object") return start + (typeof value === "number" ? floatText(value, isPretty) : value);
    if (value instanceof Struct) throw new UnknownValue("toYaml of a struct");
    if (isSlice(value) ? value.length === 0 : value.size === 0) return start + (isSlice(value) ? "[]" : "{}");
    const inner = isSlice(value) && isValueOfKey && !isPretty ? indent : indent + 2;
    const margin = `\n${" ".repeat(inner)}`;
    const entries = isSlice(value) ? value.map((item) => entry("-", item, inner, false)) : pairs(value, inner);
    return (isValueOfKey ? lead + margin : start) + entries.join(margin);
  };

  const pairs = (dict: Dict, indent: number): string[] =>
    [...dict]
      .sort(([a], [b]) => compareKeys(a, b, isPretty))
      .map(([key, item]) => {
        if (Buffer.byteLength(key) <= LONGEST_SIMPLE_KEY && !key.includes("\n")) {
          return entry(`${scalarText(key, { column: 0, indent, isPretty, isKey: true })}:`, item, indent, true);
        }
        return `${entry("?", key, indent, false)}\n${" ".repeat(indent)}${entry(":", item, indent, false)}`;
      });

  return entry("", root, -2, false);
}

/** On its way through JSON, a whole float becomes an integer. */
function floatText(value: number, isPretty: boolean): string {
  const isInteger = !isPretty && Number.isInteger(value) && value >= -(2 ** 63) && value < 2 ** 64;
  return isInteger ? String(value) : formatFloat(value);
}

const LETTER = /\p{L}/u;
const isDigit = (character = ""): boolean => character >= "0" && character <= "9";

/** Go's YAML sorts keys naturally: letters come last, and runs of digits count as numbers. */
function compareKeys(a: string, b: string, isPretty: boolean): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const [x, y] = [a[at], b[at]];
  if (x === undefined || y === undefined) return a.length - b.length;
  const [isLetter, isOtherLetter] = [LETTER.test(x), LETTER.test(y)];
  if (isLetter && isOtherLetter) return x < y ? -1 : 1;
  if (isLetter || isOtherLetter) return isLetter === (isPretty && isDigit(a[at - 1])) ? -1 : 1;
  // A zero counts as a digit of a number that began earlier.
  let before = at;
  while (a[before - 1] === "0") before--;
  const prefix = (x === "0" || y === "0") && isDigit(a[before - 1]) ? "1" : "";
  const [left = "", right = ""] = [a, b].map((key) => /^\d*/.exec(key.slice(at))?.[0]);
  return Number(prefix + left) - Number(prefix + right) || left.length - right.length || (x < y ? -1 : 1);
}
