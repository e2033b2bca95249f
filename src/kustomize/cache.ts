import type { Failure, Settings, Tree } from "../model/index.js";
import { remember } from "../util/index.js";
import { defaultConfig } from "./config/defaults.js";
import { type Accumulator, type BuildContext, type BuildMode, newAccumulator } from "./context.js";
import { failureOf } from "./failure.js";
import { FileLoader } from "./files/loader.js";

/** One directory, built once. Every overlay above it shares it, as does every tree in which its inputs are the same. */
export interface CachedBuild {
  readonly key: string;
  readonly loader: FileLoader;
  /** Complete, and no longer changed. */
  readonly state: Accumulator;
  readonly failure?: Failure;
}

interface BuildCache {
  /** An entry is null while its directory is being built. */
  readonly byTree: WeakMap<Tree, Map<string, CachedBuild | null>>;
  /** The latest builds that built, in any tree. */
  readonly shared: Map<string, CachedBuild[]>;
  readonly settings: Map<Settings | undefined, number>;
}

const caches = (): BuildCache => ({ byTree: new WeakMap(), shared: new Map(), settings: new Map() });

/** Enough for a base, a head and a few views of each. */
const MOST_SHARED = 6;

function buildsOf(tree: Tree): Map<string, CachedBuild | null> {
  return remember(tree.memo.table(caches).byTree, tree, () => new Map());
}

/** A run that has downloaded more comes with new settings. */
function settingsId(tree: Tree, given: Settings | undefined): number {
  const { settings } = tree.memo.table(caches);
  return remember(settings, given, () => settings.size);
}

/** The build that `work` builds. `variant` names all else that the work depends on. Null if it is being built already. */
export function cachedBuild(
  tree: Tree,
  directory: string,
  mode: BuildMode,
  variant: string,
  work: (context: BuildContext) => void,
): CachedBuild | null {
  // Most directories name nothing remote, and their builds are shared with the callers that read no remotes.
  const local = buildOnce(tree, directory, { ...mode, remotes: undefined }, variant, work);
  const needsRemotes = mode.remotes && local?.state.unknowns.some(({ reason }) => reason === "remote-base");
  return needsRemotes ? buildOnce(tree, directory, mode, variant, work) : local;
}

function buildOnce(
  tree: Tree,
  directory: string,
  mode: BuildMode,
  variant: string,
  work: (context: BuildContext) => void,
): CachedBuild | null {
  const key = `${directory}\0${Number(!!mode.rootOnly)}${Number(!!mode.ksops)}${settingsId(tree, mode.charts)}.${settingsId(tree, mode.remotes)}.${mode.schema?.id ?? 0} ${JSON.stringify(mode.buildMetadata)} ${variant}`;
  const own = buildsOf(tree);
  if (own.has(key)) return own.get(key) ?? null;
  const shared = remember(tree.memo.table(caches).shared, key, () => []);
  const reusable = shared.find((cached) => holdsIn(cached, tree));
  if (reusable) return reusable;
  const [loader, state] = [new FileLoader(tree), newAccumulator(tree.memo.table(defaultConfig), mode.schema)];
  own.set(key, null);
  try {
    const failure = failureOf(() => work({ loader, mode, state, directory, via: (inner) => inner }));
    const cached = { key, loader, state, failure };
    own.set(key, cached);
    // A failure may come from a cycle through directories that this build never read.
    if (!failure) shared.splice(0, shared.length, cached, ...shared.slice(0, MOST_SHARED - 1));
    return cached;
  } catch (error) {
    own.delete(key);
    throw error;
  }
}

/** Whether building the build in this tree would give the same. */
export function holdsIn(cached: CachedBuild, tree: Tree): boolean {
  const own = buildsOf(tree);
  if (own.has(cached.key)) return own.get(cached.key) === cached;
  const holds = cached.loader.holdsIn(tree);
  if (holds) own.set(cached.key, cached);
  return holds;
}
