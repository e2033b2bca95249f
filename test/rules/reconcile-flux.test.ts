import { describe, expect, test } from "vitest";
import { reportsOf, source, withApps } from "../engines/flux/support.js";
import {
  annotated,
  configMap,
  deployment,
  fluxKustomization,
  helmRelease,
  helmRepository,
  kustomization,
  manifest,
} from "../support/manifests.js";
import { REMOTE } from "../support/repository.js";
import { ENC } from "../support/sops.js";

const severities = (rule, objects, spec = {}, files = {}) =>
  reportsOf(rule, withApps({ "apps/all.yaml": objects, ...files }, spec)).findings.map(({ severity }) => severity);
const crd = (scope) =>
  manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "queues.example.com", {
    spec: { group: "example.com", scope, names: { kind: "Queue" } },
  });
const queue = (id) => manifest("example.com/v1", "Queue", id);
const variables = (substitute) => ({ postBuild: { substitute } });
const beside = (content, spec = {}) => ({
  "clusters/prod/more.yaml": fluxKustomization("more", "./more", spec),
  "more/kustomization.yaml": content,
});
const REMOTE_BASE = kustomization(["https://git.example.com/vendor/stack//deploy"]);

test.each([
  ["two objects", [configMap("a"), deployment("b")], ["error"]],
  ["a kind that a CRD makes namespaced", [crd("Namespaced"), queue("a")], ["error"]],
  ["a kind that a CRD makes cluster-scoped", [crd("Cluster"), queue("a")], []],
  ["a kind of no known scope", [queue("a")], []],
  ["an add-on's kind", [manifest("cert-manager.io/v1", "Issuer", "a")], ["error"]],
  ["an add-on's cluster-scoped kind", [manifest("cert-manager.io/v1", "ClusterIssuer", "a")], []],
])("flux-namespace-missing, with %s", (_, objects, expected) => {
  expect(severities("flux-namespace-missing", objects)).toEqual(expected);
});

test("flux-namespace-missing points at the object, not at what labels it", () => {
  const files = {
    "apps/kustomization.yaml": kustomization(["all.yaml"], { commonLabels: { app: "shop" } }),
    "apps/all.yaml": configMap("a"),
  };
  expect(reportsOf("flux-namespace-missing", withApps(files)).findings).toMatchObject([{ file: "apps/all.yaml" }]);
});

describe("flux-invalid-spec", () => {
  const child = (spec) => fluxKustomization("child", "./child", spec);
  const chart = (spec) => ({ spec: { chart: "db", sourceRef: { kind: "HelmRepository", name: "charts" }, ...spec } });

  test.each([
    ["no prune", child({ prune: undefined }), ["error"]],
    ["a null interval", child({ interval: null }), ["error"]],
    ["a quoted boolean", child({ prune: "true" }), ["error"]],
    ["a duration in days", child({ timeout: "1d" }), ["error"]],
    ["a duration of two units", child({ timeout: "1h30m" }), []],
    ["a name where a reference belongs", child({ dependsOn: ["db"] }), ["error"]],
    ["a mapping where a list belongs", child({ dependsOn: { name: "db" } }), ["error"]],
    ["a misspelt choice", child({ deletionPolicy: "orphan" }), ["error"]],
    ["a choice of a newer Flux", child({ deletionPolicy: "Archive" }), []],
    ["a misspelt key", child({ dependOn: [] }), ["warning"]],
    ["a misspelt required key", child({ prune: undefined, prunes: true }), ["error"]],
    ["a key of a newer Flux", child({ buildMetadata: [] }), []],
    ["an encrypted value", child({ interval: ENC }), []],
    ["a version that is a number", helmRelease("shop/db", "db", { chart: chart({ version: 1.2 }) }), ["error"]],
    ["values of any type", helmRelease("shop/db", "db", { values: [] }), []],
    ["no chart", helmRelease("shop/db", "db", { chart: undefined }), ["error"]],
    ["two charts", helmRelease("shop/db", "db", { chartRef: { kind: "OCIRepository", name: "db" } }), ["error"]],
  ])("with %s", (_, object, expected) => {
    expect(severities("flux-invalid-spec", [object])).toEqual(expected);
  });

  test.each([
    ["has no unit", variables({ every: "5" }), ["error"]],
    ["has one", variables({ every: "5m" }), []],
    ["is undefined", variables({ other: "5" }), []],
    ["cannot be seen", { postBuild: { substituteFrom: [{ kind: "Secret", name: "by-hand" }] } }, []],
  ])("with a variable that %s", (_, spec, expected) => {
    expect(severities("flux-invalid-spec", [child({ interval: "${every}" })], spec)).toEqual(expected);
  });
});

