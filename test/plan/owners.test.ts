import { describe, expect, test } from "vitest";
import { encryptedSecret } from "../engines/argocd/support.js";
import {
  annotated,
  application,
  bootstrap,
  claim,
  configMap,
  deployment,
  fluxKustomization,
  helmRelease,
  kustomization,
  manifest,
} from "../support/manifests.js";
import { entriesOf, planOf, REMOTE } from "../support/repository.js";

const DATA = claim("shop/data");
const KEPT = configMap("shop/kept");
const LOST = "PersistentVolumeClaim/shop/data";
const rulesOf = ({ findings }) => findings.map(({ severity, rule }) => `${severity} ${rule}`);

describe("a FluxInstance", () => {
  const instance = (path) =>
    manifest("fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", {
      spec: { sync: path && { url: REMOTE, path } },
    });
  const base = {
    "prod/flux.yaml": instance("prod"),
    "prod/shop.yaml": fluxKustomization("shop", "./shop"),
    "shop/all.yaml": DATA,
  };

  test("that loses its sync prunes the root, and all below it", () => {
    const result = planOf(base, { "prod/flux.yaml": instance(undefined) });
    expect(entriesOf(result)).toContain(`delete certain ${LOST}`);
    expect(rulesOf(result)).toEqual(["error change-deletes-controller"]);
  });

  test("that is pointed at a directory with only a copy of itself prunes the rest", () => {
    expect(entriesOf(planOf(base, { "prod/flux.yaml": instance("new"), "new/flux.yaml": instance("new") }))).toContain(
      `delete certain ${LOST}`,
    );
  });
});

describe("a migration to the Flux Operator", () => {
  const own = (name) => `clusters/prod/flux-system/${name}.yaml`;
  const base = {
    ...bootstrap(),
    [own("gotk-components")]: deployment("flux-system/kustomize-controller"),
    [own("kustomization")]: kustomization(["gotk-components.yaml", "gotk-sync.yaml"]),
    "clusters/prod/kept.yaml": KEPT,
  };
  const removal = Object.fromEntries(
    ["gotk-components", "gotk-sync", "kustomization"].map((name) => [own(name), null]),
  );
  const instance = (spec) => ({
    "clusters/prod/flux.yaml": manifest("fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", { spec }),
  });
  const syncing = instance({ sync: { url: REMOTE, path: "clusters/prod" } });
  const deleted = (...change) => entriesOf(planOf(...change)).filter((entry) => entry.startsWith("delete"));

  test("deletes nothing once the instance is applied", () => {
    expect(deleted({ ...base, ...syncing }, removal)).toEqual([]);
  });

  const loose = (path) => ({ "setup/flux.yaml": instance({ sync: { url: REMOTE, path } })["clusters/prod/flux.yaml"] });

  test.each([
    ["arrives in the same change", {}, syncing],
    ["lies where no owner applies it", loose("./clusters/prod"), {}],
  ])("may delete Flux if the instance %s, since it may have been applied by hand", (_, had, added) => {
    const result = planOf({ ...base, ...had }, { ...removal, ...added });
    expect(entriesOf(result)).toContain("delete possible Deployment/flux-system/kustomize-controller");
    expect(rulesOf(result)).toEqual(["error change-deletes-controller"]);
    expect(result.findings[0].remedy).toMatch(/1\. .*apply the FluxInstance.\n2\. Wait.*\n3\. Remove/);
    expect(result.findings[0].message).toContain("unless the FluxInstance has been applied by hand first");
  });

  test("knows an instance whose path is wrong by the place of its file", () => {
    const wrong = instance({ sync: { url: REMOTE, path: "clusters/main" } });
    expect(rulesOf(planOf(base, { ...removal, ...wrong }))).toEqual([
      "error change-deletes-controller",
      "error missing-path",
    ]);
  });

  test("deletes Flux if the instance is for another path", () => {
    const other = { ...loose("clusters/test"), "clusters/test/kept.yaml": KEPT };
    expect(rulesOf(planOf({ ...base, ...other }, removal))).toEqual(["error change-deletes-controller"]);
  });

  test("is no excuse for data that goes in the same change", () => {
    const had = { ...base, ...loose("clusters/prod"), "clusters/prod/data.yaml": DATA };
    const result = planOf(had, { ...removal, "clusters/prod/data.yaml": null });
    expect(entriesOf(result)).toContain(`delete certain ${LOST}`);
    expect(result.findings.find(({ message }) => message.includes(LOST)).severity).toBe("error");
  });

  test("deletes Flux if the instance is released to another cluster", () => {
    const kubeConfig = { secretRef: { name: "spoke" } };
    const spoke = { "clusters/prod/spoke.yaml": helmRelease("flux-system/spoke", "flux-instance", { kubeConfig }) };
    expect(deleted({ ...base, ...spoke }, removal)).toContain(
      "delete certain Deployment/flux-system/kustomize-controller",
    );
  });

  test("deletes what was appended to the sync file", () => {
    const appended = { [own("gotk-sync")]: [...base[own("gotk-sync")], DATA] };
    expect(deleted({ ...base, ...appended, ...syncing }, removal)).toEqual([`delete certain ${LOST}`]);
  });

  test("deletes the root if the instance has no sync", () => {
    expect(deleted({ ...base, ...instance({}) }, removal)).toContain(
      "delete certain Kustomization/flux-system/flux-system",
    );
  });
});

