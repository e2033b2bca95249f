import * as z from "zod/mini";
import { isMapping, type Mapping, type Value } from "../model/index.js";

// Schemas under which a field that is absent or of the wrong type reads as its Go zero value, so that one odd field never
// hides an owner. Each is one transform: `z.catch` builds an issue for every such field only to drop it.

type Field<T> = z.ZodMiniType<T>;

export function field<T>(read: (value: unknown) => T): Field<T> {
  return z.transform(read);
}

export const flag = field((value) => value === true);
export const mapping = field((value): Mapping => (isMapping(value) ? value : {}));
export const values = field((value): readonly Value[] => (Array.isArray(value) ? value : []));

/** Its items keep their indexes. */
export function list<T>(item: Field<T>): Field<T[]> {
  return field((value) => (Array.isArray(value) ? value.map((entry) => item.parse(entry)) : []));
}

export function optional<T>(inner: Field<T>): Field<T | undefined> {
  return field((value) => (isMapping(value) ? inner.parse(value) : undefined));
}

export function struct<Shape extends z.core.$ZodLooseShape>(shape: Shape): Field<z.output<z.ZodMiniObject<Shape>>> {
  let object: z.ZodMiniObject<Shape> | undefined;
  let zero: z.output<z.ZodMiniObject<Shape>> | undefined;
  return field((value) => {
    // Most runs meet only one controller's objects.
    object ??= z.object(shape) as z.ZodMiniObject<Shape>;
    if (isMapping(value)) return object.parse(value);
    zero ??= object.parse({});
    return zero;
  });
}
