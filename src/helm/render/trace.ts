import { Dict, type GoValue } from "../../gotemplate/engine.js";
import type { KeyPath } from "../../util/index.js";

/** A map of values that reports what is read from it. A map inside it reports for itself. */
class TracedDict extends Dict {
  constructor(
    private readonly path: KeyPath,
    private readonly onRead: (path: KeyPath) => void,
  ) {
    super();
  }

  override get(key: string): GoValue {
    const value = super.get(key);
    // A map with one entry may be true only because of that entry.
    if (!(value instanceof TracedDict) || value.size <= 1) this.#report([...this.path, key]);
    return value;
  }

  override has(key: string): boolean {
    return this.get(key) !== undefined || super.has(key);
  }

  override [Symbol.iterator](): MapIterator<[string, GoValue]> {
    this.#report(this.path);
    return super[Symbol.iterator]();
  }

  /** A subchart's globals may have been set on any chart above it. */
  #report(path: KeyPath): void {
    const global = path.indexOf("global");
    for (let depth = 0; depth < global; depth++) this.onRead([...path.slice(0, depth), ...path.slice(global)]);
    this.onRead(path);
  }
}

/** A copy of the values that tells `onRead` of each value that a template reads, with all that lies below it. */
export function traced(values: Dict, onRead: (path: KeyPath) => void, path: KeyPath = []): Dict {
  const copy = new TracedDict(path, onRead);
  for (const [key, value] of values)
    copy.set(key, value instanceof Dict ? traced(value, onRead, [...path, key]) : value);
  return copy;
}
