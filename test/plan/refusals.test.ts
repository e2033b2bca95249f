import { describe, expect, test } from "vitest";
import { source, withApps } from "../engines/flux/support.js";
import {
  application,
  claim,
  configMap,
  fluxKustomization,
  helmRelease,
  helmRepository,
  kustomization,
  manifest,
} from "../support/manifests.js";
import { entriesOf, planOf, REMOTE, treeOf } from "../support/repository.js";

const rulesOf = (result) => result.findings.map(({ rule }) => rule);
const DATA = { "apps/data.yaml": claim("shop/data"), "apps/settings.yaml": configMap("shop/settings") };
const REMOVAL = { "apps/data.yaml": null };
const LOST = "delete certain PersistentVolumeClaim/shop/data";
const APPS = "clusters/prod/apps.yaml";
const from = (name) => ({
  [APPS]: fluxKustomization("apps", "./apps", { sourceRef: { kind: "GitRepository", name } }),
});

describe.each([
  ["flux-namespace-missing", { "apps/more.yaml": configMap("more") }],
  ["non-string-value", { "apps/more.yaml": configMap("shop/more", { port: 80 }) }],
  ["flux-invalid-spec", { "apps/more.yaml": source("GitRepository", "more", { url: REMOTE, interval: "5" }) }],
  ["flux-source-missing", from("flux-sytem")],
])("an apply that is refused, as %s reports", (rule, fault) => {
  const working = withApps(DATA);
  const refused = { ...working, ...fault, ...REMOVAL };
  const mend = { "apps/more.yaml": null, [APPS]: working[APPS] };

  test("prunes nothing", () => {
    const result = planOf(working, { ...fault, ...REMOVAL });
    expect([entriesOf(result), rulesOf(result)]).toEqual([[], [rule]]);
  });

  test("prunes what has piled up once it is mended", () => {
    expect(entriesOf(planOf(refused, mend, { comparison: { ancestors: () => [treeOf(working)] } }))).toEqual([LOST]);
  });
});

describe("a namespace line", () => {
  const files = (fields) => ({
    "apps/kustomization.yaml": kustomization(["all.yaml"], fields),
    "apps/all.yaml": [helmRelease("db", "db"), helmRepository("charts"), claim("data")],
  });
  const [named, unnamed] = [files({ namespace: "shop" }), files({})];

  test("that is dropped uninstalls nothing", () => {
    const result = planOf(withApps(named), unnamed);
    expect([entriesOf(result), rulesOf(result)]).toEqual([[], ["flux-namespace-missing"]]);
  });

  test.each([
    ["an earlier revision", [treeOf(withApps(named))]],
    ["no history", []],
  ])("that comes back replaces nothing, with %s", (_, ancestors) => {
    const result = planOf(withApps(unnamed), named, { comparison: { ancestors: () => ancestors } });
    expect([entriesOf(result), result.findings.filter(({ severity }) => severity === "error")]).toEqual([[], []]);
  });
});

test.each([
  [
    "an object that Flux skips",
    manifest("v1", "ConfigMap", "more", { metadata: { labels: { "kustomize.toolkit.fluxcd.io/ssa": "Ignore" } } }),
  ],
  ["labels that Flux drops", manifest("v1", "ConfigMap", "shop/more", { metadata: { labels: { tier: 1 } } })],
  ["a key that a newer Flux may know", source("GitRepository", "more", { url: REMOTE, suspended: true })],
])("%s does not stop a prune", (_, object) => {
  expect(entriesOf(planOf(withApps(DATA), { "apps/more.yaml": object, ...REMOVAL }))).toEqual([LOST]);
});

test("a source that may be made by hand does not hide a deletion", () => {
  const base = withApps({ ...DATA, ...from("platform") });
  const settings = { sources: [{ url: "GitRepository/flux-system/platform" }] };
  expect(entriesOf(planOf(base, REMOVAL, { settings }))).toEqual([LOST]);
});

test("a turn to a source that nothing applies deletes nothing", () => {
  const result = planOf(withApps(DATA), from("platform"));
  expect([entriesOf(result), rulesOf(result)]).toEqual([[], ["flux-source-missing"]]);
});

describe("under Argo CD", () => {
  const project = (namespace) =>
    manifest("argoproj.io/v1alpha1", "AppProject", "argocd/shop", {
      spec: { sourceRepos: ["*"], destinations: [{ server: "*", namespace }] },
    });
  const base = {
    ...DATA,
    "root.yaml": application("root", "argocd"),
    "argocd/project.yaml": project("*"),
    "argocd/shop.yaml": application("shop", "apps", { project: "shop" }),
  };

  test("an Application that its project denies prunes nothing", () => {
    const denied = { ...base, "argocd/project.yaml": project("other") };
    expect([entriesOf(planOf(base, REMOVAL)), entriesOf(planOf(denied, REMOVAL))]).toEqual([[LOST], []]);
  });

  test("a wrongly typed field is refused only after the prune", () => {
    expect(entriesOf(planOf(base, { ...REMOVAL, "apps/more.yaml": configMap("shop/more", { port: 80 }) }))).toEqual([
      LOST,
    ]);
  });

  test.each([
    ["argocd/wiki.yaml", true],
    ["argocd/blog.yaml", false],
  ])("the plan follows the last copy of an Application, with %s", (file, wins) => {
    const result = planOf(base, { [file]: application("shop", "wiki"), "wiki/all.yaml": configMap("wiki/settings") });
    expect([entriesOf(result).includes(LOST), rulesOf(result).includes("argocd-duplicate-object")]).toEqual([
      wins,
      true,
    ]);
  });
});
