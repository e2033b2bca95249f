import type { Opaque } from "./data.js";

/** A stretch of output, with the line of the template that gave it. */
export interface Piece {
  readonly text: string;
  readonly line: number;
  /** Copied from the template, so that its later lines follow on from `line`. */
  readonly literal?: boolean;
  /** What could not be evaluated here, in place of any text. */
  readonly gap?: Opaque;
  /** The gap is a condition, a loop or a variable, and stands for no text of its own. */
  readonly silent?: boolean;
  /** The gap is the whole template, which does not parse. */
  readonly malformed?: boolean;
  /** It lies in a branch that Go may or may not take. */
  readonly doubt?: Opaque;
}

/** The whole text, or the first gap. */
export function joined(pieces: readonly Piece[]): string | Opaque {
  return pieces.find((piece) => piece.gap)?.gap ?? pieces.map((piece) => piece.text).join("");
}
