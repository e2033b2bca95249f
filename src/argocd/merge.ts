import { isMapping, type Mapping, type Value, valueAt } from "../model/index.js";

/** Merges mappings deeply. For anything else under one key, `pick` chooses; undefined removes the key. */
export function mergeMappings(
  base: Mapping,
  other: Mapping,
  pick: (base: Value | undefined, other: Value | undefined) => Value | undefined,
): Mapping {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(other)) {
    const old = valueAt(base, key);
    const next = isMapping(old) && isMapping(value) ? mergeMappings(old, value, pick) : pick(old, value);
    if (next === undefined) merged.delete(key);
    else merged.set(key, next);
  }
  return Object.fromEntries(merged);
}

/** A JSON merge patch: null removes, and lists are replaced. */
export function mergePatch(base: Mapping, patch: Mapping): Mapping {
  return mergeMappings(base, patch, (_, value) => value ?? undefined);
}
