import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repositoryWith } from "../support/checkout.js";
import { application, bootstrap, deployment, fluxKustomization, kustomization } from "../support/manifests.js";
import { findingsOf, lintFiles, planOf } from "../support/repository.js";

const WEB = { "apps/web/web.yaml": deployment("shop/web") };
const on = (cluster) => ({ ...bootstrap(cluster), [`${cluster}/web.yaml`]: fluxKustomization("web", "./apps/web") });
const findings = (files, options = {}) => findingsOf(lintFiles({ ...WEB, ...files }, options));
const BROKEN = { "apps/web/kustomization.yaml": "resources:\n  - web.yaml\n  - gone.yaml\n" };

test("one fault that two clusters meet is one finding, at its line", () => {
  expect(findings({ ...on("clusters/a"), ...on("clusters/b"), ...BROKEN })).toEqual([
    "error build-failure apps/web/kustomization.yaml:3",
  ]);
});

test("a directory that nothing deploys may be broken", () => {
  expect(findings({ ...bootstrap(), ...BROKEN })).toEqual([]);
});

test("stray YAML fails a directory that Flux scans, and not one that lists its files", () => {
  const stray = { ...on("clusters/a"), "apps/web/values.yaml": "replicas: 2\n" };
  expect(findings(stray)).toEqual(["error build-failure apps/web/values.yaml:1"]);
  expect(findings({ ...stray, "apps/web/kustomization.yaml": kustomization(["web.yaml"]) })).toEqual([]);
});

test("syntax that Kustomize 5 dropped is an unknown under an Argo CD that has Kustomize 4", () => {
  const files = {
    "argo.yaml": application("web", "apps/web"),
    "apps/web/kustomization.yaml": "resources: [web.yaml]\npatches:\n  - patch.yaml\n",
    "apps/web/patch.yaml": deployment("shop/web"),
  };
  expect(findings(files)).toEqual(["error build-failure apps/web/kustomization.yaml:3"]);
  const old = lintFiles({ ...WEB, ...files }, { settings: { versions: { argocd: "2.6" } } });
  expect([findingsOf(old), old.coverage.complete]).toEqual([[], 0]);
});

test("nor is it an error under a Flux that has Kustomize 4, or a vendored Argo CD of that age", () => {
  const old = { "apps/web/kustomization.yaml": "resources: [web.yaml]\npatches:\n  - web.yaml\n" };
  expect(findings({ ...on("clusters/a"), ...old })).toHaveLength(1);
  expect(
    findings({ ...on("clusters/a"), ...old }, { only: ["build-failure"], settings: { versions: { flux: "0.38" } } }),
  ).toEqual(["warning build-failure apps/web/kustomization.yaml:3"]);
  const install = "containers:\n- image: quay.io/argoproj/argocd:v2.4.1\n  name: argocd-application-controller\n";
  expect(findings({ "argo.yaml": application("web", "apps/web"), "install.yaml": install, ...old })).toEqual([]);
});

test.each([
  ["2.2", "warning"],
  ["2.3", "error"],
])("an unknown key in a configuration is, under Flux %s, a %s", (flux, severity) => {
  const files = {
    ...on("clusters/a"),
    "apps/web/kustomization.yaml": kustomization(["web.yaml"], { configurations: ["names.yaml"] }),
    "apps/web/names.yaml": "nameReference:\n- kind: ConfigMap\n  namespace: shop\n",
  };
  expect(findings(files, { only: ["build-failure"], settings: { versions: { flux } } })).toEqual([
    `${severity} build-failure apps/web/names.yaml:3`,
  ]);
});

const listing = (...entries) => ({ "apps/web/kustomization.yaml": kustomization(entries) });
const INNER = { "apps/web/inner/kustomization.yaml": kustomization(["lost.yaml"]) };

