import type { Inclusion, Input, Placed } from "../../model/index.js";
import { ancestorsOf } from "../../tree/paths.js";
import { remember } from "../../util/index.js";
import { cachedBuild, holdsIn } from "../cache.js";
import { addConfiguration, mergeConfigs } from "../config/configurations.js";
import { defaultConfig } from "../config/defaults.js";
import { useSchema } from "../config/openapi.js";
import { type BuildContext, enter, openFile, readFile, resolveEntry } from "../context.js";
import { BuildError, fail } from "../failure.js";
import { kustomizationPaths } from "../file-name.js";
import { readManifests, readResources } from "../files/documents.js";
import type { PathTarget } from "../files/loader.js";
import { isRemote } from "../files/remote.js";
import { generateData } from "../generators/data.js";
import { addCharts } from "../generators/helm.js";
import type { Kustomization } from "../kustomization/fields.js";
import { loadKustomization } from "../kustomization/load.js";
import { type BuildResource, includedVia } from "../resources/resource.js";
import { ResourceMap } from "../resources/resource-map.js";
import { addVariable, declareVariables } from "../transformers/vars.js";
import { noteTransformers, pluginOf, transformersOf, withOrigin } from "./build-metadata.js";
import { enforceBuildLimits } from "./limits.js";
import { runGenerator, runTransformer } from "./plugins.js";
import { transform } from "./transform.js";

/** Runs a kustomization on what its context has gathered. `above` are the directories whose Component it is. */
export function accumulate(context: BuildContext, fields: Kustomization, above: readonly string[] = []): void {
  const chain = [...above, context.directory];
  if (!context.remoteComponents) context.state.directories.add(context.directory);
  if (fields.openapi) useSchema(context, fields.openapi);
  for (const entry of [...fields.resources, ...fields.bases]) addEntry(context, entry, chain, "resource");
  for (const entry of fields.configurations) addConfiguration(context, entry);
  for (const entry of fields.crds) readFile(context, entry, "other");
  for (const generator of fields.configMapGenerator)
    generateData(context, "ConfigMap", generator, fields.generatorOptions);
  for (const generator of fields.secretGenerator) generateData(context, "Secret", generator, fields.generatorOptions);
  addCharts(context, fields);
  for (const plugin of pluginsIn(context, fields.generators, chain)) runGenerator(context, plugin);
  for (const entry of fields.components) addComponent(context, entry, chain);
  transform(context, fields);
  noteTransformers(context, () => transformersOf(fields));
  const unknowns = context.state.unknowns.length;
  const transformers = pluginsIn(context, fields.transformers, chain);
  if (context.state.unknowns.length > unknowns) context.state.altered = true;
  for (const plugin of transformers) runTransformer(context, plugin);
  noteTransformers(context, () => transformers.map(pluginOf));
  // A validator may change nothing, so it need only be there.
  pluginsIn(context, fields.validators, chain);
  declareVariables(context, fields.vars);
}

function addEntry(context: BuildContext, entry: Placed<string>, chain: readonly string[], role: Input["role"]): void {
  const found = resolveEntry(context, entry);
  if (found?.kind === "directory") addBase(context, found, entry, chain);
  const file = found?.kind === "file" ? openFile(context, found, entry, role) : undefined;
  if (!file) return;
  const { items, dropped } = readResources(context.loader.tree, file);
  const via = context.via({ place: entry.place, target: file.place.file });
  append(context.state.dropped, dropped);
  for (const item of items) context.state.items.add(includedVia(withOrigin(context, item), via), entry.place);
}

