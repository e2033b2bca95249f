import type { UnknownValue } from "./data.js";

/** A stretch of output, with the line of the template that gave it. */
export interface Segment {
  readonly text: string;
  readonly line: number;
  /** Copied from the template, so that its later lines follow on from `line`. */
  readonly literal?: boolean;
  /** What could not be evaluated here, in place of any text. */
  readonly gap?: UnknownValue;
  /** The gap is a condition, a loop or a variable, and stands for no text of its own. */
  readonly silent?: boolean;
  /** The gap is the whole template, which does not parse. */
  readonly malformed?: boolean;
  /** It lies in a branch that Go may or may not take. */
  readonly doubt?: UnknownValue;
}

/** The whole text, or the first gap. */
export function joined(segments: readonly Segment[]): string | UnknownValue {
  return segments.find((segment) => segment.gap)?.gap ?? segments.map((segment) => segment.text).join("");
}
