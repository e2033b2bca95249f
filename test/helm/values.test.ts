import { describe, expect, test } from "vitest";
import { placeOfValue } from "../../src/helm/index.js";
import { ownerIn, source, webApp } from "../engines/argocd/support.js";
import { configMap, helmRelease, kustomization, manifest } from "../support/manifests.js";
import { entriesOf, findingsOf, lintFiles, planOf, REMOTE } from "../support/repository.js";
import { cluster, ownerNamed, valuesOf } from "./support.js";

const CIPHERTEXT = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]";
const from = (name, fields = {}) => ({ kind: "ConfigMap", name, ...fields });
const release = (spec, ...others) => ownerNamed(cluster(helmRelease("shop/web", "web", spec), ...others));

describe("a HelmRelease", () => {
  test("is an owner whose chart is its unknown, and its own entry stands for that chart", () => {
    const base = cluster(helmRelease("shop/web", "web"), configMap("shop/other"));
    expect(ownerNamed(base)).toMatchObject({ parent: { id: { name: "apps" } }, unknowns: [{ reason: "helm-chart" }] });
    expect(lintFiles(base).coverage).toMatchObject({ owners: 3, complete: 2 });
    const result = planOf(base, cluster(configMap("shop/other")));
    expect(entriesOf(result)).toEqual(["delete certain HelmRelease/shop/web"]);
    expect(findingsOf(result).join()).not.toContain("change-deletes-unknown");
  });

  test("takes valuesFrom in order, then its own values", () => {
    const owner = release(
      {
        values: { c: "inline" },
        valuesFrom: [from("one"), from("two", { valuesKey: "more" }), from("gone", { optional: true })],
      },
      configMap("shop/one", { "values.yaml": "{a: one, b: one, c: one}" }),
      configMap("shop/two", { more: "{b: two, c: two}" }),
    );
    expect(valuesOf(owner)).toEqual({ a: "one", b: "two", c: "inline" });
    expect(owner.unknowns[0].values.map(({ unread }) => unread)).toEqual([undefined, undefined, undefined]);
    expect(placeOfValue(owner.unknowns[0].values, ["b"])).toMatchObject({ document: 2, path: ["data", "more", "b"] });
  });

  test.each([
    ["a", "3", {}, {}, { a: 3 }],
    ["a", '"3"', {}, {}, { a: "3" }],
    ["a", "x,b=y", { literal: true }, {}, { a: "x,b=y" }],
    ["a", "3", {}, { a: 1 }, { a: 1 }],
    ["a.b", "3", {}, { a: { b: 1 } }, { a: { b: 3 } }],
    ["a[0]", "3", {}, { a: [1, 2] }, { a: [3, 2] }],
  ])("sets the targetPath %s to %s", (targetPath, text, fields, values, expected) => {
    const valuesFrom = [from("one", { valuesKey: "key", targetPath, ...fields })];
    expect(valuesOf(release({ values, valuesFrom }, configMap("shop/one", { key: text })))).toEqual(expected);
  });

  test("has an unread layer for an encrypted Secret, and for one that git lacks", () => {
    const secret = manifest("v1", "Secret", "shop/one", { stringData: { "values.yaml": CIPHERTEXT } });
    const valuesFrom = ["one", "two"].map((name) => from(name, { kind: "Secret" }));
    const unread = { secret: true, unread: expect.any(String) };
    expect(release({ valuesFrom }, secret).unknowns[0].values).toMatchObject([unread, unread, {}]);
  });

  test("follows a patch to the line that sets a value", () => {
    const patch = { path: "patch.yaml" };
    const files = {
      ...cluster(helmRelease("shop/web", "web", { values: { a: 1, b: 1 } })),
      "apps/patch.yaml": helmRelease("shop/web", "web", { values: { b: 2 } }),
      "apps/kustomization.yaml": kustomization(["all.yaml"], { patches: [patch] }),
    };
    const { values } = ownerNamed(files).unknowns[0];
    expect(["a", "b"].map((key) => placeOfValue(values, [key]).file)).toEqual(["apps/all.yaml", "apps/patch.yaml"]);
  });

  test("takes its version from the OCIRepository that it names", () => {
    const spec = { url: "oci://registry.example.com/web", ref: { tag: "1.0.0", semver: "2.x" } };
    const repository = manifest("source.toolkit.fluxcd.io/v1", "OCIRepository", "shop/chart", { spec });
    const [unknown] = release({ chartRef: { kind: "OCIRepository", name: "chart" } }, repository).unknowns;
    expect(unknown.reference).toBe("oci://registry.example.com/web@2.x");
    expect(unknown.parameters.version.place).toMatchObject({ document: 1, path: ["spec", "ref", "semver"] });
  });
});

test("an Application gives files, inline values, then parameters by kind", () => {
  const helm = {
    valueFiles: ["$env/*.yml", "$env/a.yml"],
    values: "{c: ignored, z: ignored}",
    valuesObject: { c: "inline", d: "inline" },
    parameters: [
      { name: "e", value: "1", forceString: true },
      { name: "e", value: "2" },
      { name: "d", value: "$ARGOCD_APP_NAME,2" },
    ],
  };
  const chart = { repoURL: "https://charts.example.com", chart: "web", targetRevision: "1.0.0", helm };
  const app = webApp({}, { sources: [chart, { repoURL: REMOTE, ref: "env" }] });
  const owner = ownerIn({ "app.yaml": app, "a.yml": { a: "a", c: "a" }, "b.yml": { a: "b", b: "b" } });
  expect(valuesOf(owner)).toEqual({ a: "a", b: "b", c: "inline", d: "web,2", e: "1" });
  expect(owner.unknowns[0].paths).toEqual(["b.yml", "a.yml"]);
});

test("a Helmfile release gives values, secrets, set and setString", () => {
  const entry = {
    name: "web",
    chart: "stable/web",
    setString: [{ name: "e", value: 1 }],
    set: [
      { name: "d", value: "1,2" },
      { name: "e", value: 2 },
      { name: "f", values: [1, "x"] },
    ],
    secrets: ["secrets.yaml"],
    values: ["values.yaml.gotmpl", { b: "inline", c: "inline" }],
  };
  const owner = ownerNamed({
    "helmfile.yaml": { values: [{ tier: "gold" }], releases: [entry] },
    "values.yaml.gotmpl": "a: {{ .Release.Name }}-{{ .Values.tier }}\nb: file\n",
    "secrets.yaml": { c: CIPHERTEXT, sops: { mac: CIPHERTEXT } },
  });
  expect(owner.name).toBe("Release/default/web");
  expect(valuesOf(owner)).toEqual({ a: "web-gold", b: "inline", c: CIPHERTEXT, d: "1,2", e: "1", f: [1, "x"] });
});

test.each([
  ["override", { a: "file", b: "inline", c: "further" }],
  ["merge", { a: "file", b: "file", c: "further" }],
  ["replace", { b: "inline", c: "further" }],
])("helmCharts under valuesMerge: %s", (valuesMerge, expected) => {
  const chart = {
    name: "db",
    repo: "https://charts.example.com",
    valuesMerge,
    valuesInline: { b: "inline", c: "inline" },
  };
  const helmCharts = [{ ...chart, valuesFile: "values.yaml", additionalValuesFiles: ["further.yaml"] }];
  const owner = ownerIn({
    "app.yaml": webApp(source("web")),
    "web/kustomization.yaml": kustomization([], { helmCharts }),
    "web/values.yaml": { a: "file", b: "file" },
    "web/further.yaml": { c: "further" },
  });
  expect(valuesOf(owner)).toEqual(expected);
});
