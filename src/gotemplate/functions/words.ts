import { bytesOf, stringOf } from "../bytes.js";
import { asInt, asString, type GoValue, type Library, UnknownValue } from "../data.js";
import type { Budget } from "../limits.js";

/** Sprig's functions on the words of a text. */
export const WORDS: Library = {
  hello: () => "Hello!",
  untitle: (text) => asString(text).replace(/(?<!\S)\S/gu, (letter) => letter.toLowerCase()),
  initials: (text) => (asString(text).match(/(?<!\S)\S/gu) ?? []).join(""),
  swapcase: (text) =>
    asString(text).replace(/\p{L}/gu, (letter) =>
      /\p{Ll}/u.test(letter) ? letter.toUpperCase() : letter.toLowerCase(),
    ),
  kebabcase: (text) => lowerWords(text, "-"),
  snakecase: (text) => lowerWords(text, "_"),
  camelcase: (text) => {
    const words = ascii(text, "camelcase");
    if (!/^[-_\s]*[^-_\s]{2}|^$/.test(words)) return new UnknownValue("camelcase");
    // Of the capitals that start a word, only the first stays one.
    const lowered = words.replace(/(?<![^-_\s])([A-Z])([A-Z]+)/g, (_, first, rest) => first + rest.toLowerCase());
    return lowered.replace(
      /(^[-_\s]*)([^-_\s])|[-_\s]([^-_\s])/g,
      (_, lead = "", first, next) => lead + (first ?? next).toUpperCase(),
    );
  },
  abbrev: (width, text) => {
    const bytes = bytesOf(asString(text));
    return asInt(width) < 4 || bytes.length <= asInt(width)
      ? text
      : `${stringOf(bytes.subarray(0, asInt(width) - 3))}...`;
  },
  abbrevboth: (left, right, given) => {
    const [text, width] = [ascii(given, "abbrevboth"), asInt(right)];
    if (width < (asInt(left) > 0 ? 7 : 4) || text.length <= width) return text;
    const start = Math.min(asInt(left), text.length - width + 3);
    if (start <= 4) return `${text.slice(0, width - 3)}...`;
    return start + width - 3 < text.length
      ? `...${text.slice(start, start + width - 6)}...`
      : `...${text.slice(start)}`;
  },
  wrap(width, text) {
    return wrap(ascii(text, "wrap"), asInt(width), "\n", false, this);
  },
  wrapWith(width, separator, text) {
    return wrap(ascii(text, "wrapWith"), asInt(width), asString(separator) || "\n", true, this);
  },
};

function ascii(text: GoValue, name: string): string {
  if (/\P{ASCII}/u.test(asString(text))) throw new UnknownValue(name);
  return asString(text);
}

/**
 * Words start at a capital, and a run of capitals ends before the last if small letters follow. A number joins the word
 * before it unless small letters follow, which then join the number.
 */
function lowerWords(text: GoValue, connector: string): string {
  const name = connector === "-" ? "kebabcase" : "snakecase";
  if (/[$+<=>^`|~]/.test(ascii(text, name))) throw new UnknownValue(name);
  return asString(text)
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "-")
    .replace(/(?<![A-Za-z\d])([A-Za-z]+)(?=\d+[a-z])/g, "$1-")
    .replace(/[-_\s]/g, connector)
    .toLowerCase();
}

function wrap(text: string, given: number, separator: string, breaksWords: boolean, budget: Budget): string {
  const width = Math.max(1, given);
  const lines: string[] = [];
  let at = 0;
  while (text.length - at > width) {
    if (text[at] === " ") {
      at++;
      continue;
    }
    const space = text.slice(at, at + width + 1).lastIndexOf(" ");
    const end = space >= 0 ? at + space : breaksWords ? at + width : text.indexOf(" ", at + width);
    if (end < 0) break;
    lines.push(text.slice(at, end));
    at = space < 0 && breaksWords ? end : end + 1;
  }
  budget.allowText(lines.length * separator.length);
  return [...lines, text.slice(at)].join(separator);
}
