import { maskApplied } from "../helm/index.js";
import type { Manifest, Plan } from "../model/index.js";
import { isList, isMapping, isSameValue, mappingAt, type Value, valueAt } from "../util/index.js";
import type { ObjectPair } from "./pairs.js";

type RenderedPair<T> = readonly [old: T | undefined, next: T | undefined];

/** Both manifests without their secrets. Where masking hides a change, the new value says that there is one. */
export function masked(
  { base, head }: Plan,
  { before, after }: ObjectPair,
  manifests: RenderedPair<Manifest>,
  secretValues: readonly string[],
): RenderedPair<Manifest> {
  const old = before && manifests[0] && maskApplied(base, before, manifests[0], secretValues);
  const next = after && manifests[1] && maskApplied(head, after, manifests[1], secretValues);
  return [old, old && next ? mappingAt(marked(manifests, [old, next])) : next];
}

function marked(real: RenderedPair<Value>, [old, next]: RenderedPair<Value>): Value | undefined {
  if (isSameValue(...real)) return next;
  const below = (key: string | number): Value =>
    marked([valueAt(real[0], key), valueAt(real[1], key)], [valueAt(old, key), valueAt(next, key)]) ?? null;
  if (isList(next)) return next.map((_, index) => below(index));
  if (isMapping(next)) return Object.fromEntries(Object.keys(next).map((key) => [key, below(key)]));
  if (old !== next) return next;
  return String(next).includes("\n") ? `${next}\n(a masked value changed)` : `${next} (changed)`;
}
