import type { Place, ValueLayer } from "../model/index.js";
import { isMapping, type KeyPath, type Mapping, valueAt } from "../util/index.js";

/** Maps merge, and all else replaces, null included (Helm's `pkg/chart/v2/loader/load.go`, `MergeMaps`). */
export function mergeValues(lower: Mapping, upper: Mapping): Mapping {
  const entries = Object.entries(upper).map(([key, value]) => {
    const below = valueAt(lower, key);
    return [key, isMapping(value) && isMapping(below) ? mergeValues(below, value) : value] as const;
  });
  return { ...lower, ...Object.fromEntries(entries) };
}

/** The values that a chart is given, before its own defaults go under them. */
export function mergeLayers(layers: readonly ValueLayer[]): Mapping {
  const [first, ...rest] = layers;
  return rest.reduce((merged, { values }) => mergeValues(merged, values), first?.values ?? {});
}

/** The highest layer that sets a key. */
export function layerOf(layers: readonly ValueLayer[], path: KeyPath): ValueLayer | undefined {
  return layers.findLast(({ values }) => valueAt(values, ...path) !== undefined);
}

/** Where a key is set. Undefined if no layer sets it. */
export function placeOfValue(layers: readonly ValueLayer[], path: KeyPath): Place | undefined {
  return layerOf(layers, path)?.placeOf(...path);
}
