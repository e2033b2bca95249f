import { expect, it } from "vitest";
import { reportsOf, withApps } from "../engines/flux/support.js";
import { bootstrap, fluxKustomization, helmRelease } from "../support/manifests.js";

const messages = (files) => reportsOf("flux-dependency-cycle", files).findings.map(({ message }) => message);
const needing = (name, ...needs) =>
  fluxKustomization(name, `./${name}`, { dependsOn: needs.map((need) => (need.name ? need : { name: need })) });
const among = (...kustomizations) => messages({ ...bootstrap(), "clusters/prod/all.yaml": kustomizations });

it("gives one finding a cycle, and none for what merely waits on it", () => {
  expect(
    among(needing("top", "a"), needing("a", "b"), needing("b", "c"), needing("c", "a"), needing("d", "d")),
  ).toEqual([
    "Kustomization/flux-system/a depends on b, which depends on c, which depends on a. Each waits for the next, so Flux never applies a.",
    "Kustomization/flux-system/d depends on itself, so Flux never applies it.",
  ]);
});

it("passes over a diamond, and a ring that a readyExpr may open", () => {
  expect(among(needing("a", "b", "c"), needing("b", "d"), needing("c", "d"), needing("d"))).toEqual([]);
  expect(among(needing("a", "b"), needing("b", { name: "a", readyExpr: "true" }))).toEqual([]);
});

it("finds a cycle of releases", () => {
  const release = (name, need) => helmRelease(`shop/${name}`, name, { dependsOn: [{ name: need }] });
  expect(messages(withApps({ "apps/all.yaml": [release("web", "db"), release("db", "web")] }))).toHaveLength(1);
});

it("counts wait and healthChecks", () => {
  const child = { "apps/shop.yaml": needing("shop", "apps") };
  const healthChecks = [{ apiVersion: "kustomize.toolkit.fluxcd.io/v1", kind: "Kustomization", name: "shop" }];
  expect(messages(withApps(child))).toEqual([]);
  expect(messages(withApps(child, { wait: true }))[0]).toContain("depends on apps, which waits for the health of shop");
  expect(messages(withApps(child, { healthChecks }))).toHaveLength(1);
});

it("folds a long ring", () => {
  const ring = Array.from({ length: 30 }, (_, index) => needing(`n${index}`, `n${(index + 1) % 30}`));
  expect(among(...ring)).toEqual([expect.stringContaining("depends on n5, and so on back to it.")]);
});
