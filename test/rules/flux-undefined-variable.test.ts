import { expect, it } from "vitest";
import { errorsOf, generated, reportsOf, withApps } from "../engines/flux/support.js";
import { bootstrap, claim, configMap, fluxKustomization, kustomization, manifest } from "../support/manifests.js";
import { planOf } from "../support/repository.js";

const postBuild = { substitute: { REGION: "north" } };
const check = (files, spec = { postBuild }) => reportsOf("flux-undefined-variable", withApps(files, spec)).findings;
const using = (text) => ({ "apps/site.yaml": configMap("shop/site", { text }) });

it("reports a variable once a file, and suggests a near miss", () => {
  const findings = check(using("${REGOIN} ${REGOIN,,} ${ZONE}"));
  expect(findings.map(({ remedy }) => remedy.split(" If")[0])).toEqual([
    "Did you mean REGION?",
    "Define it under postBuild, or give it a default.",
  ]);
});

it("says what the cluster's Flux does", () => {
  expect(check({ ...generated({ version: "v2.8.1" }), ...using("${A}") })[0].message).toContain(
    "Flux 2.8 puts an empty string",
  );
  expect(check({ ...generated({ version: "v2.9.0" }), ...using("${A}") })[0].message).toContain("Flux 2.9 stops there");
});

it("reports a malformed expression and an invalid name, never as an error", () => {
  const [files, spec] = [using("${items[0]}"), { postBuild: { substitute: { "the-region": "north" } } }];
  expect(check(files, spec).map(({ file }) => file)).toEqual(["apps/site.yaml", "clusters/prod/apps.yaml"]);
  expect(errorsOf(withApps(files, spec))).toEqual([]);
});

it("is the only finding for a gap in a child's path", () => {
  const files = { "apps/shop.yaml": fluxKustomization("shop", "./shop/${STAGE}/web") };
  expect([check(files).length, errorsOf(withApps(files, { postBuild }))]).toEqual([1, []]);
});

it("points into the file that a generator reads", () => {
  const configMapGenerator = [{ name: "scripts", files: ["a.sh", "b.sh"] }];
  const files = {
    "apps/kustomization.yaml": kustomization([], { configMapGenerator }),
    "apps/a.sh": "true\n",
    "apps/b.sh": "set -e\nls ${HOME}\n",
  };
  expect(check(files).map(({ file, line }) => `${file}:${line}`)).toEqual(["apps/b.sh:2"]);
});

it("does not name what may be part of a password", () => {
  const files = { "apps/db.yaml": manifest("v1", "Secret", "shop/db", { stringData: { password: "a${x7Kq}b" } }) };
  const findings = check(files);
  expect(findings).toHaveLength(1);
  expect(findings[0].message + findings[0].remedy).not.toContain("x7Kq");
});

it("does not make sure the deletion of a claim whose whole name is undefined", () => {
  const owner = (substitute) => ({
    "clusters/prod/shop.yaml": fluxKustomization("shop", "./shop", { postBuild: { substitute } }),
  });
  const base = { ...bootstrap(), ...owner({ NAME: "data", SIZE: "1" }), "shop/all.yaml": claim("shop/${NAME}") };
  const { plan, findings } = planOf(base, owner({ SIZE: "1" }));
  expect(plan.filter(({ action }) => action === "delete")).toMatchObject([{ certainty: "possible" }]);
  expect(findings.map(({ rule }) => rule)).toContain("flux-undefined-variable");
});
