import type { Failure, Tree } from "../model/index.js";
import { remember } from "../util/index.js";
import { defaultConfig } from "./default-config.js";
import { failureOf } from "./failure.js";
import { Reader } from "./reader.js";
import { type Mode, newState, type Site, type State } from "./site.js";

/** One directory, built once. Every overlay above it shares it, as does every tree in which its inputs are the same. */
export interface Layer {
  readonly key: string;
  readonly reader: Reader;
  /** Complete, and no longer changed. */
  readonly state: State;
  readonly failure?: Failure;
}

interface Layers {
  /** Null while a layer is being built. */
  readonly byTree: WeakMap<Tree, Map<string, Layer | null>>;
  /** The latest layers that built, in any tree. */
  readonly shared: Map<string, Layer[]>;
}

const layers = (): Layers => ({ byTree: new WeakMap(), shared: new Map() });

/** Enough for a base, a head and a few views of each. */
const MOST_SHARED = 6;

function layersOf(tree: Tree): Map<string, Layer | null> {
  return remember(tree.memo.table(layers).byTree, tree, () => new Map());
}

/** The layer that `work` builds. `variant` names all else that the work depends on. Null if it is being built already. */
export function layerOf(
  tree: Tree,
  directory: string,
  mode: Mode,
  variant: string,
  work: (site: Site) => void,
): Layer | null {
  const key = `${directory}\0${Number(!!mode.rootOnly)}${Number(!!mode.ksops)}${mode.schema?.id ?? 0} ${variant}`;
  const own = layersOf(tree);
  if (own.has(key)) return own.get(key) ?? null;
  const shared = remember(tree.memo.table(layers).shared, key, () => []);
  const reusable = shared.find((layer) => holdsIn(layer, tree));
  if (reusable) return reusable;
  const [reader, state] = [new Reader(tree), newState(tree.memo.table(defaultConfig), mode.schema)];
  own.set(key, null);
  try {
    const failure = failureOf(() => work({ reader, mode, state, directory, via: (inner) => inner }));
    const layer = { key, reader, state, failure };
    own.set(key, layer);
    // A failure may come from a cycle through directories that this layer never read.
    if (!failure) shared.splice(0, shared.length, layer, ...shared.slice(0, MOST_SHARED - 1));
    return layer;
  } catch (error) {
    own.delete(key);
    throw error;
  }
}

/** Whether building the layer in this tree would give the same. */
export function holdsIn(layer: Layer, tree: Tree): boolean {
  const own = layersOf(tree);
  if (own.has(layer.key)) return own.get(layer.key) === layer;
  const holds = layer.reader.holdsIn(tree);
  if (holds) own.set(layer.key, layer);
  return holds;
}
