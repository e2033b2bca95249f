import { isPlainString } from "../yaml/schema.js";

export interface ScalarPosition {
  /** Where the scalar starts on its line. */
  readonly column: number;
  /** The margin of its further lines. */
  readonly indent: number;
  readonly isKey: boolean;
  readonly isPretty: boolean;
}

/** Go folds a line at the first space past this column. */
const WIDTH = 80;

const WORD = /^[A-Za-z/_][\w./-]*$/;
const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const INDICATOR = /^(?:---|\.\.\.|[#,[\]{}&*!|>'"%@` ]|[?-](?: |$))|:(?: |$)| #| $/;
const SEXAGESIMAL = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const ESCAPES: Readonly<Record<string, string>> = {
  "\0": "0",
  "\x07": "a",
  "\b": "b",
  "\t": "t",
  "\n": "n",
  "\v": "v",
  "\f": "f",
  "\r": "r",
  "\x1b": "e",
  '"': '"',
  "\\": "\\",
  "\x85": "N",
};

/** A string in the style that Go's YAML writer picks for it. */
export function scalarText(text: string, position: ScalarPosition): string {
  const isString = isPlainString(text);
  if (isString && WORD.test(text)) return text;
  if (text.includes("\n")) {
    const printed = position.isPretty ? text.replaceAll("\t", "") : text;
    if (!UNPRINTABLE.test(printed) && !/ \n| $/.test(text)) return literal(text, position.indent);
  } else if (isString && !SEXAGESIMAL.test(text) && !UNPRINTABLE.test(text)) {
    return folded(INDICATOR.test(text) ? `'${text.replaceAll("'", "''")}'` : text, position);
  }
  return folded(
    `"${text.replaceAll(/[^\x20\x21\x23-\x5b\x5d-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu, escaped)}"`,
    position,
  );
}

function escaped(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  // JSON has already replaced a byte that is not UTF-8.
  if (code >= 0xd800 && code <= 0xdfff) return "\ufffd";
  const [letter, width] = code <= 0xff ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
  return `\\${ESCAPES[character] ?? letter + code.toString(16).toUpperCase().padStart(width, "0")}`;
}

function literal(text: string, indent: number): string {
  const chomping = !text.endsWith("\n") ? "-" : text === "\n" || text.endsWith("\n\n") ? "+" : "";
  const margin = " ".repeat(indent);
  const lines = text.replace(/\n$/, "").split("\n");
  return `|${/^[ \n]/.test(text) ? "2" : ""}${chomping}\n${lines.map((line) => line && margin + line).join("\n")}`;
}

/** Breaks a written scalar at single spaces. In double quotes it also breaks at the first of several. */
function folded(written: string, { column, indent, isKey, isPretty }: ScalarPosition): string {
  if (isKey || isPretty || column + written.length <= WIDTH) return written;
  const quote = /^["']/.exec(written)?.[0] ?? "";
  let result = "";
  let start = 0;
  let offset = column;
  for (const { index, 0: spaces } of written.matchAll(/ +/g)) {
    const isAtEdge = quote !== "" && (index === 1 || index === written.length - 2);
    if (offset + index - start <= WIDTH || isAtEdge || (spaces.length > 1 && quote !== '"')) continue;
    const guard = spaces.length > 1 ? "\\" : "";
    result += `${written.slice(start, index)}\n${" ".repeat(indent)}${guard}`;
    [start, offset] = [index + 1, indent + guard.length];
  }
  return result + written.slice(start);
}
