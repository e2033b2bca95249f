import { isMapping, type Value, valueAt, withValue } from "../../util/index.js";

interface Lists {
  /** The fields that identify an item. With none, each item is its own key. */
  readonly keys: readonly string[];
  readonly old: readonly Value[];
  readonly given: readonly Value[];
  /** The positions in `given` that are items, and not a directive. */
  readonly indices: readonly number[];
  /** Merges the items at two positions, of which one may be absent. Undefined deletes. */
  readonly mergeItems: (old: number | undefined, given: number | undefined) => Value | undefined;
}

function keyText(item: Value | undefined, key: string | undefined): string {
  const value = key === undefined ? item : valueAt(item, key);
  return value === undefined || typeof value === "object" ? "" : String(value);
}

/** Merges a list whose items have an identity. What the patch adds comes first. */
export function mergeKeyedList(lists: Lists): Value[] {
  const [first, second] = lists.keys;
  const usesSecond = second !== undefined && [...lists.old, ...lists.given].some((item) => keyText(item, second));
  const merged = usesSecond ? byTwoKeys(lists, first, second) : byOneKey(lists, first);
  return merged.filter(
    (item): item is Value => item !== undefined && !(isMapping(item) && Object.keys(item).length === 0),
  );
}

function byOneKey({ old, given, indices, mergeItems }: Lists, key: string | undefined): (Value | undefined)[] {
  const positions = new Map<string, number[]>();
  for (const [index, item] of old.entries()) {
    const text = keyText(item, key);
    positions.set(text, [positions.get(text)?.[0] ?? index, index]);
  }
  const merged = new Map<string, Value | undefined>();
  const settle = (text: string, patchIndex?: number): void => {
    if (merged.has(text)) return;
    const [firstIndex, lastIndex = -1] = positions.get(text) ?? [];
    const item = mergeItems(firstIndex, patchIndex);
    // Of old items that share a key, the patch reaches the first and the last survives.
    merged.set(
      text,
      item !== undefined && firstIndex !== undefined && lastIndex !== firstIndex ? old[lastIndex] : item,
    );
  };
  for (const index of indices) {
    const text = keyText(given[index], key);
    // A patch item that lacks its key wipes out the old items that the patch has not reached yet.
    if (text) settle(text, index);
    else positions.clear();
  }
  for (const text of positions.keys()) settle(text);
  return [...merged.values()];
}

/** Ports, by number and protocol. A patch item is lost if it and the old item do not both state the protocol. */
function byTwoKeys(lists: Lists, first: string | undefined, second: string): (Value | undefined)[] {
  const { old, given, indices, mergeItems } = lists;
  const loose = (item: Value | undefined): string => `${keyText(item, first)}/`;
  const exact = (item: Value | undefined): string => loose(item) + keyText(item, second);
  const stated = new Set([...old, ...given].filter((item) => keyText(item, second)).map(loose));
  const patches = new Map<string, number>();
  for (const index of indices) {
    const key = exact(given[index]);
    if (!patches.has(key) && !stated.has(key)) patches.set(key, index);
  }
  const kept = old.map((item, index) => {
    const key = exact(item);
    const patchIndex = patches.get(key);
    patches.delete(key);
    return (
      mergeItems(index, patchIndex) ??
      (key === loose(item) && isMapping(item) ? withValue(item, ["$patch"], undefined) : undefined)
    );
  });
  const added = [...patches.values()].map((index) => mergeItems(undefined, index));
  // A later item displaces an earlier one of its key, and with no protocol it displaces all of its number.
  const later = new Set<string>();
  const survives = (item: Value | undefined): boolean => !later.has(exact(item)) && !later.has(loose(item));
  const survivors = kept.toReversed().filter((item) => {
    const stays = survives(item);
    if (item !== undefined) later.add(exact(item));
    return stays;
  });
  return [...added.filter(survives), ...survivors.reverse()];
}
