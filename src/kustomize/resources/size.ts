import { enforceLimit, type Manifest } from "../../model/index.js";
import { remember, type Value } from "../../util/index.js";

interface ObjectSize {
  readonly characters: number;
  readonly depth: number;
}

/** A copy shares its nodes with the original, so each is measured once however often it occurs. */
const sizes = new WeakMap<object, ObjectSize>();

/** An object that is copied into itself doubles each time, so a few lines could fill the memory. */
export function enforceObjectLimits(manifest: Manifest, file: string): void {
  const { characters, depth } = sizeOf(manifest);
  enforceLimit("objectText", characters, file);
  enforceLimit("yamlDepth", depth - 1, file);
}

function sizeOf(value: Value | undefined): ObjectSize {
  if (typeof value !== "object" || value === null) return { characters: String(value).length, depth: 0 };
  return remember(sizes, value, () => {
    let [characters, depth] = [2, 0];
    for (const [key, field] of Object.entries(value)) {
      const inner = sizeOf(field);
      characters += key.length + inner.characters + 2;
      depth = Math.max(depth, inner.depth);
    }
    return { characters, depth: depth + 1 };
  });
}
