import { isMapping, type Mapping, valueAt } from "../../util/index.js";

/** As Helm merges values: mappings key by key, all else whole. */
export function mergeValues(base: Mapping, overlay: Mapping): Mapping {
  const merged = Object.entries(overlay).map(([key, value]) => {
    const earlier = valueAt(base, key);
    return [key, isMapping(earlier) && isMapping(value) ? mergeValues(earlier, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}
