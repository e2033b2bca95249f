/**
 * A stand-in takes the place of a value that cannot be known, so that a template still gives YAML. Its taint follows it
 * into all that is made from it. A string carries the taint as a mark on each line that is affected: a noncharacter,
 * which Unicode keeps for such internal use. Any other value is wrapped in `StandIn`.
 */
import { Dict, type GoValue, isSlice, isTrue, Struct, UnknownValue } from "./data.js";

/** A set of the bits below. Zero is no taint. */
export type Taint = number;

export const RANDOM = 1;
export const LOOKUP = 2;
export const HIDDEN = 4;
/** Even whether the value is empty, or the line is there, is not known. */
export const DOUBT = 8;
/** Lines may be missing after the mark. The line that carries it is not affected. */
export const OMITTED = 16;

const FIRST_MARK = 0xfdd0;
const MARK = /[\ufdd0-\ufdef]/;
const MARKS = /[\ufdd0-\ufdef]/g;

export class StandIn extends UnknownValue {
  constructor(
    override readonly guess: GoValue,
    readonly taint: Taint,
  ) {
    super("a value that cannot be seen");
  }
}

export function mark(taint: Taint): string {
  return String.fromCharCode(FIRST_MARK + taint);
}

export function isMarked(text: string): boolean {
  return MARK.test(text);
}

export function unmarked(text: string): string {
  return isMarked(text) ? text.replace(MARKS, "") : text;
}

/** The taint of a value itself, and not of what it holds. Marks with any bit of `except` do not count. */
export function taintOf(value: GoValue, except: Taint = 0): Taint {
  if (value instanceof StandIn) return value.taint;
  if (typeof value !== "string" || !isMarked(value)) return 0;
  const taints = (value.match(MARKS) ?? []).map((found) => found.charCodeAt(0) - FIRST_MARK);
  return taints.reduce((all, taint) => (taint & except ? all : all | taint), 0);
}

export function guessOf(value: GoValue): GoValue {
  return value instanceof StandIn ? value.guess : typeof value === "string" ? unmarked(value) : value;
}

export function isGuessedTrue(value: GoValue): boolean {
  return isTrue(guessOf(value));
}

/** The value's taint if its truth is not known, and otherwise zero. */
export function doubtOf(value: GoValue): Taint {
  const taint = taintOf(value);
  if (!(taint & DOUBT)) return 0;
  const isSure = (line: string): boolean => unmarked(line).trim() !== "" && !(taintOf(line, OMITTED) & DOUBT);
  return typeof value === "string" && value.split("\n").some(isSure) ? 0 : taint & ~OMITTED;
}

/** The lines of a text that no taint affects, trimmed. */
export function certainLines(text: string): string[] {
  return text.split("\n").flatMap((line) => (taintOf(line, OMITTED) ? [] : [unmarked(line).trim()]));
}

/** Marks each line that has content, except for those in `certain`. A blank text gets one mark. */
export function markLines(text: string, taint: Taint, certain?: ReadonlySet<string>): string {
  if (unmarked(text).trim() === "") return text + mark(taint | DOUBT);
  const marked = text.split("\n").map((line) => {
    const content = unmarked(line).trim();
    if (content === "" || certain?.has(content)) return line;
    return unmarked(line) + mark((taint | taintOf(line, OMITTED)) & ~OMITTED);
  });
  return marked.join("\n");
}

export function tainted(value: GoValue, taint: Taint): GoValue {
  if (taint === 0) return value;
  if (typeof value === "string") return markLines(value, taint);
  if (value instanceof StandIn) return new StandIn(value.guess, (value.taint | taint) & ~OMITTED);
  if (value instanceof UnknownValue) return value;
  const isFilled = (value instanceof Dict || isSlice(value)) && isTrue(value);
  return new StandIn(value, (isFilled ? taint : taint | DOUBT) & ~OMITTED);
}

/** A copy with guesses in place of all stand-ins, or the value itself if it holds none. `found` gets each taint. */
export function deepGuess(value: GoValue, found: (taint: Taint) => void): GoValue {
  const taint = taintOf(value);
  if (taint) found(taint);
  const guess = taint ? guessOf(value) : value;
  if (isSlice(guess)) {
    const items = guess.map((item) => deepGuess(item, found));
    return items.some((item, index) => item !== guess[index]) ? items : guess;
  }
  if (!(guess instanceof Dict) || guess instanceof Struct) return guess;
  let copy: Dict | undefined;
  for (const [key, item] of guess) {
    const plain = deepGuess(item, found);
    if (plain === item) continue;
    copy ??= new Dict(guess);
    copy.set(key, plain);
  }
  return copy ?? guess;
}

/** A map's stand-in as a map of stand-ins. Any other value is returned as it is. */
export function taintedEntries(value: GoValue): GoValue {
  if (!(value instanceof StandIn) || !(value.guess instanceof Dict)) return value;
  return new Dict([...value.guess].map(([key, item]) => [key, tainted(item, value.taint)]));
}
