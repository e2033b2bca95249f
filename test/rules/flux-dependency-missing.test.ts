import { expect, it } from "vitest";
import { reportsOf, withApps } from "../engines/flux/support.js";
import { bootstrap, deployment, fluxKustomization, helmRelease, kustomization } from "../support/manifests.js";

const check = (files) => reportsOf("flux-dependency-missing", files);
const web = { "apps/web.yaml": deployment("shop/web") };
const needs = (name, files = {}) => check(withApps({ ...web, ...files }, { dependsOn: [{ name }] })).brief;
const beside = (content) => ({
  "clusters/prod/platform.yaml": fluxKustomization("platform", "./platform"),
  "platform/kustomization.yaml": content,
});

it("knows a root that is in no file", () => {
  expect(needs("flux-system", { "clusters/prod/flux-system/gotk-sync.yaml": "# stub\n" })).toEqual([]);
});

it("does not count a Kustomization of another cluster", () => {
  expect(
    needs("db", { ...bootstrap("clusters/test"), "clusters/test/db.yaml": fluxKustomization("db", "./apps") }),
  ).toEqual(["error clusters/prod/apps.yaml"]);
});

it("looks for a release in the dependent's namespace, and says where it is", () => {
  const releases = (entry) => ({
    "apps/all.yaml": [helmRelease("shop/web", "web", { dependsOn: [entry] }), helmRelease("data/db", "db")],
  });
  expect(check(withApps(releases({ name: "db", namespace: "data" }))).findings).toEqual([]);
  expect(check(withApps(releases({ name: "db" }))).findings[0].remedy).toContain("namespace: data");
});

it.each([
  ["a remote base", kustomization(["https://git.example.com/vendor/stack//deploy"])],
  ["a failing build", kustomization(["gone.yaml"])],
])("warns only of a near miss beside %s", (_, content) => {
  expect(needs("certificates", beside(content))).toEqual([]);
  expect(needs("platfrom", beside(content))).toEqual(["warning clusters/prod/apps.yaml"]);
});

it("passes over an unresolved name, and a cluster whose root is elsewhere", () => {
  expect(needs("${DATABASE}")).toEqual([]);
  expect(
    check({ ...web, "sync/apps.yaml": fluxKustomization("apps", "./apps", { dependsOn: [{ name: "db" }] }) }).brief,
  ).toEqual([]);
});

it("is only a warning if a template declares the dependency", () => {
  const template = (name) => ({ "setup/sync.yaml.tmpl": fluxKustomization(name, "./{{CLUSTER}}") });
  expect(needs("secrets", template("secrets"))).toEqual(["warning clusters/prod/apps.yaml"]);
  expect(needs("secrets", template("other"))).toEqual(["error clusters/prod/apps.yaml"]);
});
