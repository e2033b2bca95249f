import * as z from "zod/mini";
import { isMapping, type Manifest, type Mapping, remember, type Value } from "../model/index.js";

// Every field falls back to its absent form, so that one odd value never hides an owner. Lists keep their indexes.

function or<T>(schema: z.ZodMiniType<T>, fallback: () => T): z.ZodMiniType<T> {
  // The default spares zod from building an issue for every field that is merely absent.
  return z.catch(z._default(schema, fallback as () => z.util.NoUndefined<T>), fallback as () => z.util.NoUndefined<T>);
}

const text = z.catch(z.optional(z.string()), undefined);
const name = or(z.string(), () => "");
const flag = or(z.boolean(), () => false);
const anything = z.custom<Value>();
const mapping = or<Mapping>(z.custom<Mapping>(isMapping), () => ({}));

function list<T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> {
  return or(z.array(item), () => []);
}

function fields<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniType<z.output<z.ZodMiniObject<Shape>>> {
  const schema = z.object(shape) as z.ZodMiniType<z.output<z.ZodMiniObject<Shape>>>;
  return or(schema, () => schema.parse({}));
}

/** Reads a manifest's `spec`, once however often it is asked. */
function specReader<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
): (manifest: Manifest) => z.output<z.ZodMiniObject<Shape>> {
  const schema = fields(shape);
  const specs = new WeakMap<Manifest, z.output<typeof schema>>();
  return (manifest) => remember(specs, manifest, () => schema.parse(manifest.spec));
}

const reference = { kind: name, name, namespace: text };
const commonMetadata = fields({ labels: mapping, annotations: mapping });

export interface Reference {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

export const kustomizationSpec = specReader({
  path: name,
  sourceRef: fields(reference),
  prune: flag,
  force: flag,
  suspend: flag,
  wait: flag,
  deletionPolicy: text,
  targetNamespace: text,
  namePrefix: text,
  nameSuffix: text,
  patches: list(anything),
  images: list(anything),
  components: list(name),
  ignoreMissingComponents: flag,
  commonMetadata,
  decryption: fields({ provider: text }),
  healthChecks: list(fields({ ...reference, apiVersion: name })),
  kubeConfig: fields({ secretRef: fields({ name: text, key: text }), configMapRef: fields({ name: text }) }),
  postBuild: fields({
    substitute: mapping,
    substituteFrom: list(fields({ kind: name, name })),
    substituteStrategy: text,
  }),
});
export type KustomizationSpec = ReturnType<typeof kustomizationSpec>;

/** Kustomizations, HelmReleases and ResourceSets share this field. Only the last name a kind. */
export const dependentSpec = specReader({
  dependsOn: list(fields({ ...reference, apiVersion: name, readyExpr: text })),
});

/** A GitRepository, an OCIRepository or a Bucket. */
export const sourceSpec = specReader({
  url: text,
  endpoint: text,
  bucketName: name,
  ref: fields({ branch: text, tag: text, semver: text, commit: text, digest: text, name: text }),
  ignore: name,
  sparseCheckout: list(name),
  include: list(fields({ repository: fields({ name }), fromPath: name, toPath: text })),
});

export const artifactGeneratorSpec = specReader({
  sources: list(fields({ ...reference, alias: name })),
  pathPattern: text,
  artifacts: list(fields({ name, copy: list(fields({ from: name, to: name, exclude: list(name), strategy: text })) })),
});
export type CopyOperation = ReturnType<typeof artifactGeneratorSpec>["artifacts"][number]["copy"][number];

export const helmReleaseSpec = specReader({
  releaseName: text,
  targetNamespace: text,
  storageNamespace: text,
  suspend: flag,
  chart: fields({ spec: fields({ chart: text, sourceRef: fields(reference) }) }),
  chartRef: fields(reference),
  upgrade: fields({ chartNameChangeStrategy: text }),
  values: mapping,
  valuesFrom: list(fields({ kind: name, name, valuesKey: text, targetPath: text })),
});

const templates = { resources: list(anything), resourcesTemplate: text };

export const resourceSetSpec = specReader({
  ...templates,
  steps: list(fields(templates)),
  inputs: list(mapping),
  inputsFrom: list(fields({ name: text, selector: mapping })),
  inputStrategy: fields({ name: text }),
  commonMetadata,
});
export type ResourceSetSpec = ReturnType<typeof resourceSetSpec>;

/** The spec of a FluxInstance, which is also `instance` in the values of its chart. */
export const instanceSpec = specReader({
  distribution: fields({ version: z.catch(z.optional(z.union([z.string(), z.number()])), undefined) }),
  sync: fields({ kind: text, name: text, url: text, ref: text, path: text, interval: text }),
  kustomize: fields({ patches: list(anything) }),
});
