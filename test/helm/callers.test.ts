import { expect, test } from "vitest";
import { objectsOf, webApp } from "../engines/argocd/support.js";
import { application, claim, configMap, helmRelease, kustomization, manifest } from "../support/manifests.js";
import { contentOf, entriesOf, graphOf, lintFiles, planOf, treeOf } from "../support/repository.js";
import { chartFiles, cluster, localRelease, ownerNamed } from "./support.js";

const CIPHERTEXT = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]";
const when = (condition, object) => `{{- if ${condition} }}\n${contentOf(object)}{{- end }}\n`;
const settings =
  "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  text: {{ .Values.text | quote }}\n";
const CHART = chartFiles(
  { "claim.yaml": when(".Values.persistent", claim("data")), "settings.yaml": settings },
  "persistent: true\n",
);
const crd = (kind) =>
  manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${kind.toLowerCase()}s.example.com`, {
    spec: { group: "example.com", names: { kind }, scope: "Namespaced", versions: [{ name: "v1", served: true }] },
  });

const CALLERS = {
  HelmRelease: (values) => cluster(localRelease({ values })),
  Application: (valuesObject) => ({
    "app.yaml": webApp(
      { path: "chart", helm: { valuesObject } },
      { destination: { name: "in-cluster", namespace: "shop" } },
    ),
  }),
  Helmfile: (values) => ({
    "helmfile.yaml": { releases: [{ name: "web", namespace: "shop", chart: "./chart", values: [values] }] },
  }),
  helmCharts: (valuesInline) => ({
    "app.yaml": webApp(),
    "web/kustomization.yaml": kustomization([], {
      namespace: "shop",
      helmGlobals: { chartHome: ".." },
      helmCharts: [{ name: "chart", valuesInline }],
    }),
  }),
};

test.each(Object.entries(CALLERS))("%s: a value that switches a claim off deletes it", (_, caller) => {
  const result = planOf({ ...CHART, ...caller({ text: "a" }) }, caller({ text: "a", persistent: false }));
  expect(entriesOf(result)).toEqual(["delete certain PersistentVolumeClaim/shop/data"]);
  expect(result.unchecked).toEqual([]);
});

test("an empty valuesObject suppresses an Application's values", () => {
  const app = (helm) => ({ "app.yaml": webApp({ path: "chart", helm }) });
  const values = "persistent: false";
  expect(entriesOf(planOf({ ...CHART, ...app({}) }, app({ values })))).toHaveLength(1);
  expect(entriesOf(planOf({ ...CHART, ...app({}) }, app({ values, valuesObject: {} })))).toEqual([]);
});

test("an uninstall spares crds/, hooks and what is marked keep", () => {
  const marked = (name, annotations) => contentOf(claim(name, { metadata: { annotations } }));
  const files = {
    ...chartFiles({
      "data.yaml": contentOf(claim("data")),
      "kept.yaml": marked("kept", { "helm.sh/resource-policy": "keep" }),
      "hook.yaml": marked("hook", { "helm.sh/hook": "pre-install" }),
    }),
    "chart/crds/crd.yaml": crd("Widget"),
    ...cluster(localRelease(), configMap("shop/other")),
  };
  expect(entriesOf(planOf(files, cluster(configMap("shop/other")))).filter((it) => it.startsWith("delete"))).toEqual([
    "delete certain HelmRelease/shop/web",
    "delete certain PersistentVolumeClaim/shop/data",
  ]);
});

test("an upgrade leaves a CRD that goes from crds/", () => {
  const base = {
    ...CHART,
    "chart/crds/crd.yaml": crd("Widget"),
    ...cluster(localRelease({}, { reconcileStrategy: "Revision" })),
  };
  expect(entriesOf(planOf(base, { "chart/crds/crd.yaml": null }))).toEqual([
    "orphan certain CustomResourceDefinition/widgets.example.com",
  ]);
});

test("post-renderers and commonMetadata change all but crds/", () => {
  const patch = JSON.stringify({ ...claim("data"), $patch: "delete" });
  const spec = { postRenderers: [{ kustomize: { patches: [{ patch }] } }], commonMetadata: { labels: { team: "a" } } };
  const { objects } = ownerNamed({ ...CHART, "chart/crds/crd.yaml": crd("Widget"), ...cluster(localRelease(spec)) });
  expect(objects.map(({ id, manifest }) => [id.kind, manifest.metadata.labels])).toEqual([
    ["CustomResourceDefinition", undefined],
    ["ConfigMap", { team: "a" }],
  ]);
});

test("valuesFiles replace the chart's values.yaml", () => {
  const files = {
    ...CHART,
    "prod.yaml": { text: "prod" },
    ...cluster(localRelease({}, { valuesFiles: ["./prod.yaml"] })),
  };
  expect(ownerNamed(files).objects.map(({ manifest }) => manifest.data)).toEqual([{ text: "prod" }]);
});

test("a chart that Helm refuses fails at the release, beside the template's line", () => {
  const { findings } = lintFiles({
    ...chartFiles({ "a.yaml": '\n{{ required "set it" .Values.host }}' }),
    ...cluster(localRelease()),
  });
  expect(findings).toMatchObject([
    {
      rule: "build-failure",
      severity: "error",
      file: "apps/all.yaml",
      related: [{ file: "chart/templates/a.yaml", line: 2 }],
    },
  ]);
});

test("values that cannot be read make no failure and nothing certain", () => {
  const release = localRelease({ valuesFrom: [{ kind: "Secret", name: "elsewhere" }] });
  expect(ownerNamed({ ...CHART, ...cluster(release) })).toMatchObject({
    objects: [{ assumed: true }, { assumed: true }],
    unknowns: [{ reason: "helm-chart" }],
  });
  const needy = chartFiles({ "a.yaml": '{{ required "set it" .Values.host }}' });
  expect(ownerNamed({ ...needy, ...cluster(release) }).failure).toBeUndefined();
});

test("one encrypted value leaves the rest certain, and a plain one is known to be secret", () => {
  const valuesFrom = [{ kind: "Secret", name: "one", valuesKey: "key", targetPath: "text" }];
  const given = (key) =>
    ownerNamed({
      ...CHART,
      ...cluster(localRelease({ valuesFrom }), manifest("v1", "Secret", "shop/one", { stringData: { key } })),
    });
  expect(given(CIPHERTEXT).unknowns).toEqual([]);
  expect(given(CIPHERTEXT).objects.map(({ assumed }) => assumed)).toEqual([false, false]);
  expect(given("correct-horse").secretValues).toContain("correct-horse");
});

test("an API is served if its CRD is on the cluster, and may be if it is not", () => {
  const files = chartFiles({ "a.yaml": when('.Capabilities.APIVersions.Has "example.com/v1/Widget"', claim("data")) });
  expect(ownerNamed({ ...files, ...cluster(localRelease(), crd("Widget")) }).objects).toMatchObject([
    { assumed: false },
  ]);
  expect(ownerNamed({ ...files, ...cluster(localRelease(), crd("Other")) }).objects).toMatchObject([{ assumed: true }]);
});

test("versions.kubernetes is the version that a chart sees", () => {
  const files = {
    ...chartFiles({ "a.yaml": when('eq .Capabilities.KubeVersion.Minor "29"', claim("old")) }),
    ...cluster(localRelease()),
  };
  expect(objectsOf(ownerNamed(files))).toEqual([]);
  expect(objectsOf(ownerNamed(files, "web", { versions: { kubernetes: "1.29" } }))).toEqual([
    "PersistentVolumeClaim/shop/old",
  ]);
});

test("an Application that a chart renders is an owner", () => {
  const files = {
    ...chartFiles({ "a.yaml": contentOf(application("child", "data")) }),
    "data/claim.yaml": claim("data"),
  };
  const { owners } = graphOf({ ...files, "app.yaml": webApp({ path: "chart" }) });
  expect(owners.map(({ id, parent }) => [id.name, parent?.id.name])).toEqual([
    ["web", undefined],
    ["child", "web"],
  ]);
});

test("a downloaded chart is rendered, and its objects are placed at the release", () => {
  const repository = manifest("source.toolkit.fluxcd.io/v1", "HelmRepository", "shop/charts", {
    spec: { url: "https://charts.example.com" },
  });
  const tree = treeOf(CHART);
  const find = ({ url, name }) => (`${url}/${name}` === "https://charts.example.com/web" ? { tree } : { hint: "No." });
  const { objects } = ownerNamed(cluster(helmRelease("shop/web", "web"), repository), "web", { artifacts: { find } });
  expect(objects.map(({ origin }) => origin.place.file)).toEqual(["apps/all.yaml", "apps/all.yaml"]);
});

test("both answers are tried for an API that only another leads to, and beside one that the chart refuses", () => {
  const has = (group) => `.Capabilities.APIVersions.Has "${group}.example.com/v1"`;
  const files = chartFiles({
    "a.yaml": `{{ if ${has("a")} }}\n${when('has "b.example.com/v1" .Capabilities.APIVersions', claim("data"))}{{ end }}`,
    "b.yaml": `{{ if ${has("c")} }}{{ fail "not there" }}{{ end }}`,
  });
  const result = planOf(
    { ...files, ...cluster(localRelease({}, { reconcileStrategy: "Revision" })) },
    { "chart/templates/a.yaml": null },
  );
  expect(entriesOf(result)).toEqual(["delete possible PersistentVolumeClaim/shop/data"]);
});

test("a chart that keeps asking for new APIs is an unknown", () => {
  const asking = '{{ $_ := .Capabilities.APIVersions.Has (print "example.com/v" (len .Capabilities.APIVersions)) }}';
  const { unknowns } = ownerNamed({ ...chartFiles({ "a.yaml": asking }), ...cluster(localRelease()) });
  expect(unknowns).toMatchObject([{ hint: expect.stringContaining("too many APIs") }]);
});

test("a chart that refuses a Kubernetes version fails only if that version was named", () => {
  const refusing = '{{ if semverCompare ">=1.32" .Capabilities.KubeVersion.Version }}{{ fail "too new" }}{{ end }}';
  const files = { ...chartFiles({ "a.yaml": refusing }), ...cluster(localRelease()) };
  expect(ownerNamed(files)).toMatchObject({ failure: undefined, unknowns: [{ reason: "helm-chart" }] });
  expect(ownerNamed(files, "web", { versions: { kubernetes: "1.34" } }).failure.message).toContain("too new");
});

const STRICT = { ...CHART, "chart/values.schema.json": '{"properties":{"text":{"type":"string"}}}' };

test("a value that breaks the chart's schema fails at its own line", () => {
  const files = { ...STRICT, ...cluster(localRelease({ values: { text: 1 } })) };
  const [{ rule, file, line }] = lintFiles(files).findings;
  expect([rule, contentOf(files[file]).split("\n")[line - 1].trim()]).toEqual(["build-failure", "text: 1"]);
});

test.each([
  ["skips the schema", { skipSchemaValidation: true }, {}],
  ["skips it by default", {}, { helmDefaults: { skipSchemaValidation: true } }],
  [
    "may find more values outside the repository",
    { missingFileHandler: "Warn", values: [{ text: 1 }, "/etc/a.yaml"] },
    {},
  ],
])("a Helmfile release that %s does not fail", (_, release, state) => {
  const releases = [{ name: "web", chart: "./chart", values: [{ text: 1 }], ...release }];
  expect(lintFiles({ ...STRICT, "helmfile.yaml": { ...state, releases } }).findings).toEqual([]);
});

const REGISTRY = "oci://registry.example.com/charts";
const PINNED = { kind: "oci", url: `${REGISTRY}/db`, digest: "sha256:ab", unpacksChart: true };
const helmfileOf = (chart, version) => ({
  "helmfile.yaml": { releases: [{ name: "db", chart: `${REGISTRY}/${chart}`, version }] },
});

test.each([
  ["a tag in a Helmfile chart", helmfileOf("db:1.0.0"), { kind: "chart", url: REGISTRY, name: "db", version: "1.0.0" }],
  ["a digest in a Helmfile chart", helmfileOf("db:1.0.0@sha256:ab"), PINNED],
  ["a digest in a Helmfile version", helmfileOf("db", "1.0.0@sha256:ab"), PINNED],
  [
    "an Application's OCI source",
    { "app.yaml": application("db", ".", { source: { repoURL: PINNED.url, path: ".", targetRevision: "sha256:ab" } }) },
    PINNED,
  ],
])("%s is looked up as that chart", (_, files, reference) => {
  const asked = [];
  lintFiles(files, { settings: { artifacts: { find: (it) => asked.push(it) && { hint: "" } } } });
  expect(asked[0]).toEqual(reference);
});