test("what an owner was always refused to apply is only a guess at its inventory", () => {
  const { stringData, ...secret } = encryptedSecret("shop/token");
  const base = { ...bootstrap(), "clusters/prod/all.yaml": [DATA, { ...secret, data: stringData }] };
  const result = planOf(base, { "clusters/prod/all.yaml": KEPT });
  expect(entriesOf(result)).toContain(`delete possible ${LOST}`);
  expect(rulesOf(result)).toContain("warning change-deletes-data");
});

test("an object that two owners applied may or may not be pruned by the one that drops it", () => {
  const owners = [fluxKustomization("a", "./a"), fluxKustomization("b", "./b", { dependsOn: [{ name: "a" }] })];
  const base = { ...bootstrap(), "clusters/prod/all.yaml": owners, "a/all.yaml": [DATA, KEPT], "b/all.yaml": DATA };
  expect(entriesOf(planOf(base, { "a/all.yaml": KEPT }))).toEqual([`delete possible ${LOST}`]);
});

test.each([
  [false, []],
  [true, ["error change-deletes-controller"]],
])("a self-managed Application that moves under a parent, with finalizer: %s", (finalizer, expected) => {
  const logs = application("logs", "logs", { finalizer });
  const base = {
    "root.yaml": application("root", "apps"),
    "apps/kept.yaml": KEPT,
    "logs/app.yaml": logs,
    "logs/a.yaml": configMap("logs/a"),
    "logs/kustomization.yaml": kustomization(["app.yaml", "a.yaml"]),
  };
  const edits = { "logs/app.yaml": null, "apps/logs.yaml": logs, "logs/kustomization.yaml": kustomization(["a.yaml"]) };
  expect(rulesOf(planOf(base, edits))).toEqual(expected);
});

describe("of several overlays that have a root of one name", () => {
  const overlay = (name, path = name) => ({
    [`bootstrap/${name}/kustomization.yaml`]: kustomization(["root.yaml"]),
    [`bootstrap/${name}/root.yaml`]: application("root", path),
  });
  const base = { ...overlay("old"), ...overlay("other"), "old/all.yaml": [DATA, KEPT], "other/all.yaml": KEPT };
  const gone = { "bootstrap/old/kustomization.yaml": null, "bootstrap/old/root.yaml": null };

  test("one that is retired is not taken for one that is added", () => {
    const edits = { ...gone, "old/all.yaml": null, ...overlay("new"), "new/all.yaml": KEPT };
    const result = planOf(base, edits);
    expect([entriesOf(result), rulesOf(result)]).toEqual([[], ["warning change-unchecked"]]);
  });

  test("one that is only renamed goes on pruning", () => {
    const edits = { ...gone, ...overlay("new", "old"), "old/all.yaml": KEPT };
    expect(entriesOf(planOf(base, edits))).toEqual([`delete certain ${LOST}`]);
  });
});

