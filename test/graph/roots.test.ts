import { expect, test } from "vitest";
import {
  application,
  bootstrap,
  configMap,
  deployment,
  fluxKustomization,
  kustomization,
  manifest,
} from "../support/manifests.js";
import { graphOf } from "../support/repository.js";

const layout = (files) =>
  graphOf(files)
    .owners.map(({ home, parent, id }) => `${home.name}: ${parent?.id.name ?? ""} > ${id.name}`)
    .sort();
const web = { "apps/web/web.yaml": deployment("web") };

test("an Application that another renders is no root, whichever is met first", () => {
  const files = {
    ...web,
    "argo/web.yaml": application("web", "apps/web"),
    "z/deep/root.yaml": application("root", "argo"),
  };
  expect(layout(files)).toEqual(["in-cluster:  > root", "in-cluster: root > web"]);
});

test("of two that render each other, one is the root", () => {
  expect(layout({ "a/b.yaml": application("b", "b"), "b/a.yaml": application("a", "a") })).toEqual([
    "in-cluster:  > b",
    "in-cluster: b > a",
  ]);
});

test("loose roots of one name are different clusters", () => {
  const files = {
    ...web,
    "prod/web.yaml": application("web", "apps/web"),
    "test/web.yaml": application("web", "apps/web"),
  };
  expect(layout(files)).toEqual(["prod:  > web", "test:  > web"]);
});

test("overlays of one self-managing root are a cluster each", () => {
  const overlay = (name) =>
    kustomization(["../base"], { patches: [{ patch: JSON.stringify(application("root", name)) }] });
  const files = {
    "base/root.yaml": application("root", "base"),
    "base/kustomization.yaml": kustomization(["root.yaml"]),
    "prod/kustomization.yaml": overlay("prod"),
    "test/kustomization.yaml": overlay("test"),
  };
  expect(layout(files)).toEqual(["prod:  > root", "test:  > root"]);
});

test("an Application that a deployed kustomization leaves out is switched off", () => {
  const files = {
    ...web,
    "root.yaml": application("root", "argo"),
    "argo/kustomization.yaml": kustomization(["web.yaml"]),
    "argo/web.yaml": application("web", "apps/web"),
    "argo/old.yaml": application("old", "apps/old"),
    "argo/media/older.yaml": application("older", "apps/older"),
  };
  expect(layout(files)).toEqual(["in-cluster:  > root", "in-cluster: root > web"]);
});

test("an Application that is commented out of a kustomization that nothing deploys is a guess", () => {
  const files = {
    "argo/kustomization.yaml": "resources: []\n# - old/a.yaml\n",
    "argo/old/a.yaml": application("a", "gone"),
  };
  expect(graphOf(files).owners.map(({ assumed }) => assumed)).toEqual([true]);
});

test("so is one that a list of several Applications leaves out", () => {
  const names = ["a", "b", "c", "old"];
  const files = Object.fromEntries(names.map((name) => [`argo/${name}.yaml`, application(name, name)]));
  const { owners } = graphOf({ ...files, "argo/kustomization.yaml": kustomization(["a.yaml", "b.yaml", "c.yaml"]) });
  expect(owners.filter(({ assumed }) => assumed).map(({ id }) => id.name)).toEqual(["old"]);
});

test("an owner gets the variables that a later owner renders", () => {
  const postBuild = { substituteFrom: [{ kind: "ConfigMap", name: "settings" }] };
  const graph = graphOf({
    ...bootstrap(),
    "clusters/prod/owners.yaml": [
      fluxKustomization("apps", "./apps", { postBuild }),
      fluxKustomization("settings", "./settings"),
    ],
    "apps/web.yaml": deployment(`shop/web-\${REGION}`),
    "settings/settings.yaml": configMap("flux-system/settings", { REGION: "north" }),
  });
  expect(
    graph.clusters
      .get("clusters/prod")
      .ofKind("Deployment")
      .map(({ id }) => id.name),
  ).toEqual(["web-north"]);
});

test("a CRD in the repository decides whether its kind has a namespace", () => {
  const spec = { group: "example.com", scope: "Cluster", names: { kind: "Zone" } };
  const graph = graphOf({
    "argo.yaml": application("zones", "zones"),
    "zones/all.yaml": [
      manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "zones.example.com", { spec }),
      manifest("example.com/v1", "Zone", "stamped/north"),
    ],
  });
  expect(graph.owners[0].objects.map(({ id }) => id.namespace)).toEqual(["", ""]);
});

test("a chain of owners past the limit is refused", () => {
  const chain = Array.from({ length: 102 }, (_, level) => [
    `level-${level}/next.yaml`,
    application(`a${level}`, `level-${level + 1}`),
  ]);
  expect(() => graphOf(Object.fromEntries(chain))).toThrow(/next.yaml is over the limit of 100 levels of owners/);
});

test("an Application with no namespace that applies itself is one owner", () => {
  const root = application("root", "argo", { destination: { name: "in-cluster", namespace: "gitops" } });
  const { owners } = graphOf({ "argo/root.yaml": { ...root, metadata: { name: "root" } } });
  expect(owners.map(({ name }) => name)).toEqual(["Application/gitops/root"]);
});

test("roots that each apply themselves from a directory under clusters are a cluster each", () => {
  const cluster = (name) => ({
    [`clusters/${name}/root.yaml`]: application(name, `clusters/${name}`),
    [`clusters/${name}/dns.yaml`]: application(`dns-${name}`, "apps/web"),
  });
  expect(layout({ ...web, ...cluster("east"), ...cluster("west") })).toEqual([
    "clusters/east:  > east",
    "clusters/east: east > dns-east",
    "clusters/west:  > west",
    "clusters/west: west > dns-west",
  ]);
});

test("what a Flux root depends on is on its cluster, though nothing is seen to apply it", () => {
  const root = fluxKustomization("prod", "./clusters/prod", { dependsOn: [{ name: "web" }] });
  const files = { ...web, "clusters/prod/root.yaml": root, "setup.yaml": fluxKustomization("web", "./apps/web") };
  expect(layout(files)).toEqual(["clusters/prod:  > prod", "clusters/prod:  > web"]);
});

test("an Application among examples is assumed, unless all are", () => {
  const example = { ...web, "services/_template/app.yaml": application("name", "services/NAME") };
  const assumedIn = (files) => graphOf(files).owners.flatMap(({ assumed, id }) => (assumed ? id.name : []));
  expect(assumedIn({ ...example, "web.yaml": application("web", "apps/web") })).toEqual(["name"]);
  expect(assumedIn(example)).toEqual([]);
});
