// Controls, line separators, and the invisible characters that reorder or hide text. Joiners stay: scripts need them.
const INVISIBLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu;
const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Text from the repository as one line that shows all its characters and commands no terminal. */
export function printable(text: string): string {
  return text.replace(INVISIBLE, (character) => NAMED[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** As `printable`, for text that is meant to have several lines. */
export function printableLines(text: string): string[] {
  return text.split("\n").map(printable);
}

/** CI runners obey `##[command]` anywhere in a log. */
export function withoutLogCommands(text: string): string {
  return text.replace(/##(vso)?\[/g, "##$1\\[");
}

/** Lines as output for a terminal or a CI log, where GitHub also obeys a line that starts with `::`. */
export function logText(lines: readonly string[]): string {
  return lines.map((line) => `${withoutLogCommands(line).replace(/^(\s*)::/, "$1\\::")}\n`).join("");
}

/** JSON that parses to the same value, and is as safe to print as `logText`. */
export function jsonText(value: unknown): string {
  const escaped = (text: string): string =>
    text.replace(/[^\n]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const json = JSON.stringify(value, undefined, 2).replace(/[^\n -~]+/g, (rest) => rest.replace(INVISIBLE, escaped));
  return `${json.replace(/(##(?:vso)?)\[/g, `$1${escaped("[")}`)}\n`;
}
