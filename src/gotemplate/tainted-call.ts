import { chargeBudget, Dict, ExecError, type GoValue, UnknownValue } from "./data.js";
import { callFunction, type GoFunction } from "./functions/index.js";
import type { Budget } from "./limits.js";
import {
  certainLines,
  DOUBT,
  deepGuess,
  doubtOf,
  guessOf,
  isGuessedTrue,
  markLines,
  StandIn,
  type Taint,
  tainted,
  taintedEntries,
  taintOf,
} from "./taint.js";

const always = (): boolean => true;
const second = (index: number): boolean => index === 1;

/** The arguments that a function stores, hands on, or follows the taint of by itself. */
const PASSED: Readonly<Record<string, (index: number) => boolean>> = {
  list: always,
  tuple: always,
  dict: (index) => index % 2 === 1,
  set: (index) => index === 2,
  append: second,
  push: second,
  prepend: second,
  ternary: (index) => index < 2,
  include: second,
  tpl: second,
  deepCopy: always,
  toYaml: always,
  toYamlPretty: always,
};

/** These follow the marks in a text by themselves. */
const TAKES_MARKS = new Set(["tpl", "fromYaml", "fromYamlArray"]);
/** These ask only whether their arguments are empty, or of which kind. */
const TESTS = new Set(["not", "empty", "all", "any"]);
const REFLECTS = new Set(["kindIs", "kindOf", "typeIs", "typeOf", "typeIsLike"]);

/** Calls a function on the guesses of its arguments, and taints what rests on them. */
export function callWithTaint(callee: GoFunction, args: readonly GoValue[], budget: Budget): GoValue {
  const { name } = callee;
  const error = args.find((argument) => argument instanceof ExecError);
  if (error) return error;
  if (callee.isShallow && !args.some((argument) => taintOf(argument))) {
    const result = callFunction(callee, args, budget);
    // `index` and `dig` may meet a stand-in on their way.
    if (!(result instanceof StandIn) || (name !== "index" && name !== "dig")) return result;
  }
  if (name === "default" && args.length === 2) return firstTrue(args.toReversed(), args[0]);
  if (name === "coalesce") return firstTrue(args, undefined);
  if (name === "required" && args.length === 2 && taintOf(args[1])) return args[1];
  if (name === "merge" || name === "mergeOverwrite") return mergeWithTaint(callee, args, budget);
  if ((name === "index" || name === "dig") && args.length > 2) return stepwise(callee, args, budget);

  const passes = Object.hasOwn(PASSED, name) ? PASSED[name] : undefined;
  const isTest = TESTS.has(name) || ((name === "eq" || name === "ne") && args.length === 2 && args.includes(""));
  let taint: Taint = 0;
  const guesses = args.map((argument, index) => {
    if (passes?.(index) || (typeof argument === "string" && TAKES_MARKS.has(name))) return argument;
    if (callee.isShallow) {
      if (!REFLECTS.has(name)) taint |= isTest ? doubtOf(argument) : taintOf(argument);
      else if (argument instanceof StandIn) taint |= doubtOf(argument);
      return guessOf(argument);
    }
    chargeBudget(argument, budget);
    return deepGuess(argument, (found) => {
      taint |= found;
    });
  });
  if (name === "set" && guesses.length === 3) guesses[2] = tainted(guesses[2], taintOf(args[1]));
  const result = callFunction(passes ? { ...callee, neededArguments: 0 } : callee, guesses, budget);
  if (taint === 0) return result;
  // The real value may well be one that the function takes.
  if (result instanceof UnknownValue && !(result instanceof StandIn)) return tainted(undefined, taint);
  if (callee.mutates) return args[0];
  if (typeof result !== "string" || callee.isShallow) return tainted(result, taint);
  // A line that went through unchanged, as in `trim` or `indent`, is as certain as it was.
  const texts = args.filter((argument) => typeof argument === "string").filter((text) => text.includes("\n"));
  return markLines(result, taint, new Set(texts.flatMap(certainLines)));
}

function firstTrue(values: readonly GoValue[], otherwise: GoValue): GoValue {
  let doubt: Taint = 0;
  for (const value of values) {
    if (isGuessedTrue(value)) return tainted(value, doubt);
    doubt |= doubtOf(value);
  }
  return tainted(otherwise, doubt);
}

function mergeWithTaint(callee: GoFunction, [target, ...sources]: readonly GoValue[], budget: Budget): GoValue {
  const isMap = (value: GoValue): boolean => value instanceof Dict || !taintOf(value);
  const result = callFunction(
    callee,
    [isMap(guessOf(target)) ? guessOf(target) : undefined, ...sources.map(taintedEntries).filter(isMap)],
    budget,
  );
  return taintOf(target) && result instanceof ExecError
    ? tainted(undefined, taintOf(target))
    : tainted(result, taintOf(target));
}

/** Follows the keys of `index` or `dig` one at a time. */
function stepwise(callee: GoFunction, args: readonly GoValue[], budget: Budget): GoValue {
  if (callee.name === "index") return args.reduce((value, key) => callWithTaint(callee, [value, key], budget));
  let current = args.at(-1);
  for (const key of args.slice(0, -2)) {
    const [dict, name, taint] = [guessOf(current), String(guessOf(key)), taintOf(current) | taintOf(key)];
    if (!(dict instanceof Dict) || !dict.has(name)) return tainted(args.at(-2), taint && taint | DOUBT);
    current = tainted(dict.get(name), taint);
  }
  return current;
}
