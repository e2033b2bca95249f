import { isKsopsGenerator } from "../kubernetes/kinds.js";
import { apiVersionOf } from "../kubernetes/manifest.js";
import type { Place } from "../model/index.js";
import { type Decoder, flag, LENIENT, list, optional, pairs, placed, struct, text } from "./decode.js";
import { fail } from "./failure.js";
import * as fields from "./fields.js";
import { generateData } from "./generators/data.js";
import { addChart } from "./generators/helm.js";
import { generateKsops } from "./generators/ksops.js";
import { describe } from "./id.js";
import type { Item } from "./item.js";
import { addUnknown, type Site } from "./site.js";
import { addAffix } from "./transformers/affix.js";
import { setImages } from "./transformers/images.js";
import { addPairs } from "./transformers/labels.js";
import { setNamespace } from "./transformers/namespace.js";
import { applyJsonPatch, applyMergePatches, applyPatch } from "./transformers/patches.js";
import { applyReplacements } from "./transformers/replacements.js";
import { setReplicas } from "./transformers/replicas.js";

const { entry, entries, fieldSpecs } = fields;

const transformerConfig = struct({
  metadata: fields.objectMeta,
  fieldSpecs: optional(fieldSpecs),
  prefix: entry,
  suffix: entry,
  labels: placed(pairs),
  annotations: placed(pairs),
  unsetOnly: flag,
  setRoleBindingSubjects: text,
  imageTag: fields.image,
  replica: fields.replica,
  replacements: list(fields.replacement),
  paths: entries,
  patches: entry,
  jsonOp: entry,
});

function configOf<T>({ manifest, resource }: Item, decode: Decoder<T>): T {
  return decode(manifest, resource.origin.place, LENIENT);
}

function isBuiltIn({ manifest }: Item): boolean {
  return apiVersionOf(manifest) === "builtin";
}

/** The entry that names a plugin's configuration. */
function entryOf({ resource: { origin } }: Item): Place {
  let inclusion = origin.via;
  while (inclusion?.inner) inclusion = inclusion.inner;
  return inclusion?.place ?? origin.place;
}

function addPlugin(site: Site, plugin: Item): void {
  const paths = [plugin.resource.origin.place.file];
  addUnknown(site, { reason: "plugin", reference: describe(plugin.id), place: entryOf(plugin), paths });
}

function unknownBuiltIn({ id, resource }: Item, role: string): never {
  return fail(`kustomize has no built-in ${role} called ${id.kind}`, resource.origin.place);
}

export function runGenerator(site: Site, plugin: Item): void {
  const { kind, name, namespace } = plugin.id;
  if (isKsopsGenerator(plugin.manifest)) generateKsops(site, plugin, entryOf(plugin));
  else if (!isBuiltIn(plugin) || kind === "IAMPolicyGenerator") addPlugin(site, plugin);
  else if (kind === "HelmChartInflationGenerator") {
    addChart(site, configOf(plugin, fields.helmChart), configOf(plugin, fields.helmGlobals).chartHome);
  } else if (kind === "ConfigMapGenerator" || kind === "SecretGenerator") {
    const given = configOf(plugin, fields.secretGenerator);
    const generator = { ...given, name: given.name || name, namespace: given.namespace || namespace };
    generateData(site, kind === "SecretGenerator" ? "Secret" : "ConfigMap", generator);
  } else unknownBuiltIn(plugin, "generator");
}

/** A built-in transformer that is configured by hand gets no default field specs. */
export function runTransformer(site: Site, plugin: Item): void {
  if (!isBuiltIn(plugin) || ["ValueAddTransformer", "HashTransformer"].includes(plugin.id.kind)) {
    addPlugin(site, plugin);
    site.state.altered = true;
    return;
  }
  const { items } = site.state;
  const config = configOf(plugin, transformerConfig);
  const specs = config.fieldSpecs ?? [];
  const required = (): typeof specs => config.fieldSpecs ?? fail(`a ${plugin.id.kind} needs fieldSpecs`, config.place);
  const transformers: Readonly<Record<string, () => void>> = {
    NamespaceTransformer: () => setNamespace(site.state, config.metadata.namespace, specs, config),
    PrefixTransformer: () => addAffix(items, "prefixes", config.prefix, required()),
    SuffixTransformer: () => addAffix(items, "suffixes", config.suffix, required()),
    PrefixSuffixTransformer: () => {
      addAffix(items, "prefixes", config.prefix, required());
      addAffix(items, "suffixes", config.suffix, specs);
    },
    LabelTransformer: () => addPairs(items, config.labels, specs),
    AnnotationsTransformer: () => addPairs(items, config.annotations, specs),
    ImageTagTransformer: () => setImages(site, [config.imageTag], specs),
    ReplicaCountTransformer: () => setReplicas(site, config.replica, specs),
    ReplacementTransformer: () => applyReplacements(site, config.replacements),
    PatchTransformer: () => applyPatch(site, configOf(plugin, fields.patch)),
    PatchJson6902Transformer: () => applyJsonPatch(site, { ...configOf(plugin, fields.patch), patch: config.jsonOp }),
    PatchStrategicMergeTransformer: () =>
      applyMergePatches(site, config.patches.value ? [...config.paths, config.patches] : config.paths),
  };
  if (!Object.hasOwn(transformers, plugin.id.kind)) unknownBuiltIn(plugin, "transformer");
  transformers[plugin.id.kind]?.();
}
