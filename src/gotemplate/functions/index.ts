import { chargeBudget, ExecError, type GoValue, type Library, type TemplateFunction, UnknownValue } from "../data.js";
import type { Budget } from "../limits.js";
import { BUILT_IN } from "./built-in.js";
import { DEFAULTS } from "./defaults.js";
import { DICTS } from "./dicts.js";
import { ENCODINGS } from "./encodings.js";
import { LISTS } from "./lists.js";
import { NUMBERS } from "./numbers.js";
import { PATTERNS } from "./patterns.js";
import { STRINGS } from "./strings.js";
import { VERSIONS } from "./versions.js";
import { WORDS } from "./words.js";

/** A function, with what a call needs to know of it. */
export interface GoFunction {
  /** The name without `must`: that form returns the error at which the plain one panics, and either stops Go. */
  readonly name: string;
  readonly run: TemplateFunction;
  readonly leastArguments: number;
  readonly mostArguments: number;
  /** How many of the first arguments must be known for the result to be. */
  readonly neededArguments: number;
  /** It does not look inside the collections that a collection holds, or charges for that itself. */
  readonly isShallow: boolean;
  /** It changes its first argument. */
  readonly mutates: boolean;
}

const names = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const TOLERANT = names("list tuple dict append prepend default coalesce ternary dig");
const MUTATORS = names("set unset merge mergeOverwrite");
/** These take more arguments than they declare, as does any function that declares none. */
const VARIADIC = names(`eq index printf default without slice pluck pick omit merge mergeOverwrite dig mul max min
  biggest mulf subf divf maxf minf round`);
const SHALLOW = names(`not eq ne len index default empty coalesce all any ternary kindOf kindIs typeOf typeIs typeIsLike
  deepCopy dict get set unset hasKey pluck keys values pick omit merge mergeOverwrite dig list tuple first last rest
  initial append push prepend concat reverse slice chunk include tpl required`);

export function describeFunction(called: string, run: TemplateFunction, isOwn = false): GoFunction {
  const name = called.replace(/^must([A-Z])/, (_, initial: string) => initial.toLowerCase());
  return {
    name,
    run,
    leastArguments: run.length,
    mostArguments: run.length === 0 || VARIADIC.has(name) ? Number.POSITIVE_INFINITY : run.length,
    neededArguments: name === "set" ? 2 : TOLERANT.has(name) ? 0 : Number.POSITIVE_INFINITY,
    isShallow: SHALLOW.has(name) && !isOwn,
    mutates: MUTATORS.has(name),
  };
}

/** `own` names a tool's functions, which may walk their arguments whatever Sprig's of that name do. */
export function describeLibrary(library: Library, own: readonly string[] = []): Map<string, GoFunction> {
  return new Map(Object.entries(library).map(([name, run]) => [name, describeFunction(name, run, own.includes(name))]));
}

const WITH_MUST =
  names(`append chunk compact deepCopy first has initial last merge mergeOverwrite prepend push regexFind
  regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit rest reverse slice toJson toPrettyJson toRawJson toYaml
  uniq without`);

let standard: ReadonlyMap<string, GoFunction> | undefined;

/** Go's and Sprig's functions whose result depends on their arguments alone. */
export function standardFunctions(): ReadonlyMap<string, GoFunction> {
  if (standard) return standard;
  const libraries = [BUILT_IN, STRINGS, WORDS, DEFAULTS, LISTS, DICTS, ENCODINGS, NUMBERS, PATTERNS, VERSIONS];
  const plain = libraries.flatMap((library) => Object.entries(library));
  const must = plain
    .filter(([name]) => WITH_MUST.has(name))
    .map(([name, run]) => [name.replace(/^./, (initial) => `must${initial.toUpperCase()}`), run] as const);
  standard = describeLibrary(Object.fromEntries([...must, ...plain]));
  return standard;
}

/** A function that we do not have gives an unknown value. */
export function standardFunction(name: string): GoFunction {
  return (
    standardFunctions().get(name) ?? { ...describeFunction(name, () => new UnknownValue(name)), neededArguments: 0 }
  );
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

export function callFunction(callee: GoFunction, args: readonly GoValue[], budget: Budget): GoValue {
  let unknown: UnknownValue | undefined;
  for (let index = 0; index < args.length; index++) {
    const argument = args[index];
    if (argument instanceof UnknownValue) {
      if (argument instanceof ExecError) return argument;
      if (index < callee.neededArguments) unknown ??= argument;
    } else if (!callee.isShallow) chargeBudget(argument, budget);
    else if (typeof argument === "string") budget.spendText(argument.length);
    else if (Array.isArray(argument)) budget.spend(argument.length / 4);
  }
  if (args.length < callee.leastArguments || args.length > callee.mostArguments) {
    return new ExecError(`wrong number of args for ${callee.name}`);
  }
  // Each argument takes a place on the stack.
  if (args.length > 10_000) return new UnknownValue(callee.name);
  if (unknown) return unknown;
  let result: GoValue;
  // This is `attempt` without its closure, since a chart makes millions of calls.
  try {
    result = callee.run.apply(budget, args as GoValue[]);
  } catch (thrown) {
    if (thrown instanceof UnknownValue) return thrown;
    throw thrown;
  }
  if (typeof result === "string") {
    budget.allowText(result.length);
    budget.spendText(result.length);
  }
  return result;
}
