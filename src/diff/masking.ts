import type { Manifest } from "../model/index.js";
import { maskManifests } from "../secrets/index.js";
import { isList, isMapping, isSameValue, mappingAt, type Value, valueAt } from "../util/index.js";

type Revisions<T> = readonly [old: T | undefined, next: T | undefined];

/** Both manifests without their secrets. Where masking hides a change, the new value says that there is one. */
export function masked(manifests: Revisions<Manifest>, secretValues: readonly string[]): Revisions<Manifest> {
  const [old, next] = manifests.map((manifest) => manifest && maskManifests([manifest], secretValues)[0]);
  return [old, old && next ? mappingAt(marked(manifests, [old, next])) : next];
}

function marked(real: Revisions<Value>, [old, next]: Revisions<Value>): Value | undefined {
  if (isSameValue(...real)) return next;
  const below = (key: string | number): Value =>
    marked([valueAt(real[0], key), valueAt(real[1], key)], [valueAt(old, key), valueAt(next, key)]) ?? null;
  if (isList(next)) return next.map((_, index) => below(index));
  if (isMapping(next)) return Object.fromEntries(Object.keys(next).map((key) => [key, below(key)]));
  if (old !== next) return next;
  return String(next).includes("\n") ? `${next}\n(a masked value changed)` : `${next} (changed)`;
}
