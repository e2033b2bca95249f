import { isMapping, type Mapping, type Value, valueAt } from "../../util/index.js";

/** Merges mappings deeply. For anything else under one key, `pick` chooses; undefined removes the key. */
export function mergeMappings(
  base: Mapping,
  other: Mapping,
  pick: (base: Value | undefined, other: Value | undefined) => Value | undefined,
): Mapping {
  const merged: Record<string, Value | undefined> = { ...base, ...other };
  for (const key of Object.keys(other)) {
    const old = valueAt(base, key);
    const value = other[key];
    const next = isMapping(old) && isMapping(value) ? mergeMappings(old, value, pick) : pick(old, value);
    if (next === undefined) delete merged[key];
    else merged[key] = next;
  }
  return merged;
}

/** A JSON merge patch: null removes, and lists are replaced. */
export function mergePatch(base: Mapping, patch: Mapping): Mapping {
  return mergeMappings(base, patch, (_, value) => value ?? undefined);
}
