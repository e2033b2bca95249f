import { Dict, ExecError, type GoValue, type TemplateFunction, UnknownValue } from "../data.js";
import type { Budget } from "../limits.js";
import { BUILT_IN } from "./built-in.js";
import { DEFAULTS } from "./defaults.js";
import { DICTS } from "./dicts.js";
import { ENCODINGS } from "./encodings.js";
import { LISTS } from "./lists.js";
import { NUMBERS } from "./numbers.js";
import { PATTERNS } from "./patterns.js";
import { STRINGS } from "./strings.js";

const LIBRARIES = [BUILT_IN, STRINGS, DEFAULTS, LISTS, DICTS, ENCODINGS, NUMBERS, PATTERNS];

/** These may have a known result although an argument is not known. */
const TOLERANT = new Set(["list", "tuple", "dict", "append", "prepend", "default", "coalesce", "ternary", "dig"]);

/** These change their first argument. */
const MUTATORS = new Set(["set", "unset", "merge", "mergeOverwrite"]);

/** These take more arguments than they declare, as does any function that declares none. */
const VARIADIC = new Set([
  ...["eq", "index", "printf", "default", "without", "slice", "pluck", "pick", "omit", "merge", "mergeOverwrite"],
  ...["dig", "mul", "max", "min"],
]);

/** A `must` function returns the error at which its plain form panics: either stops the template. */
function plainName(name: string): string {
  return name.replace(/^must([A-Z])/, (_, initial: string) => initial.toLowerCase());
}

export function standardFunction(name: string): TemplateFunction | undefined {
  for (const candidate of [name, plainName(name)]) {
    const library = LIBRARIES.find((functions) => Object.hasOwn(functions, candidate));
    if (library) return library[candidate];
  }
  return undefined;
}

/** The result of `work`, or the `UnknownValue` that it ran into. */
export function attempt<T>(work: () => T): T | UnknownValue {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof UnknownValue) return thrown;
    throw thrown;
  }
}

export function callFunction(
  name: string,
  found: TemplateFunction | undefined,
  args: readonly GoValue[],
  budget: Budget,
  doubt: UnknownValue | undefined,
): GoValue {
  const result = resultOf(name, found, args, budget);
  if (typeof result === "string") {
    budget.allowText(result.length);
    budget.spendText(result.length);
  }
  const [target] = args;
  if (target instanceof Dict && MUTATORS.has(plainName(name)))
    target.unknown ??= result instanceof UnknownValue ? result : doubt;
  return result;
}

function resultOf(
  name: string,
  found: TemplateFunction | undefined,
  args: readonly GoValue[],
  budget: Budget,
): GoValue {
  const error = args.find((argument) => argument instanceof ExecError);
  if (error) return error;
  if (!found) return new UnknownValue(name);
  const isTooMany = args.length > found.length && found.length > 0 && !VARIADIC.has(plainName(name));
  if (args.length < found.length || isTooMany) return new ExecError(`wrong number of args for ${name}`);
  // Each argument takes a place on the stack.
  if (args.length > 10_000) return new UnknownValue(name);
  const needed = name === "set" ? args.slice(0, 2) : TOLERANT.has(name) ? [] : args;
  return needed.find((argument) => argument instanceof UnknownValue) ?? attempt(() => found.call(budget, ...args));
}