test.each([
  ["a file that is removed", listing("web.yaml", "gone.yaml"), { "apps/web/web.yaml": null }, 1],
  ["a new entry", listing("web.yaml", "gone.yaml"), listing("new.yaml", "web.yaml", "gone.yaml"), 1],
  ["a file that stops parsing", listing("web.yaml", "gone.yaml"), { "apps/web/web.yaml": "a: [\n" }, 1],
  ["the old fault on another line", listing("gone.yaml"), listing("web.yaml", "gone.yaml"), 0],
  [
    "the old fault in another directory",
    { "apps/web/a/values.yaml": "a: 1\n" },
    { "apps/web/a/values.yaml": null, "apps/web/b/values.yaml": "a: 1\n" },
    0,
  ],
  ["an old fault behind one that is mended", { ...listing("gone.yaml", "inner"), ...INNER }, listing("inner"), 0],
])("what is new in a build that was broken already: %s", (_, broken, edits, expected) => {
  const { findings: found } = planOf({ ...on("clusters/a"), ...WEB, ...broken }, edits, { only: ["build-failure"] });
  expect(found).toHaveLength(expected);
});

const TOP = { isRepositoryTop: true };
const ARGO = { "argo.yaml": application("web", "apps/web") };
const configured = {
  ...TOP,
  roots: [{ name: "a", engine: "flux", path: "apps/web", variables: {}, place: { file: "c" } }],
};

test.each([
  ["fails under Flux", on("clusters/a"), "../../../base", TOP, true],
  ["fails under Argo CD", ARGO, "../../../base", TOP, true],
  ["is unknown if the root may be part of a larger tree", on("clusters/a"), "../../../base", {}, false],
  ["is unknown under a configured root", {}, "../../../base", configured, false],
  ["is unknown if it is absolute", ARGO, "/mnt/../base", TOP, false],
])("a path out of the root %s", (_, owners, entry, settings, fails) => {
  const result = lintFiles({ ...WEB, ...owners, ...listing("web.yaml", entry) }, { settings, only: ["build-failure"] });
  expect([findingsOf(result), result.coverage.unknowns.map(({ reason }) => reason)]).toEqual(
    fails ? [["error build-failure apps/web/kustomization.yaml:5"], []] : [[], ["outside-root"]],
  );
});

test("the repository's top is told from a root below it", () => {
  const files = { ...WEB, ...on("clusters/a"), ...listing("web.yaml", "../../../base") };
  const nested = Object.fromEntries(Object.entries(files).map(([path, file]) => [`fleet/${path}`, file]));
  expect(repositoryWith(files).run().status).toBe(1);
  expect(repositoryWith(nested).run(["--root", "fleet"]).status).toBe(0);
});

test("a symlink out of the repository stays an unknown, though a ../ leads to it", () => {
  const repository = repositoryWith({ ...WEB, ...ARGO, ...listing("web.yaml", "../common") });
  symlinkSync("/mnt/common", join(repository.directory, "apps/common"));
  const { findings, coverage } = JSON.parse(repository.run(["--format", "json"]).stdout);
  expect([findings, coverage.unknowns.map(({ reason }) => reason)]).toEqual([[], ["outside-root"]]);
});

test.each([
  ["logo.png", "an image", "Restore it with a ! pattern"],
  ["link.txt", { symlink: "web.yaml" }, "Flux drops symlinks"],
])("%s, which Flux leaves out of the artifact, is not said to be missing from git", (name, file, remedy) => {
  const configMapGenerator = [{ name: "static", namespace: "shop", files: [name] }];
  const files = {
    "apps/web/kustomization.yaml": kustomization(["web.yaml"], { configMapGenerator }),
    [`apps/web/${name}`]: file,
  };
  const [finding] = lintFiles({ ...WEB, ...on("clusters/a"), ...files }, { only: ["build-failure"] }).findings;
  expect(finding.message).toContain(`${name} is in git, but not in the source's artifact`);
  expect(finding.remedy).toContain(remedy);
});
