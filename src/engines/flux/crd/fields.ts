// The fields of Flux's custom resources, from the `api` package of each controller. Only what every served version
// requires is marked as required, and a field that is not listed is taken for one of a newer Flux.

/** `mapping` is one with free keys. */
export type ScalarType = "string" | "boolean" | "integer" | "duration" | "mapping" | "any";

export type FieldType = ScalarType | { readonly oneOf: readonly string[] } | { readonly items: FieldType } | StructType;

export interface StructType {
  readonly fields: ReadonlyMap<string, FieldType>;
  readonly required: readonly string[];
}

/** A key may name several fields of one type. `!` after a name marks it as required. */
function struct(...groups: Readonly<Record<string, FieldType>>[]): StructType {
  const entries = groups
    .flatMap((group) => Object.entries(group))
    .flatMap(([names, type]) => names.split(" ").map((name) => ({ name, type })));
  return {
    fields: new Map(entries.map(({ name, type }) => [name.replace("!", ""), type])),
    required: entries.flatMap(({ name }) => (name.endsWith("!") ? name.slice(0, -1) : [])),
  };
}

const listOf = (items: FieldType): FieldType => ({ items });
const oneOf = (words: string): FieldType => ({ oneOf: words.split(" ") });

const strings = listOf("string");
const localReference = struct({ "name!": "string" });
const target = struct({ "group version kind name namespace labelSelector annotationSelector": "string" });
const metadata = struct({ "labels annotations": "mapping" });
const dataKind = oneOf("ConfigMap Secret");
const chartSourceKind = oneOf("HelmRepository GitRepository Bucket");
const reference = { "name! namespace apiVersion": "string" } as const;
const gitReference = struct({ "branch tag semver name commit": "string" });
const verification = struct({ provider: "string", secretRef: localReference });
const credentials = {
  "secretRef certSecretRef proxySecretRef": localReference,
  "provider serviceAccountName": "string",
} as const;
const polled = { "interval! timeout": "duration", suspend: "boolean" } as const;
const eventSources = listOf(struct(reference, { kind: "string", matchLabels: "mapping" }));

const overlay = {
  patches: listOf(struct({ patch: "string", target })),
  images: listOf(struct({ "name! newName newTag digest": "string" })),
};

/** What a Kustomization and a HelmRelease share. */
const applier = {
  ...polled,
  "targetNamespace serviceAccountName": "string",
  dependsOn: listOf(struct({ "name! namespace readyExpr": "string" })),
  kubeConfig: struct({ secretRef: struct({ "name! key": "string" }), configMapRef: localReference }),
  commonMetadata: metadata,
  healthCheckExprs: listOf(struct({ "apiVersion! kind current! inProgress failed": "string" })),
} as const;

const kustomization = struct(applier, overlay, {
  "sourceRef!": struct(reference, { "kind!": oneOf("GitRepository OCIRepository Bucket ExternalArtifact") }),
  "path namePrefix nameSuffix": "string",
  "prune! force wait ignoreMissingComponents": "boolean",
  retryInterval: "duration",
  deletionPolicy: oneOf("MirrorPrune Delete WaitForTermination Orphan"),
  components: strings,
  decryption: struct({ "provider!": oneOf("sops"), serviceAccountName: "string", secretRef: localReference }),
  healthChecks: listOf(struct(reference, { "kind!": "string" })),
  postBuild: struct({
    substitute: "mapping",
    substituteFrom: listOf(struct({ "kind!": dataKind, "name!": "string", optional: "boolean" })),
    substituteStrategy: "string",
  }),
});

const chart = {
  "chart! version": "string",
  reconcileStrategy: oneOf("ChartVersion Revision"),
  valuesFile: "string",
  valuesFiles: strings,
  ignoreMissingValuesFiles: "boolean",
  verify: verification,
} as const;

const helmAction = { timeout: "duration", "disableHooks disableWait disableWaitForJobs": "boolean" } as const;
const installation = {
  ...helmAction,
  "disableOpenAPIValidation disableSchemaValidation disableTakeOwnership": "boolean",
  crds: oneOf("Skip Create CreateReplace"),
  strategy: struct({ "name!": oneOf("RemediateOnFailure RetryOnFailure"), retryInterval: "duration" }),
} as const;
const remediation = { retries: "integer", "ignoreTestFailures remediateLastFailure": "boolean" } as const;

