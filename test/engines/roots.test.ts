import { describe, expect, test } from "vitest";
import { application, bootstrap, deployment, fluxKustomization, kustomization } from "../support/manifests.js";
import { contentOf, entriesOf, findingsOf, graphOf, lintFiles, planOf, REMOTE } from "../support/repository.js";
import { applicationSet, git, source, webApp } from "./argocd/support.js";

const WEB = { "web/web.yaml": deployment("shop/web") };
const only = ["build-failure"];
const broken = (file) => `${contentOf(file)}\tstray: 1\n`;
const placesOf = (result) => findingsOf(result).map((finding) => finding.replace(/:\d+$/, ""));

describe("a root file that does not parse", () => {
  test.each([
    ["argo.yaml", webApp()],
    ["flux.yaml", fluxKustomization("web", "./web")],
    ["instance.yaml", { apiVersion: "fluxcd.controlplane.io/v1", kind: "FluxInstance" }],
    ["helmfile.yaml", { releases: [{ name: "web", chart: "charts/web" }] }],
  ])("is an error in %s", (file, root) => {
    expect(placesOf(lintFiles({ ...WEB, [file]: broken(root) }))).toEqual([`error build-failure ${file}`]);
  });

  test("is a warning beside another root, and an error in the change that breaks it", () => {
    const base = { ...WEB, "a.yaml": application("a", "a"), "a/a.yaml": deployment("a"), "b.yaml": webApp() };
    const edit = { "b.yaml": broken(webApp()) };
    expect(placesOf(lintFiles({ ...base, ...edit }, { only }))).toEqual(["warning build-failure b.yaml"]);
    const result = planOf(base, edit, { only });
    expect(placesOf(result)).toEqual(["error build-failure b.yaml"]);
    expect(entriesOf(result).filter((entry) => entry.startsWith("delete"))).toEqual([]);
  });

  test.each([
    ["a template", { "argo.yaml": `{% if on %}\n${contentOf(webApp())}{% endif %}\n` }],
    ["an example", { "examples/argo.yaml": broken(webApp()) }],
    ["a stray file beside bootstrap", { ...bootstrap(), "old/web.yaml": broken(fluxKustomization("web", "./web")) }],
  ])("is not %s", (_, files) => {
    expect(findingsOf(lintFiles({ ...WEB, ...files }, { only }))).toEqual([]);
  });
});

describe("a kustomization under a plugin", () => {
  const listing = (...entries) => ({ "web/kustomization.yaml": kustomization(entries) });
  const files = { ...WEB, "argo.yaml": webApp({ plugin: { name: "vault" } }) };

  test("that stops building is a warning, and prunes nothing", () => {
    const result = planOf({ ...files, ...listing("web.yaml") }, listing("web.yaml", "gone.yaml"));
    expect(findingsOf(result)).toContain("warning build-failure web/kustomization.yaml:5");
    expect(entriesOf(result)).toEqual([]);
  });

  test("that stops building is a warning too where a plugin only may claim it", () => {
    const spec = { discover: { find: { command: ["detect"] } } };
    const base = { ...WEB, "argo.yaml": webApp(), "cmp.yaml": { kind: "ConfigManagementPlugin", spec } };
    const result = planOf({ ...base, ...listing("web.yaml") }, listing("web.yaml", "gone.yaml"), { only });
    expect([placesOf(result), entriesOf(result)]).toEqual([["warning build-failure web/kustomization.yaml"], []]);
  });

  test("that never built may list what the plugin writes", () => {
    const base = { ...files, ...listing("rendered.yaml") };
    expect(findingsOf(lintFiles(base, { only }))).toEqual([]);
    expect(findingsOf(planOf(base, listing("rendered.yaml", "web.yaml"), { only }))).toEqual([]);
  });
});

describe("an owner in Helm values", () => {
  const values = (fields) => ({ applications: { web: webApp(fields).spec } });
  const set = applicationSet([git({ directories: [{ path: "web/*" }] })], { path: "web/{{path.basename}}" });

  test.each([
    ["deploys a path of this repository", { "values.yaml": values() }, false],
    [
      "names the original of this fork",
      { "values.yaml": values({ repoURL: REMOTE.replace("platform", "up") }) },
      false,
    ],
    ["is a set that deploys from here", { "values.yaml": { applicationsets: { all: set.spec } } }, false],
    ["names another repository", { "values.yaml": values({ repoURL: "https://git.example.com/a/b" }) }, true],
    ["names a path that is not there", { "values.yaml": values(source("gone")) }, true],
    ["is an example", { "examples/values.yaml": values() }, true],
  ])("that %s is assumed or real", (_, files, assumed) => {
    expect(graphOf({ ...WEB, ...files }).roots.map((root) => root.assumed)).toEqual([assumed]);
  });

  test("stays real when a change misspells its path", () => {
    const result = planOf({ ...WEB, "values.yaml": values() }, { "values.yaml": values({ path: "wbe" }) });
    expect(placesOf(result)).toContain("error missing-path values.yaml");
  });
});
