import {
  type FieldReader,
  flag,
  list,
  mapping,
  type ReadStruct,
  type Shape,
  struct,
  values,
} from "../../kubernetes/lenient.js";
import type { Manifest } from "../../model/index.js";
import { remember } from "../../util/index.js";

const text: FieldReader<string | undefined> = (value) => (typeof value === "string" ? value : undefined);
const name: FieldReader<string> = (value) => (typeof value === "string" ? value : "");
const version: FieldReader<string | number | undefined> = (value) =>
  typeof value === "string" || typeof value === "number" ? value : undefined;

/** Reads a manifest's `spec`, once however often it is asked. */
function specReader<S extends Shape>(shape: S): (manifest: Manifest) => ReadStruct<S> {
  const read = struct(shape);
  const specs = new WeakMap<Manifest, ReadStruct<S>>();
  return (manifest) => remember(specs, manifest, () => read(manifest.spec));
}

const reference = { kind: name, name, namespace: text };
const kubeConfig = struct({ secretRef: struct({ name: text, key: text }), configMapRef: struct({ name: text }) });
const commonMetadata = struct({ labels: mapping, annotations: mapping });

export interface Reference {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

export const kustomizationSpec = specReader({
  path: name,
  sourceRef: struct(reference),
  prune: flag,
  force: flag,
  suspend: flag,
  wait: flag,
  deletionPolicy: text,
  targetNamespace: text,
  namePrefix: text,
  nameSuffix: text,
  patches: values,
  images: values,
  components: list(name),
  ignoreMissingComponents: flag,
  commonMetadata,
  decryption: struct({ provider: text }),
  healthChecks: list(struct({ ...reference, apiVersion: name })),
  kubeConfig,
  postBuild: struct({
    substitute: mapping,
    substituteFrom: list(struct({ kind: name, name })),
    substituteStrategy: text,
  }),
});
export type KustomizationSpec = ReturnType<typeof kustomizationSpec>;

/** Kustomizations, HelmReleases and ResourceSets share this field. Only the last name a kind. */
export const dependentSpec = specReader({
  dependsOn: list(struct({ ...reference, apiVersion: name, readyExpr: text })),
});

/** A GitRepository, an OCIRepository or a Bucket. */
export const sourceSpec = specReader({
  url: text,
  endpoint: text,
  bucketName: name,
  ref: struct({ branch: text, tag: text, semver: text, commit: text, digest: text, name: text, semverFilter: text }),
  layerSelector: struct({ mediaType: text }),
  insecure: flag,
  ignore: name,
  sparseCheckout: list(name),
  include: list(struct({ repository: struct({ name }), fromPath: name, toPath: text })),
});

export const artifactGeneratorSpec = specReader({
  sources: list(struct({ ...reference, alias: name })),
  pathPattern: text,
  artifacts: list(struct({ name, copy: list(struct({ from: name, to: name, exclude: list(name), strategy: text })) })),
});
export type CopyOperation = ReturnType<typeof artifactGeneratorSpec>["artifacts"][number]["copy"][number];

/** The spec of a HelmChart, which is also `chart.spec` in a HelmRelease. */
export const helmChartSpec = struct({
  chart: name,
  version,
  sourceRef: struct(reference),
  valuesFiles: list(name),
  ignoreMissingValuesFiles: flag,
  reconcileStrategy: text,
});

export const helmReleaseSpec = specReader({
  releaseName: text,
  targetNamespace: text,
  storageNamespace: text,
  suspend: flag,
  chart: struct({ spec: struct({ chart: text, sourceRef: struct(reference) }) }),
  chartRef: struct(reference),
  kubeConfig,
  install: struct({ crds: text, skipCRDs: flag, disableSchemaValidation: flag }),
  upgrade: struct({
    chartNameChangeStrategy: text,
    preserveValues: flag,
    disableSchemaValidation: flag,
    strategy: struct({ name: text }),
    remediation: mapping,
  }),
  postRenderers: values,
  postRenderStrategy: text,
  commonMetadata,
  values: mapping,
  valuesFrom: list(struct({ kind: name, name, valuesKey: text, targetPath: text, literal: flag, optional: flag })),
});

export type HelmReleaseSpec = ReturnType<typeof helmReleaseSpec>;

const templates = { resources: values, resourcesTemplate: text };

export const resourceSetSpec = specReader({
  ...templates,
  steps: list(struct(templates)),
  inputs: list(mapping),
  inputsFrom: list(struct({ name: text, selector: mapping })),
  inputStrategy: struct({ name: text }),
  commonMetadata,
});
export type ResourceSetSpec = ReturnType<typeof resourceSetSpec>;

/** The spec of a FluxInstance, which is also `instance` in the values of its chart. */
export const instanceSpec = specReader({
  distribution: struct({ version }),
  sync: struct({ kind: text, name: text, url: text, ref: text, path: text, interval: text }),
  kustomize: struct({ patches: values }),
});
