import { describe, expect, test } from "vitest";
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
  namespace,
} from "../support/manifests.js";
import { planOf, REMOTE } from "../support/repository.js";
import { deletedBy, filesOf, migrationOf } from "./migrations.js";

const SHOP = {
  ...bootstrap(),
  "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps"),
  "clusters/prod/data.yaml": fluxKustomization("data", "./data"),
  "apps/web.yaml": deployment("shop/web"),
  "apps/claim.yaml": claim("shop/web"),
  "data/settings.yaml": configMap("shop/settings"),
};
const RENAME = { "clusters/prod/apps.yaml": fluxKustomization("shop", "./apps") };
const MOVE = { "apps/claim.yaml": null, "data/claim.yaml": claim("shop/web") };
const GUARD = "kustomize.toolkit.fluxcd.io/prune: disabled";

describe("under Flux", () => {
  test("a change that needs no guard is one merge, and no change is none", () => {
    expect(migrationOf(SHOP, { "apps/more.yaml": configMap("shop/more") }).stages).toHaveLength(1);
    expect(migrationOf(SHOP, {}).stages).toEqual([]);
  });

  test("a renamed Kustomization stops pruning first", () => {
    const migration = migrationOf(SHOP, RENAME);
    expect(deletedBy(migration)).toEqual(["Kustomization/flux-system/apps"]);
    expect(migration.stages.map(filesOf)).toEqual([["clusters/prod/apps.yaml"], ["clusters/prod/apps.yaml"]]);
    expect(migration.stages[0].waitFor).toEqual([
      "flux reconcile kustomization flux-system --namespace flux-system --with-source",
      "kubectl wait kustomization.kustomize.toolkit.fluxcd.io/apps --namespace flux-system '--for=jsonpath={.spec.prune}=false' --timeout=10m",
    ]);
  });

  test("a deletionPolicy that deletes is overruled too", () => {
    const base = {
      ...SHOP,
      "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { deletionPolicy: "Delete" }),
    };
    const migration = migrationOf(base, RENAME);
    expect(deletedBy(migration)).toEqual(["Kustomization/flux-system/apps"]);
    expect(migration.stages[0].after.read("clusters/prod/apps.yaml")).toContain("deletionPolicy: Orphan");
  });

  test("what a rename means to drop still goes", () => {
    const migration = migrationOf(SHOP, { ...RENAME, "apps/web.yaml": null });
    expect(deletedBy(migration).sort()).toEqual(["Deployment/shop/web", "Kustomization/flux-system/apps"]);
    expect(migration.notes).toEqual([expect.stringContaining("Deployment/shop/web will be deleted")]);
  });

  test("a split Kustomization guards all that leaves it in one merge", () => {
    const base = { ...SHOP, "apps/namespace.yaml": namespace("shop"), "apps/stays.yaml": configMap("other/stays") };
    const migration = migrationOf(base, {
      ...MOVE,
      "apps/namespace.yaml": null,
      "apps/web.yaml": null,
      "clusters/prod/web.yaml": [fluxKustomization("web", "./web"), fluxKustomization("namespaces", "./namespaces")],
      "namespaces/shop.yaml": namespace("shop"),
      "web/web.yaml": deployment("shop/web"),
    });
    expect(deletedBy(migration)).toEqual([]);
    expect(migration.stages.map(filesOf)[0]).toEqual(["apps/claim.yaml", "apps/namespace.yaml", "apps/web.yaml"]);
    expect(migration.stages).toHaveLength(2);
  });

  test("comments, line ends and a byte-order mark stay", () => {
    const text =
      "\uFEFF# The shop's files\r\napiVersion: v1\r\nkind: PersistentVolumeClaim # keep\r\nmetadata:\r\n    name: web\r\n    namespace: shop\r\n";
    const [guards] = migrationOf({ ...SHOP, "apps/claim.yaml": text }, MOVE).stages;
    expect(Buffer.from(guards.after.bytes("apps/claim.yaml")).toString()).toBe(
      `${text}    annotations:\r\n        ${GUARD}\r\n`,
    );
  });

  test("a guard goes behind the patch of a parent that would undo it", () => {
    const patches = [{ target: { kind: "Kustomization" }, patch: "- {op: add, path: /spec/prune, value: true}" }];
    const base = {
      ...SHOP,
      "clusters/prod/apps.yaml": fluxKustomization("all", "./owners", { patches }),
      "owners/apps.yaml": [fluxKustomization("apps", "./apps")],
    };
    const migration = migrationOf(base, { "owners/apps.yaml": fluxKustomization("shop", "./apps") });
    expect(deletedBy(migration)).toEqual(["Kustomization/flux-system/apps"]);
    expect(filesOf(migration.stages[0])).toEqual(["clusters/prod/apps.yaml"]);
  });

  test("an encrypted file and a generated object are guarded by a patch beside them", () => {
    const secret = manifest("v1", "Secret", "shop/token", {
      stringData: { token: "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]" },
      sops: {
        mac: "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]",
        version: "3.9.0",
        encrypted_regex: "^(data|stringData)$",
      },
    });
    const decryption = { provider: "sops" };
    const generated = { configMapGenerator: [{ name: "flags", namespace: "shop", literals: ["a=b"] }] };
    const base = {
      ...SHOP,
      "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { decryption }),
      "clusters/prod/data.yaml": fluxKustomization("data", "./data", { decryption }),
      "apps/keys/kustomization.yaml": kustomization(["token.yaml"], generated),
      "apps/keys/token.yaml": secret,
    };
    const migration = migrationOf(base, {
      "apps/keys/kustomization.yaml": null,
      "apps/keys/token.yaml": null,
      "data/keys/kustomization.yaml": kustomization(["token.yaml"], generated),
      "data/keys/token.yaml": secret,
    });
    expect(deletedBy(migration)).toEqual([]);
    expect(filesOf(migration.stages[0])).toEqual(["apps/keys/kustomization.yaml"]);
  });

  test("many objects get a few patches", () => {
    const many = Array.from({ length: 12 }, (_, index) => deployment(`shop/web-${index}`));
    const migration = migrationOf(
      { ...SHOP, "apps/many.yaml": many },
      { "apps/many.yaml": null, "data/many.yaml": many },
    );
    expect(deletedBy(migration)).toEqual([]);
    expect(filesOf(migration.stages[0])).toEqual(["clusters/prod/apps.yaml"]);
  });

  test("a remote base that moves is guarded through its owner, until the new one has it", () => {
    const remote = kustomization(["https://git.example.com/vendor/cache//deploy?ref=v1"]);
    const migration = migrationOf(
      { ...SHOP, "apps/cache/kustomization.yaml": remote },
      { "apps/cache/kustomization.yaml": null, "data/cache/kustomization.yaml": remote },
    );
    expect(deletedBy(migration)).toEqual([]);
    expect(migration.stages.map(({ after }) => after.read("clusters/prod/apps.yaml").includes("prune: false"))).toEqual(
      [true, true, false],
    );
  });

  test("data that the change drops is kept and named, unless its deletion is acknowledged", () => {
    const kept = migrationOf(SHOP, { "apps/claim.yaml": null });
    expect(deletedBy(kept)).toEqual([]);
    expect(kept.notes).toEqual([expect.stringContaining("PersistentVolumeClaim/shop/web stays on the cluster")]);
    const dropped = migrationOf(SHOP, { "apps/claim.yaml": null }, { allowDelete: ["PersistentVolumeClaim/*/*"] });
    expect(deletedBy(dropped)).toEqual(["PersistentVolumeClaim/shop/web"]);
    expect(dropped.stages.map(({ allowDelete }) => allowDelete)).toEqual([["PersistentVolumeClaim/shop/web"]]);
  });
});