/** A base builds in isolation, so its result is the same for every overlay. */
function addBase(context: BuildContext, found: PathTarget, entry: Placed<string>, chain: readonly string[]): void {
  const { loader, state } = context;
  const inside = enter(context, found);
  const { tree } = inside.loader;
  const mode = { ...inside.mode, schema: state.schema };
  const { place } = entry;
  // Kustomize makes a clone for a URL, in which no directory is one that it is building.
  const above = isRemote(entry.value) ? [] : chain;
  assertOutside(above, (directory) => directory === found.path, entry);
  const fields = loadKustomization(inside, place);
  if (!fields) return;
  if (fields.kind.value === "Component") {
    fail(`${entry.value} is a Component, which cannot be a resource`, place, { remedy: "List it under components." });
  }
  if (found.remote) enforceBuildLimits(tree, found.path, fields);
  const cached = cachedBuild(tree, found.path, mode, "", (inner) => accumulateBase(inner, fields)) ?? cycle(entry);
  const base = cached.state;
  if (!found.remote) loader.dependOn((other) => holdsIn(cached, other));
  const via = memoised((inner) => context.via({ place, target: found.origin, inner }));
  append(state.inputs, base.inputs);
  append(state.dropped, base.dropped);
  append(state.removed, base.removed);
  append(state.ksops, base.ksops);
  for (const unknown of base.unknowns) state.unknowns.push({ ...unknown, via: via(unknown.via) });
  if (cached.failure) throw new BuildError(cached.failure);
  assertOutside(above, (directory) => base.directories.has(directory), entry);
  if (above.length > 0 && !context.remoteComponents)
    for (const directory of base.directories) state.directories.add(directory);
  for (const { item } of base.items.slots) state.items.add(includedVia(item, via(item.resource.origin.via)), place);
  for (const variable of base.vars.values()) addVariable(state, variable, place);
  state.charts.push(...base.charts);
  for (const value of base.secretValues) state.secretValues.add(value);
  state.altered ||= base.altered;
  state.schema = base.schema;
  const plain = loader.tree.memo.table(defaultConfig);
  if (base.config === plain || base.config === state.config) return;
  state.config = state.config === plain ? base.config : mergeConfigs(state.config, base.config, place);
}

function accumulateBase(context: BuildContext, fields: Kustomization): void {
  // The overlay read the kustomization, to report its faults at its own entry. The cached build depends on it all the same.
  for (const path of kustomizationPaths(context.directory)) context.loader.find(path);
  accumulate(context, fields);
}

/** A Component works on all that its parent has gathered, so it runs anew each time. */
function addComponent(context: BuildContext, entry: Placed<string>, chain: readonly string[]): void {
  const { place } = entry;
  const found = resolveEntry(context, entry, "directory");
  if (found?.kind === "file") fail(`${entry.value} is a file, but a Component is a directory`, place);
  const { remoteComponents } = context;
  const isClone = isRemote(entry.value);
  const above = isClone ? [] : chain;
  assertOutside(above, (directory) => directory === found?.path, entry);
  if (remoteComponents?.includes(entry.value)) cycle(entry);
  const inner: BuildContext | undefined = found && {
    ...enter(context, found),
    remoteComponents: isClone ? [...(remoteComponents ?? []), entry.value] : remoteComponents,
    via: (inclusion) => context.via({ place, target: found.origin, inner: inclusion }),
  };
  const fields = inner && loadKustomization(inner, place);
  if (!inner || !fields) {
    context.state.altered = true;
    return;
  }
  if (fields.kind.value !== "Component") {
    fail(`${entry.value} is not a Component`, place, {
      remedy: "List it under resources, or give it kind: Component.",
    });
  }
  if (found?.remote) enforceBuildLimits(inner.loader.tree, inner.directory, fields);
  accumulate(inner, fields, above);
}

/** Plugin configurations are gathered as resources are, but apart from them. An entry may also be one, inline. */
function pluginsIn(
  context: BuildContext,
  entries: readonly Placed<string>[],
  chain: readonly string[],
): BuildResource[] {
  if (entries.length === 0) return [];
  const items = new ResourceMap();
  const apart = { ...context, state: { ...context.state, items, vars: new Map(), removed: [] } };
  const isInline = ({ value }: Placed<string>): boolean => /\bkind"?:/.test(value);
  for (const { value: text, place } of entries.filter(isInline)) {
    for (const item of readManifests(context.loader.tree, { text, place, inline: true }).items) items.add(item, place);
  }
  for (const entry of entries) if (!isInline(entry)) addEntry(apart, entry, chain, "other");
  return items.toArray();
}

/** Kustomize sees a cycle in any directory that is, or holds, one that it is building. */
function assertOutside(chain: readonly string[], entered: (directory: string) => boolean, entry: Placed<string>): void {
  if (chain.some((directory) => entered(directory) || ancestorsOf(directory).some(entered))) cycle(entry);
}

function cycle({ value, place }: Placed<string>): never {
  return fail(`${value} leads back to a directory that is being built, or to one above it`, place);
}

/** The objects of one file share one inclusion, at every level. */
function memoised(wrap: (inner?: Inclusion) => Inclusion | undefined): typeof wrap {
  const wrapped = new Map<Inclusion | undefined, Inclusion | undefined>();
  return (inner) => remember(wrapped, inner, () => wrap(inner));
}

function append<T>(list: T[], more: readonly T[]): void {
  for (const element of more) list.push(element);
}
