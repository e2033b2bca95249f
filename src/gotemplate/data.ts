import { compareText } from "../util/index.js";
import type { Budget } from "./limits.js";

/** A value that cannot be had offline. It flows through a template, and whatever depends on it is unknown too. */
export class UnknownValue {
  /** A stand-in has a value to go on with. */
  readonly guess?: GoValue;

  /** `reference` names what is hidden, such as `env`, and never holds a value. */
  constructor(readonly reference: string) {}
}

/** What Go would stop at. The message quotes no value. */
export class ExecError extends UnknownValue {}

/** Go's `map[string]string`, whose zero value is the empty string. */
export class StringMap {
  constructor(readonly entries: Readonly<Record<string, string>>) {}
}

/** What a caller gives a template: any `Value`, with `UnknownValue` where a part is not known. */
export type Data = undefined | null | boolean | number | string | UnknownValue | StringMap | readonly Data[] | DataMap;

export interface DataMap {
  readonly [key: string]: Data;
}

/** How Go decoded the data's whole numbers: through JSON they are floats, straight from YAML they are integers. */
export type Numbers = "float" | "integer";

/** A template's own copy of a map, which `set` and `merge` change in place. */
export class Dict extends Map<string, GoValue> {
  /** What `index` gives for a missing key. */
  zero: GoValue = null;
  /** Set once it has been changed in a way that is not known. */
  unknown?: UnknownValue;
  methods?: Library;
  /** No function of templates can change it. */
  isReadOnly?: boolean;

  sorted(): [string, GoValue][] {
    if (this.unknown) throw this.unknown;
    return [...this].sort(([a], [b]) => compareText(a, b));
  }
}

/** A Go struct of which only some fields are modelled. */
export class Struct extends Dict {
  /** What its `String` method gives, and so what is printed for it. */
  text?: string;

  static of(fields: Readonly<Record<string, GoValue>>, text?: string, methods?: Library): Struct {
    return Object.assign(new Struct(Object.entries(fields)), { text, methods });
  }
}

/** The list that Go has not allocated. It is empty, and is encoded as null. */
export const NIL_SLICE: readonly GoValue[] = [];

/** A list has methods if it was given a `methods` property. */
export function methodOf(receiver: GoValue, name: string): TemplateFunction | undefined {
  const methods = (receiver as { methods?: Library } | null | undefined)?.methods;
  return methods && Object.hasOwn(methods, name) ? methods[name] : undefined;
}

/** A value inside a template. Integers are `bigint`, floats are `number`; `undefined` is Go's "no value". */
export type GoValue = undefined | null | boolean | bigint | number | string | UnknownValue | Dict | readonly GoValue[];

export function isSlice(value: unknown): value is readonly GoValue[] {
  return Array.isArray(value);
}

export function isNil(value: GoValue): value is null | undefined {
  return value === null || value === undefined;
}

export function toGoValue(data: Data, numbers: Numbers): GoValue {
  if (typeof data === "number") return numbers === "integer" && Number.isSafeInteger(data) ? BigInt(data) : data;
  if (typeof data !== "object" || data === null || data instanceof UnknownValue) return data;
  if (Array.isArray(data)) return data.map((item) => toGoValue(item, numbers));
  const dict = new Dict();
  if (data instanceof StringMap) dict.zero = "";
  const entries = data instanceof StringMap ? data.entries : (data as DataMap);
  for (const key of Object.keys(entries)) {
    const value = entries[key];
    if (value !== undefined) dict.set(key, typeof value === "string" ? value : toGoValue(value, numbers));
  }
  return dict;
}

/** `hidden` decides what becomes of a part that is not known. */
export function toData(operand: GoValue, hidden: (part: UnknownValue) => Data): Data {
  const value = orUnknown(operand);
  if (value instanceof UnknownValue) return hidden(value);
  if (value instanceof Dict)
    return Object.fromEntries(value.sorted().map(([key, item]) => [key, toData(item, hidden)]));
  if (isSlice(value)) return value.map((item) => toData(item, hidden));
  return typeof value === "bigint" ? Number(value) : (value ?? null);
}

export function orUnknown(value: GoValue): GoValue {
  return value instanceof Dict && value.unknown ? value.unknown : value;
}

/** The value, if it is known. If not, it is thrown, and becomes the result of the function that asked. */
export function known(operand: GoValue): Exclude<GoValue, UnknownValue> {
  const value = orUnknown(operand);
  if (value instanceof UnknownValue) throw value;
  return value;
}

export function isTrue(operand: GoValue): boolean {
  const value = known(operand);
  if (value instanceof Dict) return value.size > 0 || (value instanceof Struct && !!value.text);
  return isSlice(value) ? value.length > 0 : Boolean(value);
}

/** The name of its `reflect.Kind`. */
export function kindName(operand: GoValue): string {
  const value = known(operand);
  if (isNil(value)) return "invalid";
  if (value instanceof Dict) return value instanceof Struct ? "struct" : "map";
  if (isSlice(value)) return "slice";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "bool";
  return typeof value === "bigint" ? "int" : "float64";
}

/** A struct stands for several of Go's types, such as bytes, of which some pass for a list. */
export function wrongType(value: GoValue, expected: string): UnknownValue {
  if (value instanceof Struct && expected === "list") return new UnknownValue("a list of bytes");
  return new ExecError(`wrong type for value: expected ${expected}, got ${kindName(value)}`);
}

export function asString(value: GoValue): string {
  if (typeof value === "string") return value;
  throw wrongType(value, "string");
}

export function asInt(value: GoValue): number {
  if (typeof value === "bigint") return Number(value);
  throw wrongType(value, "int");
}

export function asBool(value: GoValue): boolean {
  if (typeof value === "boolean") return value;
  throw wrongType(value, "bool");
}

export function asSlice(value: GoValue): readonly GoValue[] {
  if (isSlice(value)) return value;
  throw wrongType(value, "list");
}

/** Nil passes for an empty map, as in Go. */
export function asDict(operand: GoValue): Dict {
  const value = known(operand);
  if (value instanceof Dict) return value;
  if (value === undefined) return new Dict();
  throw wrongType(value, "map");
}

/** Charges for a value with its shared parts expanded, so that whatever then walks it is bounded too. */
export function chargeBudget(value: GoValue, budget: Budget): void {
  budget.spend(1);
  if (typeof value === "string") budget.spendText(value.length);
  else if (value instanceof UnknownValue) chargeBudget(value.guess, budget);
  else if (typeof value === "object" && value !== null) {
    budget.descend();
    if (isSlice(value)) for (const item of value) chargeBudget(item, budget);
    else {
      for (const [key, item] of value) {
        budget.spendText(key.length);
        chargeBudget(item, budget);
      }
    }
    budget.depth--;
  }
}

/** A function as templates call it. Its declared parameters are the arguments that it needs. */
export type TemplateFunction = (this: Budget, ...args: GoValue[]) => GoValue;

export type Library = Readonly<Record<string, TemplateFunction>>;
