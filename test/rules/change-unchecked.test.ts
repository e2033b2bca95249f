import { expect, test } from "vitest";
import { applicationSet } from "../engines/argocd/support.js";
import { application, bootstrap, claim, configMap, fluxKustomization, unfetchedChart } from "../support/manifests.js";
import { findingsOf, planOf, REMOTE } from "../support/repository.js";

const [DATA, KEPT] = [claim("shop/data"), configMap("shop/kept")];
const VENDOR = { kind: "OCIRepository", name: "vendor" };
const REMOVAL = { "shop/all.yaml": KEPT };
const chartOf = (object) => ({
  "root.yaml": application("root", "chart"),
  "chart/Chart.yaml": unfetchedChart("root"),
  "chart/templates/a.yaml": object,
});
const OF_APPS = chartOf(application("shop", "shop"));
const openPath = (repoURL) => ({
  "set.yaml": applicationSet([{ clusters: {} }], { app: { source: { repoURL, path: "{{metadata.labels.path}}" } } }),
});
const foreign = (path) => ({
  "own.yaml": application("own", "own"),
  "own/a.yaml": KEPT,
  "a.yaml": application("a", path, { source: { repoURL: "https://git.example.com/other/apps", path } }),
});
const inflating = (values) => ({
  "root.yaml": application("root", "argo"),
  "argo/kustomization.yaml": {
    helmCharts: [{ name: "apps", repo: "https://charts.example.com", valuesFile: "v.yaml" }],
  },
  "argo/v.yaml": values,
});
const OTHERS = { ".github/a.yaml": KEPT, "mkdocs.yml": "site_name: a", "shop/values.yaml": "a: 1" };
const warned = (layout, edits) =>
  findingsOf(planOf({ ...layout, "shop/all.yaml": [DATA, KEPT], ...OTHERS }, edits)).some((finding) =>
    finding.startsWith("warning change-unchecked"),
  );

test.each([
  ["a chart that makes Applications", OF_APPS, true],
  ["a path that a cluster gives", openPath(REMOTE), true],
  ["a path that a variable gives", { ...bootstrap(), "clusters/prod/a.yaml": fluxKustomization("a", "${APP}") }, true],
  ["a root outside the repository", { "a.yaml": fluxKustomization("a", "./", { sourceRef: VENDOR }) }, true],
  ["a source that asks for that path", foreign("./shop"), true],
  [
    "a Kustomization that may be applied by hand",
    { ...bootstrap(), "setup.yaml": fluxKustomization("a", "./shop") },
    true,
  ],
  [
    "one that does not prune",
    { ...bootstrap(), "setup.yaml": fluxKustomization("a", "./shop", { prune: false }) },
    false,
  ],
  ["a kustomization's chart of Applications", inflating({ source: { repoURL: REMOTE } }), true],
  ["a kustomization's other chart", inflating({ github: { repoURLPath: "{{.app.spec.source.repoURL}}" } }), false],
  ["a source that asks for another", foreign("./"), false],
  ["a chart that makes no Application", chartOf(KEPT), false],
  ["an open path in another repository", openPath("https://git.example.com/other/apps"), false],
  ["such a chart, if an owner is seen to read the file", { ...OF_APPS, "a.yaml": application("a", "shop") }, false],
])("a removal from a file may reach the cluster through %s", (_, layout, expected) => {
  expect(warned(layout, REMOVAL)).toBe(expected);
});

test.each([
  ["a deleted file", { "shop/all.yaml": null }, true],
  ["deleted values", { "shop/values.yaml": null }, true],
  ["another tool's file", { "mkdocs.yml": null }, false],
  ["an edit", { "shop/all.yaml": [DATA, configMap("shop/kept", { a: "b" })] }, true],
  ["a new file", { "shop/more.yaml": configMap("shop/more") }, false],
  ["a hidden directory", { ".github/a.yaml": null }, false],
])("beside a chart that makes Applications, %s", (_, edits, expected) => {
  expect(warned(OF_APPS, edits)).toBe(expected);
});

test("a path is not looked for below a directory that has nothing to do with its owner", () => {
  const base = { ...foreign("shop"), "docs/shop/all.yaml": DATA };
  expect(planOf(base, { "docs/shop/all.yaml": null }).findings).toEqual([]);
});

test("a source that the config calls external is believed", () => {
  const settings = { sources: [{ url: "https://git.example.com/other/apps", external: true }] };
  expect(planOf({ ...foreign("shop"), "shop/all.yaml": [DATA, KEPT] }, REMOVAL, { settings }).findings).toEqual([]);
});

const byVariable = (fallback) => `{{ env "WITH_DB" | default "${fallback}" }}`;
const BY_VALUE = '{{ .Values | get "db.enabled" false }}';

test.each([
  [byVariable(true), byVariable(false), ["change-unchecked"]],
  [BY_VALUE, "false", ["change-unchecked"]],
  [BY_VALUE, "true", []],
  ["false", BY_VALUE, []],
  [BY_VALUE, BY_VALUE, []],
  ["true", "false", ["change-deletes-workloads"]],
])("a release's installed goes from %s to %s", (before, after, rules) => {
  const helmfile = (installed) => ({
    "helmfile.yaml.gotmpl": `values:
  - {{ requiredEnv "CONFIG" }}/all.yaml
---
releases:
  - name: db
    chart: acme/db
    version: 1.0.0
    installed: ${installed}
`,
  });
  expect(planOf(helmfile(before), helmfile(after)).findings.map(({ rule }) => rule)).toEqual(rules);
});
