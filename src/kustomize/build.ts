import { type Build, EMPTY_BUILD, type Place, type Tree } from "../model/index.js";
import { pathBelow } from "../tree/paths.js";
import { remember } from "../util/index.js";
import { accumulate } from "./accumulate.js";
import { fail } from "./failure.js";
import { type Kustomization, kustomization } from "./fields.js";
import { finish } from "./finish.js";
import { loadKustomization } from "./kustomization.js";
import { type Layer, layerOf } from "./layer.js";
import { enforceBuildLimits } from "./limits.js";
import type { BuildOptions } from "./options.js";
import { withOverrides } from "./overrides.js";
import type { Site } from "./site.js";

const builds = (): WeakMap<Layer, Build> => new WeakMap();

/**
 * What `kustomize build --load-restrictor LoadRestrictionsNone` makes of a directory, in the order of declaration.
 * Equal inputs give the very same `Build`, in every tree that shares the memo.
 */
export function build(tree: Tree, directory: string, options: BuildOptions = {}): Build {
  const { rootOnly, ksops, lenient = false, overrides, scanned } = options;
  const place = options.place ?? { file: tree.origin(directory) };
  const real = tree.resolve(directory) ?? directory;
  const variant = JSON.stringify([lenient, overrides, scanned, place]);
  const layer = layerOf(tree, real, { rootOnly, ksops }, variant, (site) => {
    if (site.reader.find(real).kind !== "directory") fail(`${directory} is not a directory`, place);
    const own = scanned ? listing(directory, scanned, place) : loadKustomization(site, place, lenient);
    if (own) buildTop(site, overrides ? withOverrides(own, overrides) : own);
  });
  return layer ? remember(tree.memo.table(builds), layer, () => resultOf(layer)) : EMPTY_BUILD;
}

function buildTop(site: Site, fields: Kustomization): void {
  enforceBuildLimits(site.reader.tree, site.directory, fields);
  accumulate(site, fields);
  finish(site, fields);
}

/** The kustomization that Flux writes for a directory that has none. */
function listing(directory: string, paths: readonly string[], place: Place): Kustomization {
  return {
    ...kustomization({}, place),
    resources: paths.map((path) => ({ value: pathBelow(directory, path), place })),
  };
}

function resultOf({ state, failure }: Layer): Build {
  const { unknowns, dropped, removed, inputs, ksops } = state;
  const resources = failure ? [] : Array.from(state.items.slots, ({ item }) => item.resource);
  return { resources, unknowns, failure, dropped, removed, inputs, ksops, secretValues: [...state.secretValues] };
}
