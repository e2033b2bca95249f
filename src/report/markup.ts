import { count } from "../util/index.js";
import { withoutLogCommands } from "./escape.js";

const LONGEST_LINE = 1_500;

/**
 * A sentence in which nothing is markup. A forge makes links, mentions and emoji even of escaped text, but never inside
 * code, so each word that could be taken for any of these is set as code: which also suits the names that they are.
 */
export function prose(sentence: string): string {
  return clipped(sentence).replace(/`([^`]+)`(?=[,.:;)]*(?: |$))[^ ]*|[^ ]+/g, (word, quoted: string | undefined) => {
    if (quoted) return code(quoted) + word.slice(quoted.length + 2);
    const [, open = "", core = "", close = ""] = /^(\(?)(.*?)((?:'s)?[,.:;)]{0,3})$/.exec(word) ?? [];
    return /^([\p{L}\p{N}][\p{L}\p{N}'-]*)?$/u.test(core) ? word : `${open}${code(core)}${close}`;
  });
}

export function code(text: string): string {
  const shown = clipped(text);
  const fence = "`".repeat(longestBackticks(shown) + 1);
  return fence.length > 1 ? `${fence} ${shown} ${fence}` : `${fence}${shown}${fence}`;
}

export function codeBlock(lines: readonly string[], room: number, language = "text"): string[] {
  const shown = fitting(lines.map(clipped), room);
  const fence = "`".repeat(Math.max(3, longestBackticks(shown.join("\n")) + 1));
  const rest = shown.length < lines.length ? [`… and ${count(lines.length - shown.length, "more line")}`] : [];
  return [`${fence}${language}`, ...shown, ...rest, fence];
}

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}

function clipped(text: string): string {
  const short = withoutLogCommands(text).replace(/`{9,}/g, "````````…");
  return short.length > LONGEST_LINE ? `${short.slice(0, LONGEST_LINE)}…` : short;
}

export function folded(summary: string, lines: readonly string[]): string[] {
  return [`<details><summary>${summary}</summary>`, "", ...lines, "", "</details>"];
}

/** As many from the start as fit, counted in bytes, which is never less than any forge counts. */
export function fitting(texts: readonly string[], room: number): string[] {
  let used = 0;
  return texts.filter((text) => {
    used += Buffer.byteLength(text) + 2;
    return used <= room;
  });
}

/** Code for a `summary`, in which HTML counts and markdown does not. */
export function htmlCode(text: string): string {
  return `<code>${clipped(text).replace(/[^\p{L}\p{N} ,./-]/gu, (sign) => `&#${sign.codePointAt(0)};`)}</code>`;
}

/** Code for a table, where a bar ends the cell even inside code. */
export function cellCode(text: string): string {
  return code(text.replaceAll("|", "¦"));
}

export function bytesIn(blocks: readonly (readonly string[])[]): number {
  return Buffer.byteLength(blocks.map((block) => `${block.join("\n")}\n\n`).join(""));
}