describe("an acknowledgement", () => {
  const change = { ...RENAME, "apps/old.yaml": null };
  const base = { ...SHOP, "apps/old.yaml": claim("shop/old") };

  test("by a wildcard gives up nothing that the change still declares", () => {
    const migration = migrationOf(base, change, { allowDelete: ["PersistentVolumeClaim/shop/*"] });
    expect(deletedBy(migration)).toEqual(["Kustomization/flux-system/apps", "PersistentVolumeClaim/shop/old"]);
    expect(migration.stages.at(-1).allowDelete).toEqual(["PersistentVolumeClaim/shop/old"]);
  });

  test("by the exact name does", () => {
    const allowDelete = ["PersistentVolumeClaim/shop/old", "PersistentVolumeClaim/shop/web"];
    expect(migrationOf(base, change, { allowDelete }).stages.at(-1).allowDelete).toEqual(allowDelete);
  });
});

test("the commands reconcile an owner after those that it depends on, and none that is suspended", () => {
  const [{ waitFor }] = migrationOf(SHOP, {
    "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { dependsOn: [{ name: "data" }] }),
    "clusters/prod/wiki.yaml": fluxKustomization("wiki", "./wiki", { suspend: true }),
    "wiki/web.yaml": deployment("wiki/web"),
    "data/more.yaml": configMap("shop/more"),
  }).stages;
  expect(waitFor.map((command) => command.split(" ")[3])).toEqual(["flux-system", "data", "apps"]);
});

