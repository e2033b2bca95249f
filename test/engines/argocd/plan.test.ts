import { expect, test } from "vitest";
import { annotated, application, claim, configMap } from "../../support/manifests.js";
import { entriesOf, planOf, REMOTE } from "../../support/repository.js";
import { applicationSet, clusterSecret, webApp } from "./support.js";

const DATA = "web/data.yaml";
const CLAIM = "PersistentVolumeClaim/default/data";
const BASE = { "app.yaml": webApp(), "web/settings.yaml": configMap("settings"), [DATA]: claim("data") };
const hook = (phase) => ({ [DATA]: annotated(claim("data"), { "argocd.argoproj.io/hook": phase }) });

test.each([
  ["PostDelete", [`delete certain ${CLAIM}`]],
  ["SyncFail", [`delete certain ${CLAIM}`]],
  ["Presync", [`delete certain ${CLAIM}`]],
  ["PreSync", [`replace certain ${CLAIM}`]],
  ["Skip", []],
])("an object that becomes a %s hook: %j", (phase, expected) => {
  expect(entriesOf(planOf(BASE, hook(phase)))).toEqual(expected);
});

test("an object that is a hook already is not pruned", () => {
  expect(entriesOf(planOf({ ...BASE, ...hook("PostDelete") }, hook("PreDelete")))).toEqual([]);
});

test("Skip is no guard, though the object may never have been applied", () => {
  expect(entriesOf(planOf({ ...BASE, ...hook("Skip") }, { [DATA]: null }))).toEqual([`delete possible ${CLAIM}`]);
});

test.each([
  ["2.13.0", "certain"],
  ["2.14.0", "manual"],
])("under Argo CD %s a prune with Prune=confirm is %s", (argocd, certainty) => {
  const base = { ...BASE, [DATA]: annotated(claim("data"), { "argocd.argoproj.io/sync-options": "Prune=confirm" }) };
  const result = planOf(base, { [DATA]: null }, { settings: { versions: { argocd } } });
  expect(entriesOf(result)).toEqual([`delete ${certainty} ${CLAIM}`]);
});

test("a hydrator's objects are those of its dry source", () => {
  const sourceHydrator = {
    drySource: { repoURL: REMOTE, targetRevision: "HEAD", path: "web" },
    syncSource: { targetBranch: "env/prod", path: "hydrated" },
  };
  const base = { ...BASE, "app.yaml": webApp({}, { source: undefined, sourceHydrator }) };
  expect(entriesOf(planOf(base, { [DATA]: null }))).toEqual([`delete certain ${CLAIM}`]);
});

test.each([
  ["web", []],
  ["web-{{name}}", ["delete certain Application/argocd/web-north", `delete possible ${CLAIM}`]],
])("a cluster that keeps its server is the same under a new name, for Applications named %s", (name, expected) => {
  const app = { destination: { server: "{{server}}", namespace: "default" } };
  const set = applicationSet([{ clusters: { selector: { matchLabels: { tier: "edge" } } } }], { name, app });
  const north = clusterSecret("north", { tier: "edge" });
  const renamed = { ...north, stringData: { ...north.stringData, name: "north-1" } };
  const base = { "set.yaml": set, "cluster.yaml": north, [DATA]: claim("data") };
  expect(entriesOf(planOf(base, { "cluster.yaml": renamed }))).toEqual(expected);
});

const withOptions = (options, object) => annotated(object, { "argocd.argoproj.io/sync-options": options });

test.each([
  ["is pruned", configMap("settings")],
  ["a guard keeps", withOptions("Prune=false", configMap("settings"))],
])("an object that leaves and %s starts the sync that replaces a forced one", (_, settings) => {
  const base = {
    ...BASE,
    "web/settings.yaml": settings,
    [DATA]: withOptions("Force=true,Replace=true", claim("data")),
  };
  expect(entriesOf(planOf(base, { "web/settings.yaml": null }))).toContain(`replace certain ${CLAIM}`);
});

test.each([
  [{ automated: {} }, { automated: {} }, "certain"],
  [{}, {}, "manual"],
  [{ automated: {} }, { automated: { enabled: false } }, "possible"],
])("as the sync policy goes from %j to %j, a forced update is %s", (from, to, certainty) => {
  const app = (syncPolicy) => ({ "apps/web.yaml": webApp({}, { syncPolicy }) });
  const data = (storageClassName) => ({
    [DATA]: withOptions("Force=true", claim("data", { spec: { storageClassName } })),
  });
  const base = { "root.yaml": application("root", "apps"), ...app(from), ...data("slow") };
  expect(entriesOf(planOf(base, { ...app(to), ...data("fast") }))).toEqual([`replace ${certainty} ${CLAIM}`]);
});

test("an object is forced by its new owner, though the old one loses its path and keeps it", () => {
  const data = (storageClassName) => withOptions("Force=true", claim("data", { spec: { storageClassName } }));
  const base = { ...BASE, "db.yaml": application("db", "db"), [DATA]: null, "db/data.yaml": data("slow") };
  expect(entriesOf(planOf(base, { "db/data.yaml": null, [DATA]: data("fast") }))).toEqual([`replace certain ${CLAIM}`]);
});
