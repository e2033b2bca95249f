import { enforceLimit } from "../../../model/index.js";
import { goRegex } from "../../../util/index.js";
import { isDefaultOperator } from "./parse.js";

/** The value of an expression. As in Flux, and unlike in a shell, `:+` and `:?` only give defaults. */
export function operate(operator: string, value: string, args: readonly string[], file: string): string {
  if (isDefaultOperator(operator)) return value || args.join("");
  const [first = "", second] = args;
  switch (operator) {
    case "length":
      return String(Buffer.byteLength(value));
    case ",":
      return value.replace(/^./u, (letter) => letter.toLowerCase());
    case ",,":
      return value.toLowerCase();
    case "^":
      return value.replace(/^./u, (letter) => letter.toUpperCase());
    case "^^":
      return value.toUpperCase();
    case ":":
      return substring(value, first, second);
    case "#":
    case "##":
    case "%":
    case "%%":
      return trim(value, first, operator);
    case "/":
      return value.replace(first, () => second ?? "");
    case "//": {
      const pieces = first ? value.split(first) : ["", ...value, ""];
      enforceLimit("fileBytes", pieces.length * (second?.length ?? 0), file);
      return pieces.join(second ?? "");
    }
    case "/#":
      return second !== undefined && value.startsWith(first) ? second + value.slice(first.length) : value;
    case "/%":
      return second !== undefined && value.endsWith(first)
        ? value.slice(0, value.length - first.length) + second
        : value;
    default:
      return value;
  }
}

function substring(value: string, position: string, length: string | undefined): string {
  if (![position, length ?? "0"].every((number) => /^[-+]?\d+$/.test(number))) return value;
  const bytes = Buffer.from(value);
  const start = Number(position) < 0 ? Math.max(0, bytes.length + Number(position)) : Number(position);
  return bytes.subarray(start, length === undefined ? undefined : Math.max(start, start + Number(length))).toString();
}

/** Takes a match of a shell pattern off the start (`#`) or the end (`%`): the shortest or, if doubled, the longest. */
function trim(value: string, pattern: string, operator: string): string {
  const oriented = (text: string): string => (operator.startsWith("%") ? [...text].reverse().join("") : text);
  const star = operator.length === 2 ? ".*" : ".*?";
  const source = oriented(pattern).replace(/\[[^\]]+\]|\\?[^\p{L}\p{N}]/gsu, (token) => {
    if (token === "*") return star;
    if (token === "?") return ".";
    return token.length > 2 && token.startsWith("[")
      ? token
      : `\\x{${[...token].at(-1)?.codePointAt(0)?.toString(16)}}`;
  });
  // An empty match does not count, so a lone star takes at least one character.
  const matcher = goRegex(`(?s)^${/^\*+$/.test(pattern) ? `.${star}` : source}`)?.matcher(oriented(value));
  return matcher?.find() ? oriented(oriented(value).slice(matcher.end())) : value;
}
