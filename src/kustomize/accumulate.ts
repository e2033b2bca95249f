import type { Inclusion, Input, Placed } from "../model/index.js";
import { ancestorsOf } from "../tree/paths.js";
import { remember } from "../util/index.js";
import { addConfiguration, mergeConfigs } from "./config.js";
import { defaultConfig } from "./default-config.js";
import { readManifests, readResources } from "./documents.js";
import { fail, Stop } from "./failure.js";
import type { Kustomization } from "./fields.js";
import { kustomizationPaths } from "./file-name.js";
import { generateData } from "./generators/data.js";
import { addCharts } from "./generators/helm.js";
import { type Item, includedVia } from "./item.js";
import { Items } from "./items.js";
import { loadKustomization } from "./kustomization.js";
import { holdsIn, layerOf } from "./layer.js";
import { useSchema } from "./openapi.js";
import { runGenerator, runTransformer } from "./plugins.js";
import type { Found } from "./reader.js";
import { openFile, readFile, resolveEntry, type Site } from "./site.js";
import { transform } from "./transform.js";
import { addVariable, declareVariables } from "./transformers/vars.js";

/** Runs a kustomization on what its site has gathered. `above` are the directories whose Component it is. */
export function accumulate(site: Site, fields: Kustomization, above: readonly string[] = []): void {
  const chain = [...above, site.directory];
  site.state.directories.add(site.directory);
  if (fields.openapi) useSchema(site, fields.openapi);
  for (const entry of [...fields.resources, ...fields.bases]) addEntry(site, entry, chain, "resource");
  for (const entry of fields.configurations) addConfiguration(site, entry);
  for (const entry of fields.crds) readFile(site, entry, "other");
  for (const generator of fields.configMapGenerator)
    generateData(site, "ConfigMap", generator, fields.generatorOptions);
  for (const generator of fields.secretGenerator) generateData(site, "Secret", generator, fields.generatorOptions);
  addCharts(site, fields);
  for (const plugin of pluginsIn(site, fields.generators, chain)) runGenerator(site, plugin);
  for (const entry of fields.components) addComponent(site, entry, chain);
  transform(site, fields);
  const unknowns = site.state.unknowns.length;
  const transformers = pluginsIn(site, fields.transformers, chain);
  if (site.state.unknowns.length > unknowns) site.state.altered = true;
  for (const plugin of transformers) runTransformer(site, plugin);
  // A validator may change nothing, so it need only be there.
  pluginsIn(site, fields.validators, chain);
  declareVariables(site, fields.vars);
}

function addEntry(site: Site, entry: Placed<string>, chain: readonly string[], role: Input["role"]): void {
  const found = resolveEntry(site, entry);
  if (found?.kind === "directory") addBase(site, found, entry, chain);
  const file = found?.kind === "file" ? openFile(site, found, entry, role) : undefined;
  if (!file) return;
  const { items, dropped } = readResources(site.reader.tree, file);
  const via = site.via({ place: entry.place, target: file.place.file });
  append(site.state.dropped, dropped);
  for (const item of items) site.state.items.add(includedVia(item, via), entry.place);
}

/** A base builds in isolation, so its result is the same for every overlay. */
function addBase(site: Site, found: Found, entry: Placed<string>, chain: readonly string[]): void {
  const { reader, state } = site;
  const mode = { ...site.mode, schema: state.schema };
  const { place } = entry;
  assertOutside(chain, (directory) => directory === found.path, entry);
  const fields = loadKustomization({ ...site, directory: found.path }, place);
  if (!fields) return;
  if (fields.kind.value === "Component") {
    fail(`${entry.value} is a Component, which cannot be a resource`, place, { remedy: "List it under components." });
  }
  const layer = layerOf(reader.tree, found.path, mode, "", (inner) => accumulateBase(inner, fields)) ?? cycle(entry);
  const base = layer.state;
  reader.dependOn((tree) => holdsIn(layer, tree));
  const via = memoised((inner) => site.via({ place, target: found.origin, inner }));
  append(state.inputs, base.inputs);
  append(state.dropped, base.dropped);
  append(state.removed, base.removed);
  append(state.ksops, base.ksops);
  for (const unknown of base.unknowns) state.unknowns.push({ ...unknown, via: via(unknown.via) });
  if (layer.failure) throw new Stop(layer.failure);
  assertOutside(chain, (directory) => base.directories.has(directory), entry);
  for (const directory of base.directories) state.directories.add(directory);
  for (const { item } of base.items.slots) state.items.add(includedVia(item, via(item.resource.origin.via)), place);
  for (const variable of base.vars.values()) addVariable(state, variable, place);
  for (const value of base.secretValues) state.secretValues.add(value);
  state.altered ||= base.altered;
  state.schema = base.schema;
  const plain = reader.tree.memo.table(defaultConfig);
  if (base.config === plain || base.config === state.config) return;
  state.config = state.config === plain ? base.config : mergeConfigs(state.config, base.config, place);
}

function accumulateBase(site: Site, fields: Kustomization): void {
  // The overlay read the kustomization, to report its faults at its own entry. The layer depends on it all the same.
  for (const path of kustomizationPaths(site.directory)) site.reader.find(path);
  accumulate(site, fields);
}

/** A Component works on all that its parent has gathered, so it runs anew each time. */
function addComponent(site: Site, entry: Placed<string>, chain: readonly string[]): void {
  const { place } = entry;
  const found = resolveEntry(site, entry);
  if (found?.kind === "file") fail(`${entry.value} is a file, but a Component is a directory`, place);
  assertOutside(chain, (directory) => directory === found?.path, entry);
  const inner: Site | undefined = found && {
    ...site,
    directory: found.path,
    via: (inclusion) => site.via({ place, target: found.origin, inner: inclusion }),
  };
  const fields = inner && loadKustomization(inner, place);
  if (!inner || !fields) {
    site.state.altered = true;
    return;
  }
  if (fields.kind.value !== "Component") {
    fail(`${entry.value} is not a Component`, place, {
      remedy: "List it under resources, or give it kind: Component.",
    });
  }
  accumulate(inner, fields, chain);
}

/** Plugin configurations are gathered as resources are, but apart from them. An entry may also be one, inline. */
function pluginsIn(site: Site, entries: readonly Placed<string>[], chain: readonly string[]): Item[] {
  if (entries.length === 0) return [];
  const items = new Items();
  const apart = { ...site, state: { ...site.state, items, vars: new Map(), removed: [] } };
  const isInline = ({ value }: Placed<string>): boolean => /\bkind"?:/.test(value);
  for (const { value: text, place } of entries.filter(isInline)) {
    for (const item of readManifests(site.reader.tree, { text, place, inline: true }).items) items.add(item, place);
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
