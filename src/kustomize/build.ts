import { type Build, EMPTY_BUILD, type Place, type Tree, type Unknown } from "../model/index.js";
import { pathBelow } from "../tree/paths.js";
import { remember } from "../util/index.js";
import { type CachedBuild, cachedBuild } from "./cache.js";
import { defaultConfig } from "./config/defaults.js";
import { type BuildContext, newAccumulator } from "./context.js";
import { fail, failureOf } from "./failure.js";
import { FileLoader } from "./files/loader.js";
import { type Kustomization, kustomization } from "./kustomization/fields.js";
import { loadKustomization } from "./kustomization/load.js";
import { withOverrides } from "./kustomization/overrides.js";
import type { BuildOptions, Overrides } from "./options.js";
import { newResource } from "./resources/resource.js";
import { accumulate } from "./steps/accumulate.js";
import { withBuildMetadata } from "./steps/build-metadata.js";
import { finish } from "./steps/finish.js";
import { enforceBuildLimits } from "./steps/limits.js";
import { transform } from "./steps/transform.js";

const builds = (): WeakMap<CachedBuild, Build> => new WeakMap();

/**
 * What `kustomize build --load-restrictor LoadRestrictionsNone` makes of a directory, in the order of declaration.
 * Equal inputs give the very same `Build`, in every tree that shares the memo.
 */
export function build(tree: Tree, directory: string, options: BuildOptions = {}): Build {
  const { rootOnly, ksops, charts, remotes, lenient = false, overrides, scanned } = options;
  const place = options.place ?? { file: tree.origin(directory) };
  const real = tree.resolve(directory) ?? directory;
  const variant = JSON.stringify([lenient, overrides, scanned, place]);
  const cached = cachedBuild(tree, real, { rootOnly, ksops, charts, remotes }, variant, (context) => {
    if (context.loader.find(real).kind !== "directory") fail(`${directory} is not a directory`, place);
    const own = scanned ? listing(directory, scanned, place) : loadKustomization(context, place, lenient);
    if (own) buildTop(withBuildMetadata(context, own), overrides ? withOverrides(own, overrides) : own);
  });
  return cached ? remember(tree.memo.table(builds), cached, () => resultOf(cached)) : EMPTY_BUILD;
}

/** Records on the unknowns of a source that cannot be seen what a controller's overrides do to its objects. */
export function overrideUnknowns(tree: Tree, unknowns: readonly Unknown[], overrides: Overrides): readonly Unknown[] {
  const [first] = unknowns;
  if (!first) return [];
  const context = detachedContext(tree, unknowns);
  // Whether the real build fails cannot be known without its files.
  failureOf(() => transform(context, withOverrides(kustomization({}, first.place), overrides)));
  return context.state.unknowns;
}

/** What a kustomization that lists these objects and has only these fields makes of them, as a post-renderer's does. */
export function transformResources(
  tree: Tree,
  { resources, unknowns }: Pick<Build, "resources" | "unknowns">,
  overrides: Overrides,
  place: Place,
): Build {
  const context = detachedContext(tree, unknowns);
  const failure = failureOf(() => {
    for (const resource of resources) context.state.items.add(newResource(resource), place);
    const fields = withOverrides(kustomization({}, place), overrides);
    transform(context, fields);
    finish(context, fields);
  });
  return resultOf({ state: context.state, failure });
}

/** A build with no directory of its own. */
function detachedContext(tree: Tree, unknowns: readonly Unknown[]): BuildContext {
  const state = newAccumulator(tree.memo.table(defaultConfig));
  state.unknowns.push(...unknowns);
  return { loader: new FileLoader(tree), mode: {}, state, directory: ".", via: (inner) => inner };
}

function buildTop(context: BuildContext, fields: Kustomization): void {
  enforceBuildLimits(context.loader.tree, context.directory, fields);
  accumulate(context, fields);
  finish(context, fields);
}

/** The kustomization that Flux writes for a directory that has none. */
function listing(directory: string, paths: readonly string[], place: Place): Kustomization {
  return {
    ...kustomization({}, place),
    resources: paths.map((path) => ({ value: pathBelow(directory, path), place })),
  };
}

function resultOf({ state, failure }: Pick<CachedBuild, "state" | "failure">): Build {
  const { unknowns, dropped, removed, inputs, ksops } = state;
  const resources = failure ? [] : Array.from(state.items.slots, ({ item }) => item.resource);
  return {
    resources,
    unknowns,
    failure,
    dropped,
    removed,
    inputs,
    ksops,
    secretValues: [...state.secretValues],
    charts: state.charts,
  };
}