describe("non-string-value", () => {
  const withEnv = (value) =>
    deployment("shop/web", { spec: { template: { spec: { containers: [{ env: [{ name: "PORT", value }] }] } } } });

  test.each([
    ["a number in env", withEnv(80), {}, ["error"]],
    ["a variable that gives a number", withEnv("${port}"), variables({ port: "80" }), ["error"]],
    ["a variable that brings its quotes", withEnv("${port}"), variables({ port: '"80"' }), []],
    ["a boolean in stringData", manifest("v1", "Secret", "shop/a", { stringData: { tls: true } }), {}, ["error"]],
    ["an annotation, which kustomize quotes", annotated(configMap("shop/a"), { scrape: true }), {}, []],
    [
      "a variable in an annotation",
      annotated(configMap("shop/a"), { on: "${on}" }),
      variables({ on: "true" }),
      ["error"],
    ],
    ["the data of a custom resource", { ...queue("shop/a"), data: { size: 1 } }, {}, []],
  ])("with %s", (_, object, spec, expected) => {
    expect(severities("non-string-value", [object], spec)).toEqual(expected);
  });
});

describe("flux-source-missing", () => {
  const check = (objects, files = {}) => severities("flux-source-missing", objects, {}, files);
  const release = helmRelease("shop/db", "db");
  const otherRelease = (chart, values = {}) => ({
    "apps/more.yaml": [helmRepository("more/charts"), helmRelease("more/other", chart, { values })],
  });
  const withValues = (entry) => [
    helmRepository("shop/charts"),
    helmRelease("shop/db", "db", { valuesFrom: [{ kind: "Secret", name: "db-login", ...entry }] }),
  ];

  test.each([
    ["nothing else", {}, ["error"]],
    ["a remote base", beside(REMOTE_BASE), []],
    ["a remote base in another namespace", beside(REMOTE_BASE, { targetNamespace: "other" }), ["error"]],
    ["a remote bundle of CRDs", beside(kustomization(["https://example.com/stack/crds/all.yaml"])), ["error"]],
    ["a release of Flux itself", otherRelease("flux-operator"), ["error"]],
    ["a chart that makes sources", otherRelease("flux2-sync"), []],
    ["a chart whose values hold it", otherRelease("app", { extraObjects: [helmRepository("shop/charts")] }), []],
    ["a build that fails", beside(kustomization(["gone.yaml"])), []],
    ["a template that declares it", { "setup/charts.yaml.tmpl": helmRepository("shop/charts") }, ["warning"]],
  ])("beside %s", (_, files, expected) => {
    expect(check([release], files)).toEqual(expected);
  });

  test.each([
    ["its namespace", helmRepository("flux-system/charts"), "namespace: flux-system"],
    ["its name", helmRepository("shop/chart"), "mean chart?"],
    [
      "its kind",
      { ...source("GitRepository", "charts", { url: REMOTE }), metadata: { name: "charts", namespace: "shop" } },
      "GitRepository",
    ],
  ])("says what was meant, where %s differs", (_, other, remedy) => {
    const { findings } = reportsOf("flux-source-missing", withApps({ "apps/all.yaml": [release, other] }));
    expect(findings.map((finding) => finding.remedy)).toEqual([expect.stringContaining(remedy)]);
  });

  test.each([
    ["is required", withValues({}), ["warning"]],
    ["is optional", withValues({ optional: true }), []],
    ["an operator may make", [...withValues({}), manifest("example.com/v1", "Database", "shop/db")], []],
    [
      "an operator names with a prefix",
      [...withValues({}), manifest("example.com/v1", "User", "shop/login", { spec: { secretName: "db" } })],
      [],
    ],
    ["only ends like an object", [...withValues({}), manifest("example.com/v1", "User", "shop/login")], ["warning"]],
    [
      "takes two keys of one Secret",
      [
        helmRepository("shop/charts"),
        helmRelease("shop/db", "db", {
          valuesFrom: ["user", "host"].map((key) => ({
            kind: "Secret",
            name: "login",
            valuesKey: key,
            targetPath: key,
          })),
        }),
      ],
      ["warning"],
    ],
    [
      "is replicated",
      [
        ...withValues({}),
        annotated(manifest("v1", "Secret", "vault/db-login"), { "reflector.example.com/to": "shop" }),
      ],
      [],
    ],
  ])("with a valuesFrom that %s", (_, objects, expected) => {
    expect(check(objects)).toEqual(expected);
  });
});

describe("flux-crd-order", () => {
  const chart = {
    "charts/queues/Chart.yaml": { apiVersion: "v2", name: "queues", version: "1.0.0" },
    "charts/queues/crds/crd.yaml": crd("Namespaced"),
  };
  const sourceRef = { kind: "GitRepository", name: "flux-system", namespace: "flux-system" };
  const operator = helmRelease("shop/queues", "", { chart: { spec: { chart: "./charts/queues", sourceRef } } });

  test.each([
    ["a rendered chart beside it", [operator], chart, ["warning"]],
    ["a chart that is not rendered", [helmRelease("shop/queues", "queues")], {}, []],
    ["a remote base that may bring the CRD", [operator], { ...chart, ...beside(REMOTE_BASE) }, []],
    ["another owner that brings it too", [operator], { ...chart, "clusters/prod/crd.yaml": crd("Namespaced") }, []],
  ])("with %s", (_, objects, files, expected) => {
    expect(severities("flux-crd-order", [queue("shop/a"), ...objects], {}, files)).toEqual(expected);
  });
});