test("a namespace that moves from the objects to their owner's targetNamespace deletes nothing", () => {
  const shop = (spec, object) => ({
    "clusters/prod/shop.yaml": fluxKustomization("shop", "./shop", spec),
    "shop/all.yaml": object,
  });
  expect(
    entriesOf(planOf({ ...bootstrap(), ...shop({}, DATA) }, shop({ targetNamespace: "shop" }, claim("data")))),
  ).toEqual([]);
});

describe("a HelmRelease whose chart is in the repository", () => {
  const sourceRef = { kind: "GitRepository", name: "flux-system", namespace: "flux-system" };
  const at = (directory, name) => ({
    "clusters/prod/db.yaml": helmRelease("shop/db", "any", { chart: { spec: { chart: `./${directory}`, sourceRef } } }),
    [`${directory}/Chart.yaml`]: { apiVersion: "v2", name, version: "1.0.0" },
  });
  const base = { ...bootstrap(), ...at("charts/db", "postgres") };

  test("is reinstalled when Chart.yaml gives another name", () => {
    expect(entriesOf(planOf(base, at("charts/db", "database")))).toEqual(["replace certain HelmRelease/shop/db"]);
  });

  test("is left alone when its Chart.yaml can no longer be seen", () => {
    expect(entriesOf(planOf(base, { "charts/db/Chart.yaml": null }))).toEqual([]);
  });

  test("is left alone when only the chart's directory is renamed", () => {
    expect(entriesOf(planOf(base, { "charts/db/Chart.yaml": null, ...at("charts/sql", "postgres") }))).toEqual([]);
  });
});

describe("a Flux variable", () => {
  const owner = (path, postBuild) => ({
    ...bootstrap(),
    "clusters/prod/shop.yaml": fluxKustomization("shop", path, { postBuild }),
  });

  test("that a name loses makes its deletion a guess, since Flux may stop there", () => {
    const base = { ...owner("./shop", { substitute: { A: "ta", B: "b" } }), "shop/all.yaml": claim("shop/da${A}") };
    expect(entriesOf(planOf(base, owner("./shop", { substitute: { B: "b" } })))).toEqual([`delete possible ${LOST}`]);
  });

  test("that leaves a path open leaves the files there unchecked, unless another owner renders them", () => {
    const base = { ...owner("./envs/${ENV}", undefined), "envs/a/all.yaml": [DATA, KEPT] };
    const change = { "envs/a/all.yaml": KEPT };
    expect(rulesOf(planOf(base, change))).toEqual(["warning change-unchecked"]);
    const known = { ...base, "clusters/prod/a.yaml": fluxKustomization("a", "./envs/a") };
    expect(rulesOf(planOf(known, change))).toEqual(["error change-deletes-data"]);
  });
});

