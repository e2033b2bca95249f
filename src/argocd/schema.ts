import * as z from "zod/mini";
import { isMapping, type Mapping, type Value } from "../model/index.js";

/**
 * A field that is absent or of the wrong type reads as its Go zero value, so that one odd field never hides an owner.
 * Most are absent, and the default spares zod the error that it would build for each only to catch it.
 */
function orZero<T extends z.core.SomeType>(schema: T, zero: z.core.util.NoUndefined<z.output<T>>) {
  return z.catch(z._default(schema, zero), zero);
}

function struct<T extends z.core.$ZodLooseShape>(shape: T) {
  const object = z.object(shape);
  return orZero(object, object.parse({}) as z.core.util.NoUndefined<z.output<typeof object>>);
}

const string = orZero(z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String)), "");
const flag = orZero(z.boolean(), false);
const mapping = orZero(z.custom<Mapping>(isMapping), {});
const list = <T extends z.core.SomeType>(item: T) => orZero(z.array(item), []);
const values = list(z.custom<Value>());
const optional = <T extends z.core.SomeType>(schema: T) => z.catch(z.optional(schema), undefined);

const directory = struct({
  recurse: flag,
  include: string,
  exclude: string,
  disableExtensionFilter: flag,
  jsonnet: struct({ extVars: values, tlas: values, libs: list(string) }),
});

const kustomize = struct({
  namePrefix: string,
  nameSuffix: string,
  namespace: string,
  version: string,
  kubeVersion: string,
  apiVersions: values,
  images: list(string),
  replicas: values,
  patches: values,
  components: list(string),
  ignoreMissingComponents: flag,
  commonLabels: mapping,
  commonAnnotations: mapping,
  labelWithoutSelector: flag,
  labelIncludeTemplates: flag,
});

const helm = struct({
  releaseName: string,
  namespace: string,
  version: string,
  kubeVersion: string,
  apiVersions: list(string),
  valueFiles: list(string),
  ignoreMissingValueFiles: flag,
  values: string,
  valuesObject: mapping,
  parameters: list(struct({ name: string, value: string, forceString: flag })),
  fileParameters: list(struct({ name: string, path: string })),
  passCredentials: flag,
  skipCrds: flag,
  skipTests: flag,
  skipSchemaValidation: flag,
});

export const SOURCE = struct({
  repoURL: string,
  path: string,
  chart: string,
  targetRevision: string,
  ref: string,
  directory,
  kustomize,
  helm,
  plugin: struct({ name: string }),
});

export const APPLICATION = struct({
  metadata: struct({ finalizers: list(string) }),
  spec: struct({
    destination: struct({ server: string, name: string, namespace: string }),
    syncPolicy: struct({
      automated: optional(z.object({ enabled: optional(z.boolean()), prune: flag, allowEmpty: flag })),
      syncOptions: list(string),
      managedNamespaceMetadata: optional(z.object({})),
    }),
  }),
});

export const APPLICATION_SET = struct({
  spec: struct({
    goTemplate: flag,
    goTemplateOptions: list(string),
    generators: list(mapping),
    template: mapping,
    templatePatch: string,
    syncPolicy: struct({ preserveResourcesOnDeletion: flag, applicationsSync: string }),
  }),
});

const gitPatterns = list(struct({ path: string, exclude: flag }));

export const GIT_GENERATOR = struct({
  repoURL: string,
  revision: string,
  directories: gitPatterns,
  files: gitPatterns,
  pathParamPrefix: string,
  values: mapping,
});

export type SourceSpec = z.infer<typeof SOURCE>;
export type Application = z.infer<typeof APPLICATION>;
export type ApplicationSet = z.infer<typeof APPLICATION_SET>;
export type GitGenerator = z.infer<typeof GIT_GENERATOR>;

/** Whether a parsed value is all Go zero values. */
export function isZero(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isMapping(value) ? Object.values(value).every(isZero) : !value;
}
