import { isKsopsGenerator } from "../../kubernetes/kinds.js";
import { apiVersionOf } from "../../kubernetes/manifest.js";
import type { Place } from "../../model/index.js";
import { addUnknown, type BuildContext } from "../context.js";
import { fail } from "../failure.js";
import { generateData } from "../generators/data.js";
import { addChart } from "../generators/helm.js";
import { generateKsops } from "../generators/ksops.js";
import { type Decoder, flag, LENIENT, list, optional, pairs, placed, struct, text } from "../kustomization/decode.js";
import * as fields from "../kustomization/fields.js";
import { describe } from "../resources/id.js";
import type { BuildResource } from "../resources/resource.js";
import { addAffix } from "../transformers/affix.js";
import { setImages } from "../transformers/images.js";
import { addPairs } from "../transformers/labels.js";
import { setNamespace } from "../transformers/namespace.js";
import { applyJsonPatch, applyMergePatches, applyPatch } from "../transformers/patches.js";
import { applyReplacements } from "../transformers/replacements.js";
import { setReplicas } from "../transformers/replicas.js";
import { pluginOf } from "./build-metadata.js";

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

function configOf<T>({ manifest, resource }: BuildResource, decode: Decoder<T>): T {
  return decode(manifest, resource.origin.place, LENIENT);
}

function isBuiltIn({ manifest }: BuildResource): boolean {
  return apiVersionOf(manifest) === "builtin";
}

/** The entry that names a plugin's configuration. */
function entryOf({ resource: { origin } }: BuildResource): Place {
  let inclusion = origin.via;
  while (inclusion?.inner) inclusion = inclusion.inner;
  return inclusion?.place ?? origin.place;
}

function addPlugin(context: BuildContext, plugin: BuildResource): void {
  const { place } = plugin.resource.origin;
  const parameters = { configuration: { value: plugin.manifest, place } };
  addUnknown(context, { reason: "plugin", reference: describe(plugin.id), place: entryOf(plugin), parameters });
}

function unknownBuiltIn({ id, resource }: BuildResource, role: string): never {
  return fail(`kustomize has no built-in ${role} called ${id.kind}`, resource.origin.place);
}

export function runGenerator(context: BuildContext, plugin: BuildResource): void {
  const { kind, name, namespace } = plugin.id;
  if (isKsopsGenerator(plugin.manifest)) generateKsops(context, plugin, entryOf(plugin));
  else if (!isBuiltIn(plugin) || kind === "IAMPolicyGenerator") addPlugin(context, plugin);
  else if (kind === "HelmChartInflationGenerator") {
    addChart(context, configOf(plugin, fields.helmChart), configOf(plugin, fields.helmGlobals).chartHome);
  } else if (kind === "ConfigMapGenerator" || kind === "SecretGenerator") {
    const given = configOf(plugin, fields.secretGenerator);
    const generator = { ...given, name: given.name || name, namespace: given.namespace || namespace };
    generateData(context, kind === "SecretGenerator" ? "Secret" : "ConfigMap", generator, undefined, pluginOf(plugin));
  } else unknownBuiltIn(plugin, "generator");
}

/** A built-in transformer that is configured by hand gets no default field specs. */
export function runTransformer(context: BuildContext, plugin: BuildResource): void {
  if (!isBuiltIn(plugin) || ["ValueAddTransformer", "HashTransformer"].includes(plugin.id.kind)) {
    addPlugin(context, plugin);
    context.state.altered = true;
    return;
  }
  const { items } = context.state;
  const config = configOf(plugin, transformerConfig);
  const specs = config.fieldSpecs ?? [];
  const required = (): typeof specs => config.fieldSpecs ?? fail(`a ${plugin.id.kind} needs fieldSpecs`, config.place);
  const transformers: Readonly<Record<string, () => void>> = {
    NamespaceTransformer: () => setNamespace(context.state, config.metadata.namespace, specs, config),
    PrefixTransformer: () => addAffix(context.state, "prefixes", config.prefix, required()),
    SuffixTransformer: () => addAffix(context.state, "suffixes", config.suffix, required()),
    PrefixSuffixTransformer: () => {
      addAffix(context.state, "prefixes", config.prefix, required());
      addAffix(context.state, "suffixes", config.suffix, specs);
    },
    LabelTransformer: () => addPairs(items, config.labels, specs),
    AnnotationsTransformer: () => addPairs(items, config.annotations, specs),
    ImageTagTransformer: () => setImages(context, [config.imageTag], specs),
    ReplicaCountTransformer: () => setReplicas(context, config.replica, specs),
    ReplacementTransformer: () => applyReplacements(context, config.replacements),
    PatchTransformer: () => applyPatch(context, configOf(plugin, fields.patch)),
    PatchJson6902Transformer: () =>
      applyJsonPatch(context, { ...configOf(plugin, fields.patch), patch: config.jsonOp }),
    PatchStrategicMergeTransformer: () =>
      applyMergePatches(context, config.patches.value ? [...config.paths, config.patches] : config.paths),
  };
  if (!Object.hasOwn(transformers, plugin.id.kind)) unknownBuiltIn(plugin, "transformer");
  transformers[plugin.id.kind]?.();
}