describe("an Application", () => {
  const tree = (root = {}, child = {}) => ({
    "root.yaml": application("root", "argo", root),
    "argo/kept.yaml": configMap("argocd/kept"),
    "argo/shop.yaml": application("shop", "shop", child),
    "shop/all.yaml": [DATA, KEPT],
  });

  test("whose deletion waits for a person prunes meanwhile", () => {
    const result = planOf(tree({ syncPolicy: { automated: {} } }), { "argo/shop.yaml": null, "shop/all.yaml": KEPT });
    expect(entriesOf(result)).toContain(`delete certain ${LOST}`);
  });

  test("that is moved to an archive is gone, and does not come back", () => {
    const base = { ...tree({}, { finalizer: true }), "shop/all.yaml": deployment("shop/web") };
    const result = planOf(base, { "argo/shop.yaml": null, "archive/shop.yaml": base["argo/shop.yaml"] });
    expect(rulesOf(result)).toEqual(["warning change-deletes-workloads"]);
  });

  test("that is a root and leaves git answers for no build", () => {
    const base = {
      "old/app.yaml": application("shop", "shop"),
      "shop/kustomization.yaml": "resources: [all.yaml]\n",
      "shop/all.yaml": KEPT,
    };
    expect(rulesOf(planOf(base, { "old/app.yaml": null, "shop/all.yaml": null }))).toEqual([]);
  });

  test("that prunes itself is one finding", () => {
    const base = { "argo/root.yaml": application("root", "argo", { finalizer: true }), "argo/kept.yaml": KEPT };
    expect(rulesOf(planOf(base, { "argo/root.yaml": null }))).toEqual(["error change-deletes-controller"]);
  });

  test("forces one more sync after Force and Replace are taken off", () => {
    const forced = annotated(DATA, { "argocd.argoproj.io/sync-options": "Force=true,Replace=true" });
    const base = { ...tree(), "shop/all.yaml": [forced, KEPT] };
    expect(entriesOf(planOf(base, { "shop/all.yaml": [DATA, KEPT] }))).toEqual([`replace possible ${LOST}`]);
    const sibling = configMap("shop/kept", { a: "b" });
    expect(entriesOf(planOf(base, { "shop/all.yaml": [DATA, sibling] }))).toEqual([`replace certain ${LOST}`]);
  });

  test("loses what an unrendered chart made when its release name changes, but not its version", () => {
    const app = (targetRevision, releaseName) => ({
      "app.yaml": application("db", "", {
        source: { repoURL: "https://charts.example.com", chart: "db", targetRevision, helm: { releaseName } },
      }),
    });
    expect(rulesOf(planOf(app("1.0.0", undefined), app("2.0.0", "db")))).toEqual(["warning change-unchecked"]);
    expect(rulesOf(planOf(app("1.0.0", undefined), app("1.0.0", "new")))).toEqual(["warning change-deletes-unknown"]);
  });
});

describe("an ApplicationSet", () => {
  const set = (generator, spec, syncPolicy = undefined) => ({
    "set.yaml": manifest("argoproj.io/v1alpha1", "ApplicationSet", "argocd/shops", {
      spec: { syncPolicy, generators: [generator], template: { metadata: { name: "shop-{{name}}" }, spec } },
    }),
  });

  test("that only creates leaves its Applications as they are", () => {
    const at = (path) =>
      set({ list: { elements: [{ name: "a" }] } }, application("any", path).spec, { applicationsSync: "create-only" });
    expect(
      entriesOf(planOf({ ...at("shop"), "shop/all.yaml": [DATA, KEPT], "new/all.yaml": KEPT }, at("new"))),
    ).toEqual([]);
  });

  test.each([
    ["store-{{repository}}-{{path[1]}}", ["warning change-deletes-unknown"]],
    ["shop-{{ .repository }}-{{ index .path.segments 1 }}", ["warning change-unchecked"]],
  ])("whose rows are unknown, when its template's name becomes %s", (name, expected) => {
    const named = (text) => {
      const files = set({ scmProvider: { github: { organization: "example" } } }, application("any", "shop").spec);
      files["set.yaml"].spec.template.metadata.name = text;
      return files;
    };
    expect(rulesOf(planOf(named("shop-{{repository}}-{{path[1]}}"), named(name)))).toEqual(expected);
  });

  test("that never deletes may do so all the same under an old argo-cd chart", () => {
    const { spec } = application("any", "shop");
    const of = (...elements) => set({ list: { elements } }, spec, { applicationsSync: "create-update" });
    const chart = { "argocd/Chart.yaml": { dependencies: [{ name: "argo-cd", version: "7.7.0" }] } };
    const result = planOf({ ...of({ name: "a" }), ...chart, "shop/all.yaml": DATA }, of());
    expect(rulesOf(result)).toEqual(["warning change-deletes-data"]);
  });

  test("may leave behind what it deployed to a cluster that is unregistered", () => {
    const cluster = (name) =>
      manifest("v1", "Secret", `argocd/${name}`, {
        metadata: { labels: { "argocd.argoproj.io/secret-type": "cluster" } },
        stringData: { name, server: `https://${name}.example.com` },
      });
    const { spec } = application("any", "shop", { destination: { server: "{{server}}" } });
    const base = {
      ...set({ clusters: {} }, spec),
      "east.yaml": cluster("east"),
      "west.yaml": cluster("west"),
      "shop/all.yaml": DATA,
    };
    expect(entriesOf(planOf(base, { "west.yaml": null }))).toContain(`delete possible ${LOST}`);
  });
});

