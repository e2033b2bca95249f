import { mergeLayers, placeOfValue } from "../../helm/values.js";
import { type Place, type Unknown, type ValueLayer, within } from "../../model/index.js";
import { isList, isMapping, isSameValue, type KeyPath, type Value, valueAt } from "../../util/index.js";
import { renamingField, type UnknownPair } from "../unknowns.js";
import { isImageBump } from "./image-tags.js";

/** One thing that a change edits of all that an unknown is given. */
export interface InputEdit {
  /** As a message names it: `the version`, `values.replicas`, a file. */
  readonly name: string;
  readonly place: Place;
  readonly routine?: boolean;
  /** It edits a value that can be read. */
  readonly isValue?: boolean;
}

interface Difference {
  readonly path: KeyPath;
  readonly routine: boolean;
}

/** Deeper keys make a message long, and tell little more. */
const DEEPEST_NAMED = 3;

/** The edits to an unknown's version, parameters and values. */
export function editsTo(pair: UnknownPair): InputEdit[] {
  const { before, after } = pair;
  const parameters = parameterEdits(pair);
  const renamedBy = renamingField(pair);
  // A parameter that shows in the reference has the better place.
  const isBumped = before.reference !== after.reference && parameters.every(({ routine }) => routine);
  return [
    ...(isBumped ? [{ name: "the version", place: after.place }] : []),
    ...(renamedBy ? [{ name: `the ${renamedBy}`, place: after.naming?.[renamedBy]?.place ?? after.place }] : []),
    ...parameters,
    ...valueEdits(pair),
  ];
}

function parameterEdits({ before, after }: UnknownPair): InputEdit[] {
  return Object.keys({ ...after.parameters, ...before.parameters }).flatMap((field) => {
    const [old, next] = [before.parameters?.[field], after.parameters?.[field]];
    return differences(old?.value, next?.value, [field]).map(({ path, routine }) => ({
      name: `the ${field}`,
      place: next ? within(next.place, ...path.slice(1)) : after.place,
      routine,
    }));
  });
}

function valueEdits({ before, after }: UnknownPair): InputEdit[] {
  const [old, next] = [before.values ?? [], after.values ?? []];
  const isSecret = (path: KeyPath): boolean =>
    [...old, ...next].some(({ secret, values }) => secret && valueAt(values, ...path) !== undefined);
  const edits = differences(mergeLayers(old), mergeLayers(next), []).map(({ path, routine }) => ({
    name: isSecret(path) ? "secret values" : nameOfValue(path),
    place: nearestValue(after, path),
    routine,
    isValue: true,
  }));
  const unreadOf = (layers: readonly ValueLayer[]): string[] => layers.flatMap(({ unread }) => unread ?? []);
  if (isSameValue(unreadOf(old), unreadOf(next))) return edits;
  const layer = next.find(({ unread }) => unread !== undefined && !unreadOf(old).includes(unread));
  return [...edits, { name: "values that cannot be read", place: layer?.placeOf() ?? after.place }];
}

function nameOfValue(path: KeyPath): string {
  const list = path.findIndex((key) => typeof key === "number");
  return ["values", ...path.slice(0, list < 0 ? DEEPEST_NAMED : Math.min(list, DEEPEST_NAMED))].join(".");
}

/** Where a key is set or, if it is not, the nearest key above it. */
export function nearestValue({ values = [], place }: Unknown, path: KeyPath): Place {
  for (let depth = path.length; depth >= 0; depth--) {
    const found = placeOfValue(values, path.slice(0, depth));
    if (found) return found;
  }
  return place;
}

/** The innermost keys at which two values differ. */
function differences(before: Value | undefined, after: Value | undefined, path: KeyPath): Difference[] {
  if (isSameValue(before, after)) return [];
  const nests = (value: Value | undefined): boolean => value === undefined || isMapping(value) || isList(value);
  const keys = nests(before) && nests(after) ? new Set([after, before].flatMap(keysOf)) : [];
  const below = [...keys].flatMap((key) => differences(valueAt(before, key), valueAt(after, key), [...path, key]));
  return below.length > 0 ? below : [{ path, routine: isImageBump(path, before, after) }];
}

function keysOf(value: Value | undefined): KeyPath {
  return isList(value) ? [...value.keys()] : Object.keys(value ?? {});
}
