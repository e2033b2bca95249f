import { type Place, type Placed, within } from "../../model/index.js";
import { isList, isMapping, nearMiss, type Value } from "../../util/index.js";
import { fail } from "../failure.js";

/**
 * Reads a value as Go reads JSON into a struct: names in any letter case, null for the zero value. Each part can keep
 * the place where it is written, which a schema library would lose.
 */
export type Decoder<T> = (value: Value | undefined, place: Place, leniency?: Leniency) => T;

/** Given where Go reads YAML loosely: it then takes any scalar for a string, and passes over unknown keys. */
export type Leniency = (unknownKey: { name: string; place: Place; suggestion?: string }) => void;

export const LENIENT: Leniency = () => {};

export type Decoded<D> = D extends Decoder<infer T> ? T : never;

function mistyped(place: Place, expected: string, remedy?: string): never {
  const key = place.path?.findLast((part) => typeof part === "string");
  const subject = key === undefined ? "the file" : typeof place.path?.at(-1) === "number" ? `an entry of ${key}` : key;
  return fail(`${subject} must be ${expected}`, place, { remedy });
}

export const text: Decoder<string> = (value, place, leniency) => {
  if (value === undefined || value === null) return "";
  if (typeof value === "object") return mistyped(place, "a string");
  return typeof value === "string" || leniency ? String(value) : mistyped(place, "a string", "Put it in quotes.");
};

export const flag: Decoder<boolean> = (value, place) => {
  const given = value ?? false;
  return typeof given === "boolean" ? given : mistyped(place, "true or false");
};

export const integer: Decoder<number> = (value, place) => {
  const given = value ?? 0;
  return typeof given === "number" && Number.isInteger(given) ? given : mistyped(place, "a whole number");
};

export const anything: Decoder<Value | undefined> = (value) => value;

const NONE: readonly never[] = [];

export function list<T>(item: Decoder<T>): Decoder<readonly T[]> {
  return (value, place, leniency) => {
    if (value === undefined || value === null) return NONE;
    if (!isList(value)) return mistyped(place, "a list");
    return value.map((entry, index) => item(entry, within(place, index), leniency));
  };
}

export type Pairs = Readonly<Record<string, string>>;

export const pairs: Decoder<Pairs> = (value, place, leniency) => {
  if (value === undefined || value === null) return {};
  if (!isMapping(value)) return mistyped(place, "a mapping");
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, text(item, within(place, key), leniency)]),
  );
};

export function optional<T>(inner: Decoder<T>): Decoder<T | undefined> {
  return (value, place, leniency) =>
    value === undefined || value === null ? undefined : inner(value, place, leniency);
}

export function placed<T>(inner: Decoder<T>): Decoder<Placed<T>> {
  return (value, place, leniency) => ({ value: inner(value, place, leniency), place });
}

const NOWHERE: Place = { file: "" };

type FieldDecoders = Readonly<Record<string, Decoder<unknown>>>;
type DecodedStruct<S extends FieldDecoders> = { readonly [K in keyof S]: Decoded<S[K]> } & { readonly place: Place };

export function struct<S extends FieldDecoders>(shape: S): Decoder<DecodedStruct<S>> {
  const fields = new Map(Object.entries(shape).map(([name, decode]) => [name.toLowerCase(), { name, decode }]));
  // An absent field that has no place of its own is the same every time.
  const zeros = [...fields.values()].map(({ name, decode }) => ({ name, decode, zero: decode(undefined, NOWHERE) }));
  const positioned = zeros.filter(({ zero }) => isMapping(zero));
  const blank = Object.fromEntries(zeros.map(({ name, zero }) => [name, isMapping(zero) ? undefined : zero]));
  return (value, place, leniency) => {
    const given = value ?? {};
    if (!isMapping(given)) return mistyped(place, "a mapping");
    // Adding this many fields one by one would make it a slow dictionary.
    const result: Record<string, unknown> = { place, ...blank };
    for (const key of Object.keys(given)) {
      const field = fields.get(key.toLowerCase());
      const at = within(place, key);
      if (field) {
        result[field.name] = field.decode(given[key], at, leniency);
        continue;
      }
      const suggestion = nearMiss(key, Object.keys(shape));
      if (leniency) leniency({ name: key, place: at, suggestion });
      else fail(`kustomize knows no field ${key} here`, at, { remedy: suggestion && `Did you mean ${suggestion}?` });
    }
    for (const { name, decode } of positioned) result[name] ??= decode(undefined, place);
    return result as DecodedStruct<S>;
  };
}
