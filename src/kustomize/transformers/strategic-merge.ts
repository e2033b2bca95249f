import { type Manifest, within } from "../../model/index.js";
import { isList, isMapping, type KeyPath, type Mapping, type Value, valueAt } from "../../util/index.js";
import { fail } from "../failure.js";
import { describe } from "../resources/id.js";
import type { BuildResource } from "../resources/resource.js";
import { isQuoted, textAt } from "../resources/spelling.js";
import { mergeKeyedList } from "./keyed-list.js";
import type { MergeSchema } from "./merge-keys.js";

type MergeField = Value | undefined;

/** Where a merge has got to, in the target and in the patch. */
interface MergePosition {
  readonly shape: MergeSchema | undefined;
  readonly parent?: MergePosition;
  readonly targetKey?: string | number;
  readonly patchKey?: string | number;
}

function pathOf(position: MergePosition, side: "targetKey" | "patchKey"): KeyPath {
  return position.parent ? [...pathOf(position.parent, side), position[side] ?? -1] : [];
}

/** The target's manifest with a strategic-merge patch applied. Undefined if the patch deletes the object. */
export function strategicMerge(
  target: BuildResource,
  patch: BuildResource,
  shape: MergeSchema | undefined,
): Manifest | undefined {
  const refuse = (message: string, at: MergePosition): never =>
    fail(message, within(patch.resource.origin.place, ...pathOf(at, "patchKey")), {
      other: target.resource.origin.place,
    });

  const directiveOf = (given: MergeField, at: MergePosition): MergeField => {
    const directive = valueAt(given, "$patch");
    const isValid = directive === undefined || ["merge", "replace", "delete"].includes(String(directive));
    return isValid ? directive : refuse("$patch must be merge, replace or delete", at);
  };

  const merge = (old: MergeField, given: MergeField, at: MergePosition): MergeField => {
    if (given === null) return undefined;
    // A key with no value does not survive a merge, though one that says `null` does.
    if (given === undefined && old === null) return textAt(target, pathOf(at, "targetKey")) ? null : undefined;
    const present = old ?? undefined;
    if (present !== undefined && given !== undefined && sortOf(present) !== sortOf(given)) {
      const field = pathOf(at, "targetKey").join(".");
      refuse(`the patch has ${sortOf(given)} for ${field}, where ${describe(target.id)} has ${sortOf(present)}`, at);
    }
    const either = given ?? present;
    if (isMapping(either)) return mergeMappings(present as Mapping | undefined, given as Mapping | undefined, at);
    if (isList(either)) return at.shape?.keys ? mergeLists(present, given, at, at.shape.keys) : either;
    // A scalar takes the style of the one that it replaces, and a number in quotes is a string.
    const becomesText =
      typeof old === "string" && typeof either !== "string" && isQuoted(target, pathOf(at, "targetKey"));
    return becomesText ? textAt(patch, pathOf(at, "patchKey")) : either;
  };

  const mergeMappings = (old: Mapping | undefined, given: Mapping | undefined, at: MergePosition): MergeField => {
    const directive = directiveOf(given, at);
    if (directive === "delete") return undefined;
    const base = (directive === "replace" ? undefined : old) ?? {};
    let changes: Map<string, MergeField> | undefined;
    const visit = (key: string, before: MergeField): void => {
      const incoming = given && Object.hasOwn(given, key) ? given[key] : undefined;
      if (incoming === undefined && typeof before !== "object") return;
      const inner = at.shape?.field?.(key);
      const after = merge(before, incoming, { shape: inner, parent: at, targetKey: key, patchKey: key });
      if (after === before) return;
      changes ??= new Map(Object.entries(base));
      if (after === undefined) changes.delete(key);
      else changes.set(key, after);
    };
    for (const key of Object.keys(base)) visit(key, base[key]);
    for (const key of Object.keys(given ?? {}))
      if (key !== "$patch" && !Object.hasOwn(base, key)) visit(key, undefined);
    return changes ? Object.fromEntries(changes) : base;
  };

  const mergeLists = (old: MergeField, given: MergeField, at: MergePosition, keys: readonly string[]): MergeField => {
    const incoming = isList(given) ? given : [];
    const marker = incoming.find((element) => valueAt(element, "$patch") !== undefined);
    const directive = isMapping(marker) && Object.keys(marker).length === 1 ? directiveOf(marker, at) : undefined;
    if (directive === "delete") return undefined;
    const indices = [...incoming.keys()].filter((index) => directive === undefined || incoming[index] !== marker);
    // With no list to merge into, the patch's list is merged into itself.
    const isNew = !isList(old) || directive === "replace";
    const base = isNew ? indices.map((index) => incoming[index] ?? null) : old;
    const inner = { field: at.shape?.field };
    const mergeItems = (targetKey: number | undefined, patchKey: number | undefined): MergeField => {
      const [before, element] = [base[targetKey ?? -1], incoming[patchKey ?? -1]];
      if (isNew)
        return element === undefined ? before : merge(undefined, element, { shape: inner, parent: at, patchKey });
      // Kustomize puts the old item back over one that says `$patch: replace`.
      if (before !== undefined && valueAt(element, "$patch") === "replace") return before;
      return merge(before, element, { shape: inner, parent: at, targetKey, patchKey });
    };
    const merged = mergeKeyedList({ keys, old: base, given: incoming, indices, mergeItems });
    return merged.length === base.length && merged.every((element, index) => element === base[index]) ? base : merged;
  };

  const top: MergePosition = { shape };
  // At the top, kustomize discards the result of `$patch: replace`.
  if (directiveOf(patch.manifest, top) === "replace") return target.manifest;
  return mergeMappings(target.manifest, patch.manifest, top) as Manifest | undefined;
}

function sortOf(value: Value): string {
  return isList(value) ? "a list" : isMapping(value) ? "a mapping" : "a scalar";
}
