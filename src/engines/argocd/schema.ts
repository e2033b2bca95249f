import { type FieldReader, flag, list, mapping, optional, struct, values } from "../../kubernetes/lenient.js";
import { isMapping } from "../../util/index.js";

const string: FieldReader<string> = (value) => (value === undefined || typeof value === "object" ? "" : String(value));
const givenFlag: FieldReader<boolean | undefined> = (value) => (typeof value === "boolean" ? value : undefined);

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
  valuesObject: optional(mapping),
  parameters: list(struct({ name: string, value: string, forceString: flag })),
  fileParameters: list(struct({ name: string, path: string })),
  passCredentials: flag,
  skipCrds: flag,
  skipTests: flag,
  skipSchemaValidation: flag,
});

export const readSource = struct({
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

const destination = struct({ server: string, name: string, namespace: string });

export const readProject = struct({ spec: struct({ destinations: list(destination), sourceRepos: list(string) }) });

export const readApplication = struct({
  metadata: struct({ finalizers: list(string) }),
  spec: struct({
    destination,
    syncPolicy: struct({
      automated: optional(struct({ enabled: givenFlag, prune: flag, allowEmpty: flag })),
      syncOptions: list(string),
      managedNamespaceMetadata: optional(mapping),
    }),
  }),
});

export const readApplicationSet = struct({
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

export const readGitGenerator = struct({
  repoURL: string,
  revision: string,
  directories: gitPatterns,
  files: gitPatterns,
  pathParamPrefix: string,
  values: mapping,
});

export type SourceSpec = ReturnType<typeof readSource>;
export type Application = ReturnType<typeof readApplication>;
export type Project = ReturnType<typeof readProject>;
export type ApplicationSet = ReturnType<typeof readApplicationSet>;
export type GitGenerator = ReturnType<typeof readGitGenerator>;

/** Whether a parsed value is all Go zero values. */
export function isZero(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isMapping(value) ? Object.values(value).every(isZero) : !value;
}
