import { compareText } from "../../util/index.js";
import {
  asInt,
  asSlice,
  chargeBudget,
  ExecError,
  type GoValue,
  isNil,
  isSlice,
  isTrue,
  known,
  type Library,
  NIL_SLICE,
  UnknownValue,
} from "../data.js";
import { formatValue } from "../format.js";
import type { Budget } from "../limits.js";
import { deepEqual } from "./defaults.js";
import { toInteger } from "./numbers.js";

/** Sprig's lists. */
export const LISTS: Library = {
  list: (...items) => items,
  tuple: (...items) => items,
  first: (list) => asSlice(list)[0],
  last: (list) => asSlice(list).at(-1),
  rest: (list) => (asSlice(list).length > 0 ? asSlice(list).slice(1) : NIL_SLICE),
  initial: (list) => (asSlice(list).length > 0 ? asSlice(list).slice(0, -1) : NIL_SLICE),
  append: (list, item) => [...asSlice(list), item],
  push: (list, item) => [...asSlice(list), item],
  prepend: (list, item) => [item, ...asSlice(list)],
  concat: (...lists) => (lists.some((list) => asSlice(list).length > 0) ? lists.flatMap(asSlice) : NIL_SLICE),
  chunk: (size, list) => {
    if (asInt(size) < 1) return new ExecError("chunk needs a positive size");
    const length = Math.ceil(asSlice(list).length / asInt(size));
    return Array.from({ length }, (_, index) => asSlice(list).slice(index * asInt(size), (index + 1) * asInt(size)));
  },
  reverse: (list) => asSlice(list).toReversed(),
  compact: (list) => asSlice(list).filter(isTrue),
  has(item, list) {
    return !isNil(list) && holds(asSlice(list), item, this);
  },
  without(list, ...items) {
    return asSlice(list).filter((item) => !holds(items, item, this));
  },
  uniq(list) {
    const seen: GoValue[] = [];
    for (const item of asSlice(list)) if (!holds(seen, item, this)) seen.push(item);
    return seen;
  },
  slice: (list, ...bounds) => {
    // Go's own `slice` takes a string and Sprig's does not; which one a tool has depends on the tool.
    if (typeof list === "string") return new UnknownValue("slice");
    const items = asSlice(list);
    if (items.length === 0) return undefined;
    const [start = 0, end = items.length] = bounds.map((bound) => Number(toInteger(bound)));
    return start < 0 || start > end || end > items.length
      ? new ExecError("slice out of range")
      : items.slice(start, end);
  },
  toStrings: (list) => toStrings(list),
  sortAlpha: (list) => (isNil(list) ? [formatValue(list)] : toStrings(list).sort(compareText)),
};

function holds(list: readonly GoValue[], wanted: GoValue, budget: Budget): boolean {
  return list.some((item) => {
    chargeBudget(item, budget);
    return deepEqual(item, wanted);
  });
}

export function toStrings(operand: GoValue): string[] {
  const value = known(operand);
  return (isSlice(value) ? value : [value]).filter((item) => !isNil(item)).map(formatValue);
}