const helmRelease = struct(applier, {
  chart: struct({
    metadata,
    "spec!": struct(chart, { "sourceRef!": struct(reference, { kind: chartSourceKind }), interval: "duration" }),
  }),
  chartRef: struct(reference, { "kind!": oneOf("OCIRepository HelmChart ExternalArtifact") }),
  "releaseName storageNamespace postRenderStrategy": "string",
  maxHistory: "integer",
  persistentClient: "boolean",
  install: struct(installation, { "createNamespace replace skipCRDs": "boolean", remediation: struct(remediation) }),
  upgrade: struct(installation, {
    "cleanupOnFail force preserveValues": "boolean",
    chartNameChangeStrategy: "string",
    remediation: struct(remediation, { strategy: oneOf("rollback uninstall") }),
  }),
  rollback: struct(helmAction, { "cleanupOnFail force recreate": "boolean" }),
  uninstall: struct(helmAction, { keepHistory: "boolean", deletionPropagation: oneOf("background foreground orphan") }),
  test: struct({ "enable ignoreFailures": "boolean", timeout: "duration" }),
  driftDetection: struct({
    mode: oneOf("enabled warn disabled"),
    ignore: listOf(struct({ "paths!": strings, target })),
  }),
  postRenderers: listOf(struct({ kustomize: struct(overlay) })),
  values: "any",
  valuesFrom: listOf(
    struct({ "kind!": dataKind, "name! valuesKey targetPath": "string", "optional literal": "boolean" }),
  ),
});

/** The `spec` of each kind, by the first word of its group and its name. */
export const SPECS: ReadonlyMap<string, StructType> = new Map(
  Object.entries({
    "kustomize/Kustomization": kustomization,
    "helm/HelmRelease": helmRelease,
    "source/GitRepository": struct(polled, credentials, {
      "url! ignore": "string",
      ref: gitReference,
      recurseSubmodules: "boolean",
      sparseCheckout: strings,
      include: listOf(struct({ "repository!": localReference, "fromPath toPath": "string" })),
      verify: struct({ mode: "string", secretRef: localReference }),
    }),
    "source/OCIRepository": struct(polled, credentials, {
      "url! ignore": "string",
      ref: struct({ "tag semver semverFilter digest": "string" }),
      layerSelector: struct({ mediaType: "string", operation: oneOf("extract copy") }),
      insecure: "boolean",
      verify: verification,
    }),
    "source/Bucket": struct(polled, credentials, {
      "bucketName! endpoint! region prefix ignore": "string",
      insecure: "boolean",
    }),
    "source/HelmRepository": struct(credentials, {
      "url!": "string",
      type: oneOf("default oci"),
      "interval timeout": "duration",
      "suspend insecure passCredentials": "boolean",
    }),
    "source/HelmChart": struct(polled, chart, { "sourceRef!": struct(reference, { "kind!": chartSourceKind }) }),
    "notification/Alert": struct({
      "providerRef!": localReference,
      "eventSources!": eventSources,
      eventSeverity: oneOf("info error"),
      eventMetadata: "mapping",
      "inclusionList exclusionList": strings,
      summary: "string",
      suspend: "boolean",
    }),
    "notification/Provider": struct(credentials, {
      "type! address channel username proxy commitStatusExpr": "string",
      "interval timeout": "duration",
      suspend: "boolean",
    }),
    "notification/Receiver": struct({
      "type! resourceFilter": "string",
      "resources!": eventSources,
      events: strings,
      secretRef: localReference,
      interval: "duration",
      suspend: "boolean",
    }),
    "image/ImageRepository": struct(polled, credentials, {
      "image!": "string",
      exclusionList: strings,
      insecure: "boolean",
    }),
    "image/ImagePolicy": struct({
      "imageRepositoryRef!": struct(reference),
      "policy!": struct({
        semver: struct({ "range!": "string" }),
        "alphabetical numerical": struct({ order: "string" }),
      }),
      filterTags: struct({ "pattern extract": "string" }),
      digestReflectionPolicy: oneOf("Always IfNotPresent Never"),
      interval: "duration",
      suspend: "boolean",
    }),
    "image/ImageUpdateAutomation": struct(polled, {
      "sourceRef!": struct(reference, { kind: oneOf("GitRepository") }),
      git: struct({
        checkout: struct({ "ref!": gitReference }),
        "commit!": struct({ "author!": struct({ "email! name": "string" }), messageTemplate: "string" }),
        push: struct({ "branch refspec": "string", options: "mapping" }),
      }),
      update: struct({ "path strategy": "string" }),
    }),
  }),
);
