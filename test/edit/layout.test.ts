import { describe, expect, test } from "vitest";
import { analyse, graphOf } from "../../src/lint/analyse.js";
import { idText } from "../../src/model/index.js";
import {
  application,
  bootstrap,
  claim,
  configMap,
  deployment,
  fluxKustomization,
  kustomization,
  namespace,
} from "../support/manifests.js";
import { PRODUCT, SETTINGS } from "../support/repository.js";
import { deletedBy, migrationOf } from "./migrations.js";

const ROOT = "flux-root-holds-workloads";
const BUNDLE = "namespace-bundled-with-workloads";

/** The last tree, once it is seen to lose nothing and to be free of the rule, with who applies what. */
function layoutFor(rule, files) {
  const migration = migrationOf(files, {}, { rules: [rule] });
  expect(deletedBy(migration)).toEqual([]);
  const tree = migration.stages.at(-1).after;
  expect(analyse(PRODUCT, { head: tree, settings: SETTINGS, only: [rule] }).findings).toEqual([]);
  const graph = graphOf(PRODUCT, tree, SETTINGS);
  const owner = (name) => graph.owners.find(({ id }) => id.name === name);
  return {
    tree,
    graph,
    owner,
    applied: (name) =>
      owner(name)
        .objects.map(({ id }) => idText(id))
        .sort(),
  };
}

test.each([
  [ROOT, "clusters/prod/shop.yaml", "workloads", ["Deployment/shop/web", "PersistentVolumeClaim/shop/data"]],
  [BUNDLE, "apps/shop.yaml", "namespaces", ["Namespace/shop"]],
])("%s parts the items of a List", (rule, file, owner, objects) => {
  const { applied } = layoutFor(rule, {
    ...bootstrap(),
    "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps"),
    "apps/settings.yaml": configMap("default/settings"),
    [file]: { apiVersion: "v1", kind: "List", items: [namespace("shop"), deployment("shop/web"), claim("shop/data")] },
  });
  expect(applied(owner)).toEqual(objects);
});

describe(ROOT, () => {
  test("moves folders whole, and parts a file that also holds a Kustomization", () => {
    const { tree, applied } = layoutFor(ROOT, {
      ...bootstrap(),
      "clusters/prod/shop/web.yaml": deployment("shop/web"),
      "clusters/prod/shop/README.md": "The shop\n",
      "clusters/prod/mixed.yaml": [fluxKustomization("wiki", "./wiki"), claim("shop/data"), namespace("shop")],
      "wiki/settings.yaml": configMap("wiki/settings"),
    });
    expect(applied("workloads")).toEqual(["Deployment/shop/web", "PersistentVolumeClaim/shop/data"]);
    expect(tree.files.filter((file) => file.startsWith("workloads/"))).toEqual([
      "workloads/prod/mixed.yaml",
      "workloads/prod/shop/README.md",
      "workloads/prod/shop/web.yaml",
    ]);
  });

  test("keeps the root's decryption and variables, and the patches and generators of its kustomization", () => {
    const spec = { decryption: { provider: "sops" }, postBuild: { substitute: { zone: "eu" } } };
    const patch = JSON.stringify(
      Object.entries(spec).map(([key, value]) => ({ op: "add", path: `/spec/${key}`, value })),
    );
    const { owner, tree } = layoutFor(ROOT, {
      ...bootstrap(),
      "clusters/prod/flux-system/kustomization.yaml": kustomization(["gotk-sync.yaml"], {
        patches: [{ target: { kind: "Kustomization" }, patch }],
      }),
      "clusters/prod/kustomization.yaml": kustomization(["flux-system", "../../base/web"], {
        patches: [{ path: "replicas.yaml" }],
        configMapGenerator: [{ name: "flags", namespace: "shop", files: ["flags=flags.txt"] }],
      }),
      "clusters/prod/replicas.yaml": deployment("shop/web", { spec: { replicas: 3 } }),
      "clusters/prod/flags.txt": "on\n",
      "base/web/kustomization.yaml": kustomization(["web.yaml"]),
      "base/web/web.yaml": deployment("shop/web", { metadata: { labels: { zone: `$\{zone}` } } }),
    });
    expect(owner("workloads").resource.manifest.spec).toMatchObject(spec);
    expect(tree.files.filter((file) => file.startsWith("workloads/"))).toEqual([
      "workloads/prod/flags.txt",
      "workloads/prod/kustomization.yaml",
      "workloads/prod/replicas.yaml",
    ]);
  });

  test("parts a base that two clusters share", () => {
    const cluster = (name) => ({
      ...bootstrap(`clusters/${name}`),
      [`clusters/${name}/kustomization.yaml`]: kustomization(["flux-system", "../../base"]),
    });
    const { graph } = layoutFor(ROOT, {
      ...cluster("eu"),
      ...cluster("us"),
      "base/kustomization.yaml": kustomization(["namespace.yaml", "web.yaml"], { namespace: "shop" }),
      "base/namespace.yaml": namespace("shop"),
      "base/web.yaml": deployment("web"),
    });
    const owners = graph.objects
      .filter(({ id }) => id.kind === "Deployment")
      .map(({ owner }) => owner.sources[0].directory);
    expect(owners).toEqual(["workloads/eu", "workloads/us"]);
  });

  test("goes beside the root's path where the source ignores other folders", () => {
    const { owner } = layoutFor(ROOT, {
      ...bootstrap(),
      ".sourceignore": "/*\n!/clusters\n",
      "clusters/prod/web.yaml": deployment("shop/web"),
    });
    expect(owner("workloads").sources[0].directory).toBe("clusters/prod-workloads");
  });
});

