import { anything, type Decoded, flag, integer, list, optional, pairs, placed, struct, text } from "./decode.js";

export const entry = placed(text);
export const entries = list(entry);
const texts = list(text);

const gvk = { group: text, version: text, kind: text };
const id = { ...gvk, name: text, namespace: text };

export const fieldSpecs = list(struct({ ...gvk, path: text, create: flag }));
export const nameReferences = list(struct({ ...gvk, fieldSpecs }));
export const selector = struct({ ...id, labelSelector: text, annotationSelector: text });
export const objectMeta = struct({ name: text, namespace: entry, labels: pairs, annotations: pairs });

export const patch = struct({
  path: entry,
  patch: entry,
  target: optional(selector),
  options: struct({ allowNameChange: flag, allowKindChange: flag }),
});

export const label = struct({
  pairs: placed(pairs),
  includeSelectors: flag,
  includeTemplates: flag,
  fields: fieldSpecs,
});
export const image = struct({ name: text, newName: text, newTag: text, tagSuffix: text, digest: text });
export const replica = struct({ name: text, count: placed(integer) });

const fieldOptions = struct({ delimiter: text, index: integer, encoding: text, create: flag });

export const replacement = struct({
  path: entry,
  source: optional(struct({ ...id, fieldPath: text, options: fieldOptions })),
  sourceValue: optional(text),
  targets: optional(
    list(struct({ select: optional(selector), reject: list(selector), fieldPaths: entries, options: fieldOptions })),
  ),
});

const variable = struct({
  name: text,
  objref: struct({ ...id, apiVersion: text }),
  fieldref: struct({ fieldPath: text }),
});

const generatorOptions = struct({ labels: pairs, annotations: pairs, disableNameSuffixHash: flag, immutable: flag });

const generatorShape = {
  name: text,
  namespace: text,
  behavior: text,
  literals: entries,
  files: entries,
  envs: entries,
  env: entry,
  options: generatorOptions,
};

const configMapGenerator = struct(generatorShape);
export const secretGenerator = struct({ ...generatorShape, type: text });

export const helmGlobals = struct({ chartHome: text, configHome: text });

export const helmChart = struct({
  name: text,
  version: text,
  repo: text,
  releaseName: text,
  namespace: text,
  valuesFile: text,
  additionalValuesFiles: texts,
  valuesInline: anything,
  valuesMerge: text,
  includeCRDs: flag,
  skipHooks: flag,
  skipTests: flag,
  apiVersions: texts,
  kubeVersion: text,
  nameTemplate: text,
  debug: flag,
  devel: flag,
});

const legacyHelmChart = struct({
  chartName: text,
  chartVersion: text,
  chartRepoUrl: text,
  chartRepoName: text,
  chartHome: text,
  helmBin: text,
  helmHome: text,
  values: text,
  valuesLocal: anything,
  valuesMerge: text,
  releaseName: text,
  releaseNamespace: text,
  extraArgs: texts,
});

export const kustomization = struct({
  apiVersion: entry,
  kind: entry,
  metadata: optional(objectMeta),
  resources: entries,
  bases: entries,
  components: entries,
  configurations: entries,
  crds: entries,
  openapi: optional(placed(pairs)),
  configMapGenerator: list(configMapGenerator),
  secretGenerator: list(secretGenerator),
  generatorOptions: optional(generatorOptions),
  helmGlobals: optional(helmGlobals),
  helmCharts: list(helmChart),
  helmChartInflationGenerator: list(legacyHelmChart),
  generators: entries,
  patchesStrategicMerge: entries,
  patches: list(patch),
  namespace: entry,
  namePrefix: entry,
  nameSuffix: entry,
  labels: list(label),
  commonLabels: placed(pairs),
  commonAnnotations: placed(pairs),
  patchesJson6902: list(patch),
  replicas: list(replica),
  images: list(image),
  imageTags: list(image),
  replacements: list(replacement),
  transformers: entries,
  validators: entries,
  vars: list(variable),
  buildMetadata: entries,
  sortOptions: optional(
    struct({ order: text, legacySortOptions: optional(struct({ orderFirst: texts, orderLast: texts })) }),
  ),
});

export type Kustomization = Decoded<typeof kustomization>;
export type TargetSelector = Decoded<typeof selector>;
export type Patch = Decoded<typeof patch>;
export type Label = Decoded<typeof label>;
export type Image = Decoded<typeof image>;
export type Replica = Decoded<typeof replica>;
export type Replacement = Decoded<typeof replacement>;
export type FieldOptions = Decoded<typeof fieldOptions>;
export type Var = Decoded<typeof variable>;
export type GeneratorOptions = Decoded<typeof generatorOptions>;
export type DataGenerator = Decoded<typeof configMapGenerator> & { readonly type?: string };
