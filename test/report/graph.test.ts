import { expect, test } from "vitest";
import { formatGraph } from "../../src/report/graph/index.js";
import {
  application,
  bootstrap,
  claim,
  configMap,
  deployment,
  fluxKustomization,
  helmRelease,
  kustomization,
} from "../support/manifests.js";
import { graphOf } from "../support/repository.js";

const FLEET = {
  ...bootstrap(),
  "clusters/prod/apps.yaml": [
    fluxKustomization("infra", "./infra", { prune: false }),
    fluxKustomization("shop", "./shop", { dependsOn: [{ name: "infra" }] }),
    fluxKustomization("broken", "./broken"),
    fluxKustomization("gone", "./gone", { suspend: true }),
  ],
  "infra/kustomization.yaml": kustomization(["ingress.yaml", "https://git.example.com/other/crds?ref=v1"]),
  "infra/ingress.yaml": helmRelease("ingress/nginx", "nginx"),
  "shop/shop.yaml": [deployment("shop/web"), claim("shop/data")],
  "broken/kustomization.yaml": kustomization(["absent.yaml"]),
  "argocd/kiosk.yaml": application("kiosk", "kiosk", { destination: { name: "edge", namespace: "kiosk" } }),
  "kiosk/settings.yaml": configMap("settings"),
};

test("the tree shows clusters, owners, dependencies, pruning and unknowns", () => {
  expect(formatGraph(graphOf(FLEET), "tree")).toMatchInlineSnapshot(`
    "Cluster clusters/prod  Flux, bootstrapped
    └─ Kustomization/flux-system/flux-system  clusters/prod  prunes · 6 objects
       ├─ Kustomization/flux-system/broken  broken  prunes · build fails
       │  └─ ! absent.yaml does not exist
       ├─ Kustomization/flux-system/gone    ./gone  suspended · path missing
       ├─ Kustomization/flux-system/infra   infra   never prunes · at least 1 object
       │  ├─ ? remote base: https://git.example.com/other/crds?ref=v1
       │  └─ ? HelmRelease/ingress/nginx, whose chart is not seen: HelmRepository/ingress/charts/nginx
       └─ Kustomization/flux-system/shop    shop    prunes · 2 objects · 1 with data · after infra

    Cluster in-cluster  Argo CD, applied from outside this repository
    └─ Application/argocd/kiosk  kiosk  prunes · 1 object · deploys to edge

    Sources
    └─ https://git.example.com/platform/fleet.git  this repository: a root is synced from it

    Each owner applies its path, and with it the owners drawn below it. ? marks what cannot be seen.
    Saw 5 of 7 owners in full (3 clusters, 9 files).
    "
  `);
});

test("the tree hints at roots when there is no owner", () => {
  expect(formatGraph(graphOf({ "a.yaml": configMap("a") }), "tree")).toContain("`roots`");
});

test("mermaid draws who applies and who waits", () => {
  const chart = formatGraph(graphOf(FLEET), "mermaid");
  const node = (name) => new RegExp(`(o\\d+)\\["Kustomization/flux-system/${name}<`).exec(chart)[1];
  expect(chart).toMatch(/^flowchart LR\n/);
  expect(chart).toContain(`${node("flux-system")} --> ${node("shop")}\n`);
  expect(chart).toContain(`${node("shop")} -. depends on .-> ${node("infra")}\n`);
  expect(chart).toMatch(/subgraph c\d\["edge"\]\n +o\d\["Application\/argocd\/kiosk</);
});

test("json describes each owner", () => {
  const { owners, clusters } = JSON.parse(formatGraph(graphOf(FLEET), "json"));
  expect(clusters).toContainEqual({ name: "edge", owners: 1, objects: 1 });
  expect(owners.find(({ owner }) => owner.endsWith("/shop"))).toEqual({
    owner: "Kustomization/flux-system/shop",
    engine: "flux",
    cluster: "clusters/prod",
    home: "clusters/prod",
    parent: "Kustomization/flux-system/flux-system",
    file: "clusters/prod/apps.yaml",
    paths: ["shop"],
    dependsOn: ["Kustomization/flux-system/infra"],
    prune: "automatic",
    suspended: false,
    assumed: false,
    state: "complete",
    objects: 2,
    data: 1,
    unknowns: [],
  });
  const states = Object.fromEntries(owners.map(({ owner, state }) => [owner.split("/").at(-1), state]));
  expect(states).toMatchObject({ infra: "partial", broken: "failed", gone: "missing" });
});

test("a name stays text", () => {
  const name = 'a"]\n%%{init:{}}%%<b>`\u001b[2J';
  const graph = graphOf({ ...bootstrap(), "clusters/prod/a.yaml": fluxKustomization(name, "./a"), "a/a.yaml": "" });
  expect(formatGraph(graph, "mermaid")).not.toMatch(/%%|<b>|`|a"\]/);
  expect(formatGraph(graph, "tree")).toContain('a"]\\n%%{init:{}}%%<b>`\\u{1b}[2J');
});

test("owners that another cluster has just so take one line", () => {
  const shared = ["a", "b", "c", "d"].map((name) => fluxKustomization(name, "./app", { targetNamespace: name }));
  const cluster = (name) => ({
    ...bootstrap(name),
    [`${name}/kustomization.yaml`]: kustomization(["flux-system", "../common"]),
  });
  const files = { ...cluster("one"), ...cluster("two"), "app/a.yaml": configMap("a") };
  const tree = formatGraph(
    graphOf({ ...files, "common/kustomization.yaml": kustomization(["a.yaml"]), "common/a.yaml": shared }),
    "tree",
  );
  expect(tree.match(/Kustomization\/flux-system\/a /g)).toHaveLength(1);
  expect(tree).toMatch(/Cluster two.*\n.*\n {3}└─ 4 owners as in one: a, b, c and d\n/);
});

test.each(["tree", "mermaid", "json"])("%s prints no credential", (format) => {
  const remote = kustomization(["https://deploy:hunter2@git.example.com/other/crds?ref=v1"]);
  expect(formatGraph(graphOf({ ...FLEET, "infra/kustomization.yaml": remote }), format)).not.toContain("hunter2");
});
