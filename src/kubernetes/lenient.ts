import { isMapping, type Mapping, type Value } from "../util/index.js";

// Readers under which a field that is absent or of the wrong type reads as its Go zero value, so that one odd field never
// hides an owner. Nothing is ever refused, so a validator would only slow them.

export type FieldReader<T> = (value: Value | undefined) => T;
export type Shape = Readonly<Record<string, FieldReader<unknown>>>;
export type ReadStruct<S extends Shape> = { [K in keyof S]: ReturnType<S[K]> };

export const flag: FieldReader<boolean> = (value) => value === true;
export const mapping: FieldReader<Mapping> = (value) => (isMapping(value) ? value : {});
export const values: FieldReader<readonly Value[]> = (value) => (Array.isArray(value) ? value : []);

/** Its items keep their indexes. */
export function list<T>(item: FieldReader<T>): FieldReader<T[]> {
  return (value) => values(value).map(item);
}

export function optional<T>(inner: FieldReader<T>): FieldReader<T | undefined> {
  return (value) => (isMapping(value) ? inner(value) : undefined);
}

export function struct<S extends Shape>(shape: S): FieldReader<ReadStruct<S>> {
  const zero = Object.fromEntries(Object.entries(shape).map(([key, read]) => [key, read(undefined)]));
  return (value) => {
    if (!isMapping(value)) return zero as ReadStruct<S>;
    const result = { ...zero };
    for (const key in shape) if (value[key] !== undefined) result[key] = shape[key]?.(value[key]);
    return result as ReadStruct<S>;
  };
}