test("a suspended owner is guarded itself, since it would apply no guard to its objects", () => {
  const suspended = { ...SHOP, "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { suspend: true }) };
  const { stages } = migrationOf(suspended, { ...SHOP, "apps/claim.yaml": null, "data/claim.yaml": claim("shop/web") });
  expect(stages[0].steps).toEqual(["Set `spec.prune: false` on Kustomization/flux-system/apps."]);
});

test("the notes repeat what the check warns of", () => {
  const { notes } = migrationOf(SHOP, { "apps/web.yaml": null });
  expect(notes).toEqual([expect.stringContaining("(change-deletes-workloads)")]);
});

describe("the root", () => {
  const moved = (files, to) =>
    Object.fromEntries(
      Object.entries(files)
        .filter(([file]) => file.startsWith("clusters/prod/"))
        .flatMap(([file, content]) => [
          [file, null],
          [file.replace("clusters/prod", to), content],
        ]),
    );

  test.each(["clusters/eu", "fleet/eu/prod"])("is pointed at %s before its old directory goes", (to) => {
    const base = {
      ...SHOP,
      "clusters/prod/more/kustomization.yaml": kustomization(["../../../common"]),
      "common/kustomization.yaml": kustomization(["a.yaml"]),
      "common/a.yaml": configMap("shop/a"),
    };
    const up = "../".repeat(to.split("/").length + 1);
    const migration = migrationOf(base, {
      ...moved(base, to),
      ...bootstrap(to),
      [`${to}/more/kustomization.yaml`]: kustomization([`${up}common`]),
    });
    expect(deletedBy(migration)).toEqual([]);
    const [repoint, ...rest] = migration.stages;
    expect(repoint.after.read("clusters/prod/flux-system/gotk-sync.yaml")).toContain(`path: ./${to}`);
    expect(repoint.after.read(`${to}/more/kustomization.yaml`)).toContain(`- ${up}common`);
    expect(rest).toHaveLength(1);
  });

  const cluster = (directory, apps = "./apps") => ({
    ...bootstrap(directory),
    [`${directory}/apps.yaml`]: fluxKustomization("apps", apps),
    [`${directory}/data.yaml`]: fluxKustomization("data", `${apps}-data`),
  });
  const removed = (files) => Object.fromEntries(Object.keys(files).map((file) => [file, null]));
  const APPS = { "apps/claim.yaml": claim("shop/web"), "apps-data/settings.yaml": configMap("shop/settings") };

  test.each([
    ["fleet/prod", "fleet/stage"],
    ["clusters/production", "clusters/staging"],
  ])("of each of two alike clusters gets its own directory: %s and %s", (prod, stage) => {
    const old = { ...cluster("clusters/prod"), ...cluster("clusters/stage") };
    const migration = migrationOf({ ...old, ...APPS }, { ...removed(old), ...cluster(prod), ...cluster(stage) });
    expect(deletedBy(migration)).toEqual([]);
    const { after } = migration.stages[0];
    expect(after.read("clusters/prod/flux-system/gotk-sync.yaml")).toContain(`path: ./${prod}`);
    expect(after.read("clusters/stage/flux-system/gotk-sync.yaml")).toContain(`path: ./${stage}`);
  });

  test("is seen to move although every path in its directory changes", () => {
    const base = { ...cluster("clusters/prod"), ...APPS };
    const apps = Object.fromEntries(Object.entries(APPS).map(([file, content]) => [`k8s/${file}`, content]));
    const migration = migrationOf(base, { ...removed(base), ...cluster("k8s/prod", "./k8s/apps"), ...apps });
    expect(deletedBy(migration)).toEqual([]);
    expect(migration.stages.map(({ title }) => title)).toEqual([
      "Point the root at its new directory",
      "Make the change",
    ]);
  });

  test("gets its new path in the merge that brings the guards, and the notes name what stays", () => {
    const old = cluster("clusters/prod");
    const migration = migrationOf(
      { ...old, ...APPS },
      { ...removed(old), ...cluster("clusters/eu"), "apps/claim.yaml": null, "apps/web.yaml": deployment("shop/web") },
    );
    expect(deletedBy(migration)).toEqual([]);
    expect(migration.stages).toHaveLength(2);
    expect(migration.notes).toEqual([expect.stringContaining("PersistentVolumeClaim/shop/web stays")]);
  });

  test("that gives way to a directory with other files is not taken to move, and a note says so", () => {
    const old = {
      ...cluster("clusters/prod"),
      "clusters/prod/a.yaml": configMap("shop/a"),
      "clusters/prod/b.yaml": configMap("shop/b"),
    };
    const other = { ...bootstrap("clusters/eu"), "clusters/eu/all.yaml": fluxKustomization("all", "./apps") };
    const { notes } = migrationOf({ ...old, ...APPS }, { ...removed(old), ...other });
    expect(notes).toEqual([expect.stringContaining("retire the cluster of clusters/prod")]);
  });

  test("moves although it has findings, which are not new in the new directory", () => {
    const flawed = (directory) => ({
      ...cluster(directory),
      [`${directory}/web.yaml`]: deployment("shop/web"),
      [`${directory}/wiki.yaml`]: fluxKustomization("wiki", "./absent"),
    });
    const old = flawed("clusters/prod");
    const migration = migrationOf({ ...old, ...APPS }, { ...removed(old), ...flawed("clusters/eu") });
    expect(deletedBy(migration)).toEqual([]);
    expect(migration.stages).toHaveLength(2);
  });

  test("that applies its own FluxInstance is repointed through that", () => {
    const synced = (path) => ({
      [`${path}/apps.yaml`]: fluxKustomization("apps", "./apps"),
      [`${path}/flux.yaml`]: { ...instance, spec: { ...instance.spec, sync: { ...instance.spec.sync, path } } },
    });
    const base = { ...synced("clusters/prod"), ...APPS };
    const change = { ...removed(synced("clusters/prod")), ...synced("clusters/eu") };
    expect(planOf(base, change).findings.map(({ rule }) => rule)).toEqual(["missing-path"]);
    const migration = migrationOf(base, change);
    expect(deletedBy(migration)).toEqual([]);
    expect(migration.stages[0].after.read("clusters/prod/flux.yaml")).toContain("path: clusters/eu");
  });

  test("cannot move without its path", () => {
    const aside = {
      "clusters/prod/flux-system/gotk-sync.yaml": null,
      "clusters/prod/flux-system/kustomization.yaml": null,
    };
    expect(migrationOf(SHOP, aside).obstacles).toEqual([expect.stringContaining("would no longer find itself")]);
  });

  const controller = deployment("flux-system/kustomize-controller");
  const BOOTSTRAPPED = {
    ...SHOP,
    "clusters/prod/flux-system/gotk-components.yaml": [namespace("flux-system"), controller],
    "clusters/prod/flux-system/kustomization.yaml": kustomization(["gotk-components.yaml", "gotk-sync.yaml"]),
  };
  const instance = manifest("fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", {
    spec: {
      distribution: { version: "2.x" },
      sync: { kind: "GitRepository", url: REMOTE, ref: "refs/heads/main", path: "clusters/prod" },
    },
  });
  const toOperator = (more = {}) => ({
    "clusters/prod/flux-system/gotk-components.yaml": null,
    "clusters/prod/flux-system/gotk-sync.yaml": null,
    "clusters/prod/flux-system/kustomization.yaml": kustomization(["instance.yaml", ...Object.keys(more)]),
    "clusters/prod/flux-system/instance.yaml": instance,
    ...Object.fromEntries(
      Object.entries(more).map(([file, content]) => [`clusters/prod/flux-system/${file}`, content]),
    ),
  });

  test("keeps bootstrap's files until the Flux Operator has taken over", () => {
    const migration = migrationOf(BOOTSTRAPPED, toOperator());
    expect(deletedBy(migration)).toEqual([]);
    expect(migration.stages.map(({ title }) => title)).toEqual([
      "Let the Flux Operator take over",
      "Remove bootstrap's files",
    ]);
    expect(migration.notes).toEqual([]);
  });

  test("gets the operator before the instance that needs its CRD", () => {
    const charts = manifest("source.toolkit.fluxcd.io/v1", "HelmRepository", "flux-system/charts", {
      spec: { url: "https://charts.example.com" },
    });
    const operator = [charts, helmRelease("flux-system/flux-operator", "flux-operator", { interval: "1h" })];
    const migration = migrationOf(BOOTSTRAPPED, toOperator({ "operator.yaml": operator }));
    expect(deletedBy(migration)).toEqual([]);
    expect(migration.stages.map(({ after }) => after.kind("clusters/prod/flux-system/instance.yaml"))).toEqual([
      undefined,
      "file",
      "file",
    ]);
  });
});

describe("a release", () => {
  const release = (name, spec = {}) =>
    manifest("helm.toolkit.fluxcd.io/v2", "HelmRelease", `shop/${name}`, {
      spec: {
        interval: "1h",
        chart: {
          spec: {
            chart: "./chart",
            sourceRef: { kind: "GitRepository", name: "flux-system", namespace: "flux-system" },
          },
        },
        ...spec,
      },
    });
  const CACHE = {
    ...SHOP,
    "apps/cache.yaml": release("cache"),
    "chart/Chart.yaml": { apiVersion: "v2", name: "cache", version: "1.0.0" },
    "chart/templates/claim.yaml":
      "{{ if not .Values.existingClaim }}\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: {{ .Release.Name }}\n{{ end }}\n",
    "chart/templates/pod.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {{ .Release.Name }}\n",
  };

  test("is suspended before its HelmRelease gets a new name", () => {
    const migration = migrationOf(CACHE, { "apps/cache.yaml": release("store", { releaseName: "cache" }) });
    expect(deletedBy(migration)).toEqual(["HelmRelease/shop/cache"]);
    expect(migration.stages[0].steps).toEqual(["Set `spec.suspend: true` on HelmRelease/shop/cache."]);
  });

  describe("that loses a claim as its HelmRelease gets a new name", () => {
    const change = {
      "apps/cache.yaml": release("store", { releaseName: "cache", values: { existingClaim: "cache" } }),
    };

    test("loses it to the first upgrade, although the old HelmRelease is suspended", () => {
      const { findings } = planOf({ ...CACHE, "apps/cache.yaml": release("cache", { suspend: true }) }, change);
      expect(findings.map(({ rule }) => rule)).toContain("change-deletes-data");
    });

    test.each([{}, RENAME])("gets the claim's guard before it is suspended", (more) => {
      const { stages, obstacles } = migrationOf(CACHE, { ...change, ...more });
      expect(obstacles).toEqual([]);
      const texts = stages.map(({ after }) => after.read("apps/cache.yaml"));
      expect(texts.map((text) => [text.includes("resource-policy"), text.includes("suspend")])).toEqual([
        [true, false],
        [true, true],
        [false, false],
      ]);
    });
  });

  test("that would get a new name itself has no safe way", () => {
    const { stages, obstacles } = migrationOf(CACHE, { "apps/cache.yaml": release("store") });
    expect(stages).toEqual([]);
    expect(obstacles).toEqual([expect.stringContaining("set `releaseName: cache` on HelmRelease/shop/store")]);
  });

  test("keeps a claim that leaves its chart, by a post-renderer that outlasts the change", () => {
    const migration = migrationOf(CACHE, {
      "apps/cache.yaml": release("cache", { values: { existingClaim: "cache" } }),
    });
    expect(deletedBy(migration)).toEqual([]);
    expect(
      migration.stages.map(({ after }) => after.read("apps/cache.yaml").includes("helm.sh/resource-policy: keep")),
    ).toEqual([true, true, false]);
  });
});

describe("under Argo CD", () => {
  const ARGO = {
    "bootstrap/root.yaml": application("root", "argocd"),
    "argocd/shop.yaml": application("shop", "apps/shop", { finalizer: true }),
    "argocd/data.yaml": application("data", "apps/data"),
    "apps/shop/web.yaml": deployment("web"),
    "apps/shop/claim.yaml": annotated(claim("web"), { "argocd.argoproj.io/sync-options": "ServerSideApply=true" }),
    "apps/data/settings.yaml": configMap("settings"),
  };

  test("a renamed Application loses its finalizer first", () => {
    const migration = migrationOf(ARGO, { "argocd/shop.yaml": application("store", "apps/shop", { finalizer: true }) });
    expect(deletedBy(migration)).toEqual(["Application/argocd/shop"]);
    expect(migration.stages[0].after.read("argocd/shop.yaml")).not.toContain("finalizer");
  });

  test("a moved object keeps its other sync options", () => {
    const migration = migrationOf(ARGO, {
      "apps/shop/claim.yaml": null,
      "apps/data/claim.yaml": ARGO["apps/shop/claim.yaml"],
    });
    expect(deletedBy(migration)).toEqual([]);
    expect(migration.stages[0].after.read("apps/shop/claim.yaml")).toContain(
      "ServerSideApply=true,Prune=false,Delete=false",
    );
  });

  test("an object that is skipped can get no guard from git", () => {
    const skipped = annotated(claim("web"), { "argocd.argoproj.io/hook": "Skip" });
    const { obstacles } = migrationOf({ ...ARGO, "apps/shop/claim.yaml": skipped }, { "apps/shop/claim.yaml": null });
    expect(obstacles).toEqual([expect.stringContaining("annotate PersistentVolumeClaim/")]);
  });

  test.each([
    "metadata:\n  name: web\n",
    "metadata:\r\n  name: web\r\n",
    "metadata: {name: web}\n",
    "metadata:\n  name: web\n  annotations:\n    team: shop\n",
    "metadata:\n  name: web\n  {{- with .Values.annotations }}\n  annotations:\n    {{- toYaml . | nindent 4 }}\n  {{- end }}\n",
  ])("a claim of a local chart is guarded in its template: %j", (metadata) => {
    const chart = {
      "argocd/wiki.yaml": application("wiki", "chart", { destination: { name: "in-cluster", namespace: "wiki" } }),
      "chart/Chart.yaml": { apiVersion: "v2", name: "wiki", version: "1.0.0" },
      "chart/values.yaml": { persistence: true },
      "chart/templates/pod.yaml": deployment("web"),
      "chart/templates/claim.yaml": `{{ if .Values.persistence }}\napiVersion: v1\nkind: PersistentVolumeClaim\n${metadata}{{ end }}\n`,
    };
    const migration = migrationOf({ ...ARGO, ...chart }, { "chart/values.yaml": { persistence: false } });
    expect(deletedBy(migration)).toEqual([]);
    expect(filesOf(migration.stages[0])).toEqual(["chart/templates/claim.yaml"]);
  });

  test("an Application that a local chart makes loses its finalizer in the template", () => {
    const { spec } = application("any", "apps/shop");
    const migration = migrationOf(
      {
        "bootstrap/root.yaml": application("root", "chart"),
        "chart/Chart.yaml": { apiVersion: "v2", name: "root", version: "1.0.0" },
        "chart/values.yaml": { name: "shop" },
        "chart/templates/app.yaml": `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: {{ .Values.name }}\n  namespace: argocd\n  finalizers:\n    - resources-finalizer.argocd.argoproj.io\nspec: ${JSON.stringify(spec, null, 2).replaceAll("\n", "\n  ")}\n`,
        "apps/shop/claim.yaml": claim("shop/web"),
      },
      { "chart/values.yaml": { name: "store" } },
    );
    expect(deletedBy(migration)).toEqual(["Application/argocd/shop"]);
    expect(filesOf(migration.stages[0])).toEqual(["chart/templates/app.yaml"]);
  });

  const set = (destination) =>
    manifest("argoproj.io/v1alpha1", "ApplicationSet", "argocd/fleet", {
      spec: {
        generators: [{ git: { repoURL: REMOTE, revision: "main", directories: [{ path: "sites/*" }] } }],
        template: {
          metadata: { name: "{{path.basename}}", finalizers: ["resources-finalizer.argocd.argoproj.io"] },
          spec: application("any", "{{path}}", {
            destination: { server: "https://kubernetes.default.svc", namespace: destination },
          }).spec,
        },
      },
    });
  const RENAMED = { "sites/blog/claim.yaml": null, "sites/news/claim.yaml": claim("pages") };

  test("a set preserves resources until its directory is renamed", () => {
    const migration = migrationOf(
      { ...ARGO, "argocd/fleet.yaml": set("sites"), "sites/blog/claim.yaml": claim("pages") },
      RENAMED,
    );
    expect(deletedBy(migration)).toEqual(["Application/argocd/blog"]);
    expect(migration.stages.map(({ after }) => after.read("argocd/fleet.yaml").includes("finalizer"))).toEqual([
      false,
      false,
      true,
    ]);
    expect(migration.notes).toEqual([]);
  });

  test("a namespace that follows the directory leaves the old claim with its data, and says so", () => {
    const migration = migrationOf(
      { ...ARGO, "argocd/fleet.yaml": set("{{path.basename}}"), "sites/blog/claim.yaml": claim("pages") },
      RENAMED,
    );
    expect(deletedBy(migration)).toEqual(["Application/argocd/blog"]);
    expect(migration.notes).toEqual([
      expect.stringContaining("PersistentVolumeClaim/news/pages is another object, and starts empty"),
    ]);
  });

  test("a claim that leaves for the namespace of another directory has no safe way", () => {
    const sites = { "sites/blog/claim.yaml": claim("pages"), "sites/news/web.yaml": deployment("web") };
    const { obstacles } = migrationOf({ ...ARGO, "argocd/fleet.yaml": set("{{path.basename}}"), ...sites }, RENAMED);
    expect(obstacles).toEqual([expect.stringContaining("no object can move to another namespace")]);
  });

  test("a set that nothing applies must be applied by hand", () => {
    const [guards] = migrationOf(
      { "fleet.yaml": set("sites"), "sites/blog/claim.yaml": claim("pages") },
      RENAMED,
    ).stages;
    expect(guards.waitFor).toContain("kubectl apply --filename fleet.yaml");
  });
});

describe("there is no safe way", () => {
  test("for a claim that moves to another namespace", () => {
    const { stages, obstacles } = migrationOf(SHOP, { "apps/claim.yaml": claim("store/web") });
    expect(stages).toEqual([]);
    expect(obstacles).toEqual([expect.stringContaining("no object can move to another namespace")]);
  });

  test("for a change that fails the check by itself", () => {
    const { obstacles } = migrationOf(SHOP, { "clusters/prod/apps.yaml": fluxKustomization("apps", "./app") });
    expect(obstacles).toEqual([expect.stringContaining("(missing-path)")]);
  });
});

test("a remedy lists every guard, and names the command", () => {
  const base = { ...SHOP, "apps/all.yaml": [namespace("wiki"), deployment("wiki/web"), claim("wiki/pages")] };
  const { findings } = planOf(base, { "apps/all.yaml": null, "data/all.yaml": base["apps/all.yaml"] });
  const { remedy } = findings.find(({ rule }) => rule === "change-deletes-namespace");
  expect(remedy).toContain(
    `annotate Namespace/wiki, Deployment/wiki/web and PersistentVolumeClaim/wiki/pages with \`${GUARD}\``,
  );
  expect(remedy).toContain("gitops-lint migrate --base");
});
