import { expect, test } from "vitest";
import {
  application,
  bootstrap,
  claim,
  configMap,
  deployment,
  fluxKustomization,
  helmRelease,
  kustomization,
  manifest,
  namespace,
  unfetchedChart,
} from "../support/manifests.js";
import { planOf } from "../support/repository.js";

const KEPT = configMap("other/kept");
const flux = (objects, spec = {}) => ({
  ...bootstrap(),
  "clusters/prod/shop.yaml": fluxKustomization("shop", "./shop", spec),
  "shop/all.yaml": [KEPT, ...objects],
});
const crd = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "zones.example.com", {
  spec: { group: "example.com", scope: "Cluster", names: { kind: "Zone" } },
});
const sized = (storageClassName) => claim("shop/data", { spec: { storageClassName } });
const release = (spec = {}, chart = "db") => helmRelease("shop/db", chart, spec);
const listing = (...remote) => ({ ...flux([]), "shop/kustomization.yaml": kustomization(["all.yaml", ...remote]) });
const chart = (values) => ({
  "app.yaml": application("shop", "shop"),
  "shop/Chart.yaml": unfetchedChart("shop"),
  "shop/values.yaml": values,
});
const manual = (objects) => ({
  "app.yaml": application("shop", "shop", { syncPolicy: {} }),
  "shop/all.yaml": [KEPT, ...objects],
});

test.each([
  [
    "a Namespace with data in it",
    flux([namespace("shop"), sized("a")]),
    flux([sized("a")]),
    ["error change-deletes-namespace"],
  ],
  [
    "a CRD with an instance",
    flux([crd, manifest("example.com/v1", "Zone", "a")]),
    flux([]),
    ["error change-deletes-crd"],
  ],
  [
    "a chart's CRDs",
    flux([release({ values: { installCRDs: true } })]),
    flux([release({ values: { installCRDs: false } })]),
    ["warning change-deletes-crd"],
  ],
  ["a claim and its workload", flux([sized("a"), deployment("shop/web")]), flux([]), ["error change-deletes-data"]],
  ["a claim that waits for a manual prune", manual([sized("a")]), manual([]), ["warning change-deletes-data"]],
  ["a workload", flux([deployment("shop/web")]), flux([]), ["warning change-deletes-workloads"]],
  ["a ConfigMap", flux([configMap("shop/a")]), flux([]), []],
  [
    "a claim with pruning off",
    flux([sized("a")], { prune: false }),
    flux([], { prune: false }),
    ["info change-orphans-objects"],
  ],
  ["a claim's class", flux([sized("a")]), flux([sized("b")]), ["warning change-immutable-field"]],
  [
    "a claim's class under force",
    flux([sized("a")], { force: true }),
    flux([sized("b")], { force: true }),
    ["error change-deletes-data"],
  ],
  ["a release's name", flux([release()]), flux([release({ releaseName: "new" })]), ["error change-replaces-release"]],
  ["a release's name spelt out", flux([release()]), flux([release({ releaseName: "db" })]), []],
  ["a release's chart", flux([release()]), flux([release({}, "other")]), ["error change-replaces-release"]],
  ["a remote base", listing("github.com/example/lib?ref=v1"), listing(), ["warning change-deletes-unknown"]],
  [
    "a remote base's version",
    listing("github.com/example/lib?ref=v1"),
    listing("github.com/example/lib?ref=v2"),
    ["warning change-unchecked"],
  ],
  ["an unrendered chart's values", chart("db: true\n"), chart("db: false\n"), ["warning change-unchecked"]],
  ["its versions and comments", chart("# Old\ntag: 1.2.3 # why\n"), chart("\ntag: 1.3.0\n"), []],
])("a change to %s", (_, base, head, expected) => {
  expect(planOf(base, head).findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(expected);
});
