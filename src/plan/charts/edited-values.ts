import { mergeLayers } from "../../helm/values.js";
import type { Place, RenderedChart, Resource, Unknown, ValueLayer } from "../../model/index.js";
import { isMapping, isSameValue, type KeyPath, type Mapping, remember, valueAt, withValue } from "../../util/index.js";
import { nearestValue } from "../unchecked/edits.js";

/** Whether a render is without the effect whose cause is sought. */
export type IsUndone = (resources: readonly Resource[]) => boolean;

/** Past this many trial renders of one chart, the search settles for the key that it has reached. */
const MOST_RENDERS = 24;

/** Finds which of the edits to a chart's values has some effect, by rendering the chart with one edit undone at a time. */
export class EditedValues {
  readonly #old: Mapping;
  readonly #next: Mapping;
  readonly #renders = new Map<string, readonly Resource[] | undefined>();

  constructor(
    readonly before: Unknown,
    readonly after: Unknown,
    readonly chart: RenderedChart,
  ) {
    this.#old = mergeLayers(before.values ?? []);
    this.#next = mergeLayers(after.values ?? []);
  }

  /** With `hasOtherEdits`, the result is undefined unless the old values are seen to undo the effect. */
  placeOf(isUndone: IsUndone, hasOtherEdits: boolean): Place | undefined {
    if (this.#editsBelow([]).length === 0 || (hasOtherEdits && !this.#undoes([], isUndone))) return undefined;
    for (let path: KeyPath = []; ; ) {
      const edits = this.#editsBelow(path);
      const cause = edits.length === 1 ? edits[0] : edits.find((edit) => this.#undoes(edit, isUndone));
      // Where no single key is to blame, a block that is new is the edit.
      const next = cause ?? (valueAt(this.#old, ...path) === undefined ? undefined : edits[0]);
      if (!next) return nearestValue(this.after, path);
      path = next;
    }
  }

  #editsBelow(path: KeyPath): KeyPath[] {
    const [old = {}, next] = [valueAt(this.#old, ...path), valueAt(this.#next, ...path)];
    if (!isMapping(old) || !isMapping(next)) return [];
    const keys = Object.keys({ ...next, ...old }).filter((key) => !isSameValue(valueAt(old, key), valueAt(next, key)));
    return keys.map((key) => [...path, key]);
  }

  #undoes(path: KeyPath, isUndone: IsUndone): boolean {
    const resources = remember(this.#renders, path.join("\0"), () =>
      this.#renders.size < MOST_RENDERS ? this.chart.renderWith({ values: this.#without(path) }) : undefined,
    );
    return resources !== undefined && isUndone(resources);
  }

  /** The head's layers, with the base's value at one key. */
  #without(path: KeyPath): readonly ValueLayer[] {
    const [old = [], next = []] = [this.before.values, this.after.values];
    if (path.length === 0) return old;
    const has = ({ values }: ValueLayer): boolean => valueAt(values, ...path) !== undefined;
    return [
      ...next.map((layer) => (has(layer) ? { ...layer, values: withValue(layer.values, path, undefined) } : layer)),
      ...old.filter(has).map((layer) => ({ ...layer, values: withValue({}, path, valueAt(layer.values, ...path)) })),
    ];
  }
}
