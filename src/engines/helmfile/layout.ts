import type { Segment, UnknownValue } from "../../gotemplate/index.js";
import { HIDDEN } from "./node.js";

/** A line of a template's output. */
export interface Line {
  text: string;
  /** The line of the file that its first word comes from. */
  source: number;
  /** Its first word lies in a branch that may not be taken. */
  doubted: boolean;
  /** Whole lines are hidden after it, by an action that is indented this far. */
  hides?: number;
}

export interface Gap {
  readonly gap: UnknownValue;
  readonly source: number;
  /** It hides part of a line, not whole ones. */
  readonly inline: boolean;
}

/** What follows such a key is all its releases, though it starts on the key's line. */
const LIST_KEY = /^(?:releases|helmfiles|bases):\s*$/;

/**
 * A template's output as lines that know their source. A gap within a line becomes `HIDDEN`, so that the YAML around
 * it can still be read. `first` is the line of the file at which the template starts.
 */
export function layOut(segments: readonly Segment[], template: string, first: number): { lines: Line[]; gaps: Gap[] } {
  const sourceLines = template.split("\n");
  let current: Line = { text: "", source: first, doubted: false };
  let isBlank = true;
  let lastWritten = 0;
  const lines = [current];
  const gaps: Gap[] = [];

  const write = (text: string, source: number, doubted: boolean): void => {
    if (text.trim() !== "") {
      if (isBlank) Object.assign(current, { source, doubted });
      // The key is certain, but which value it gets is not.
      current.doubted ||= doubted;
      [isBlank, lastWritten] = [false, source];
    }
    current.text += text;
  };

  for (const [index, { text, line, literal, gap, silent, doubt }] of segments.entries()) {
    const source = first + line - 1;
    if (gap) {
      const next = segments[index + 1];
      const standsAlone = source !== lastWritten && (!next || next.line > line || /^[ \t]*(?:\n|$)/.test(next.text));
      const inline = silent ? source === lastWritten : !standsAlone;
      gaps.push({ gap, source, inline: inline && !LIST_KEY.test(current.text) });
      if (inline && !silent) write(HIDDEN, source, doubt !== undefined);
      else if (!silent) current.hides = Math.min(current.hides ?? Infinity, indentOf(sourceLines[line - 1] ?? ""));
      continue;
    }
    for (const [offset, part] of text.split("\n").entries()) {
      const from = literal ? source + offset : source;
      if (offset > 0) {
        current = { text: "", source: from, doubted: false };
        isBlank = true;
        lines.push(current);
      }
      write(part, from, doubt !== undefined);
    }
  }
  return { lines, gaps };
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