describe("once the only root is removed", () => {
  const template = { "templates/app.yaml": fluxKustomization("app", "./apps/CHANGEME") };
  const base = {
    ...bootstrap(),
    "clusters/prod/all.yaml": [fluxKustomization("a", "./apps/a"), fluxKustomization("b", "./apps/b")],
    "spare/all.yaml": [fluxKustomization("c", "./apps/a"), fluxKustomization("d", "./apps/b")],
    "apps/a/all.yaml": KEPT,
    "apps/b/all.yaml": DATA,
  };
  const removal = Object.fromEntries(
    Object.keys(base).flatMap((file) => (/^clusters/.test(file) ? [[file, null]] : [])),
  );

  test("a Kustomization that nothing deployed does not become one", () => {
    expect(rulesOf(planOf({ ...base, ...template }, removal))).toEqual([]);
  });

  test("one that the change adds does", () => {
    const added = { "new/all.yaml": [...base["spare/all.yaml"], template["templates/app.yaml"]] };
    expect(rulesOf(planOf(base, { ...removal, ...added }))).toEqual(["error missing-path"]);
  });
});

describe("a Flux source that is removed", () => {
  const [SOURCE, GONE] = ["clusters/prod/source.yaml", "delete certain GitRepository/flux-system/shop"];
  const source = (url, name = "shop") =>
    manifest("source.toolkit.fluxcd.io/v1", "GitRepository", `flux-system/${name}`, { spec: { interval: "1m", url } });
  const owner = (name = "shop") => fluxKustomization("shop", "./shop", { sourceRef: { kind: "GitRepository", name } });
  const FOREIGN = source("https://git.example.com/other/shop");
  const base = { ...bootstrap(), "clusters/prod/shop.yaml": owner() };
  const local = { ...base, [SOURCE]: source(REMOTE), "shop/all.yaml": [DATA, KEPT] };

  test.each([
    ["another repository", { ...base, [SOURCE]: FOREIGN }],
    ["this one", local],
  ])("only stalls an owner that reads %s", (_, files) => {
    const result = planOf(files, { [SOURCE]: null });
    expect([entriesOf(result), rulesOf(result)]).toEqual([[GONE], ["error flux-source-missing"]]);
  });

  test("changes nothing if no owner applied it", () => {
    expect(entriesOf(planOf({ "shop.yaml": owner(), "source.yaml": FOREIGN }, { "source.yaml": null }))).toEqual([]);
  });

  test("may first serve a commit that removes files too", () => {
    const edits = { [SOURCE]: null, "shop/all.yaml": KEPT };
    expect(entriesOf(planOf(local, edits))).toEqual([GONE, `delete possible ${LOST}`]);
  });

  test("does not hide that its owner turns to another", () => {
    const edits = { [SOURCE]: source("https://git.example.com/new", "new"), "clusters/prod/shop.yaml": owner("new") };
    expect(rulesOf(planOf({ ...base, [SOURCE]: FOREIGN }, edits))).toEqual(["warning change-deletes-unknown"]);
  });
});

test("a root that a chart also renders keeps its cluster through a change", () => {
  const base = {
    "apps/bootstrap.yaml": application("root", "apps"),
    "apps/Chart.yaml": { apiVersion: "v2", name: "apps", version: "1.0.0" },
    "apps/templates/all.yaml": [application("root", "apps"), application("shop", "shop")],
    "shop/claim.yaml": claim("data"),
    "shop/settings.yaml": configMap("settings"),
  };
  const result = planOf(base, { "shop/claim.yaml": null });
  expect(entriesOf(result)).toEqual(["delete certain PersistentVolumeClaim/default/data"]);
  expect([result.plan[0].cluster, result.unchecked]).toEqual(["in-cluster", []]);
});