describe(BUNDLE, () => {
  const APP =
    "# The team's own\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop # do not rename\n---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, namespace: shop}\n";

  test("gives a Namespace, with its comments, an owner that the app waits for", () => {
    const { tree, owner, applied } = layoutFor(BUNDLE, {
      ...bootstrap(),
      "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps"),
      "apps/shop.yaml": APP,
    });
    expect(applied("namespaces")).toEqual(["Namespace/shop"]);
    expect(owner("apps").dependsOn.map(({ id }) => id.name)).toEqual(["namespaces"]);
    expect(tree.read("namespaces/prod/shop.yaml")).toBe(APP.split("---")[0]);
  });

  test("writes a Namespace as its overlay makes it, and drops its entry", () => {
    const { tree } = layoutFor(BUNDLE, {
      ...bootstrap(),
      "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps"),
      "apps/kustomization.yaml": kustomization(["namespace.yaml", "web.yaml"], { namespace: "shop" }),
      "apps/namespace.yaml": namespace("_"),
      "apps/web.yaml": deployment("web"),
    });
    expect(tree.read("namespaces/prod/shop.yaml")).toContain("name: shop");
    expect(tree.read("apps/kustomization.yaml")).not.toContain("namespace.yaml");
  });

  test("takes the workloads out of a root first", () => {
    const { owner, applied } = layoutFor(BUNDLE, { ...bootstrap(), "clusters/prod/shop.yaml": APP });
    expect([applied("namespaces"), applied("workloads")]).toEqual([["Namespace/shop"], ["Deployment/shop/web"]]);
    expect(owner("workloads").dependsOn.map(({ id }) => id.name)).toEqual(["namespaces"]);
  });

  test("gives it an Application of an earlier wave under Argo CD", () => {
    const { owner, applied } = layoutFor(BUNDLE, {
      "bootstrap/root.yaml": application("root", "argocd"),
      "argocd/shop.yaml": application("shop", "apps"),
      "apps/shop.yaml": APP,
    });
    expect(applied("namespaces")).toEqual(["Namespace/shop"]);
    expect(owner("namespaces").resource.manifest.metadata.annotations).toEqual({
      "argocd.argoproj.io/sync-wave": "-10",
    });
  });

  test("writes no value that a Secret put in a Namespace", () => {
    const postBuild = { substituteFrom: [{ kind: "Secret", name: "vars" }] };
    const { obstacles } = migrationOf(
      {
        ...bootstrap(),
        "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { postBuild }),
        "clusters/prod/vars.yaml": {
          apiVersion: "v1",
          kind: "Secret",
          metadata: { name: "vars", namespace: "flux-system" },
          data: { token: btoa("s3cr3t-value") },
        },
        "apps/shop.yaml": [
          namespace("shop", { metadata: { annotations: { token: `$\{token}` } } }),
          deployment("shop/web"),
        ],
      },
      {},
      { rules: [BUNDLE] },
    );
    expect(obstacles).toEqual([expect.stringContaining("would hold the value of a Secret")]);
  });
});

test("a rule with no layout is an error", () => {
  expect(() => migrationOf(bootstrap(), {}, { rules: ["empty-path"] })).toThrow("migrate has no layout for empty-path");
});
