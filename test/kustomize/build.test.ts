import { expect, test } from "vitest";
import { build } from "../../src/kustomize/build.js";
import { placeOf } from "../../src/model/index.js";
import { Memo, valueAt } from "../../src/util/index.js";
import { locate } from "../../src/yaml/locate.js";
import { deployment, kustomization } from "../support/manifests.js";
import { treeOf } from "../support/repository.js";
import { app, BUILDS, REFUSALS } from "./examples.js";

const lineOf = (tree, place) => `${place.file}:${locate(tree, place).line}`;

test.each(Object.entries(BUILDS))("%s", (_, [files, values]) => {
  const { resources, failure, unknowns } = build(treeOf(files), "app");
  expect({ failure, unknowns }).toEqual({ failure: undefined, unknowns: [] });
  for (const [where, value] of Object.entries(values)) {
    const [kind, path] = where.split(" ");
    const { manifest } = resources.find((resource) => resource.manifest.kind === kind) ?? {};
    const keys = path.split(".").map((key) => (/^\d+$/.test(key) ? Number(key) : key));
    expect(valueAt(manifest, ...keys), where).toEqual(value);
  }
});

test.each(Object.entries(REFUSALS))("refuses %s", (_, [files, line, words]) => {
  const tree = treeOf(files);
  const { resources, failure } = build(tree, "app");
  expect([lineOf(tree, failure.place), failure.message]).toEqual([line, expect.stringContaining(words)]);
  expect(resources).toEqual([]);
});

test.each([
  ["remote-base", { components: ["https://git.example.com/lib//guard?ref=v1"] }],
  ["helm-chart", { helmCharts: [{ name: "db", repo: "https://charts.example.com" }] }],
  ["plugin", { generators: ["apiVersion: example.com/v1\nkind: Maker\nmetadata: {name: a}\n"] }],
  ["outside-root", { bases: ["../../elsewhere"] }],
])("renders the rest beside an unknown: %s", (reason, fields) => {
  const { resources, unknowns } = build(treeOf(app(deployment("web"), fields)), "app");
  expect(unknowns.map((unknown) => unknown.reason)).toEqual([reason]);
  expect(resources.map(({ manifest }) => manifest.metadata.name)).toEqual(["web"]);
});

test("a patch for no object is no failure if a remote base could hold it", () => {
  const patches = [{ patch: JSON.stringify(deployment("api")) }];
  const files = { "app/kustomization.yaml": kustomization(["github.com/example/lib"], { patches }) };
  expect(build(treeOf(files), "app").failure).toBeUndefined();
});

test("a field is placed on the line that last set it", () => {
  const tree = treeOf({
    "app/objects.yaml": deployment("web", { spec: { replicas: 1, paused: true } }),
    "app/kustomization.yaml": "resources: [objects.yaml]\nnamespace: shop\npatches:\n- path: patch.yaml\n",
    "app/patch.yaml": deployment("web", { spec: { replicas: 2 } }),
  });
  const [web] = build(tree, "app").resources;
  expect(lineOf(tree, placeOf(web, "spec", "paused"))).toBe("app/objects.yaml:7");
  expect(lineOf(tree, placeOf(web, "spec", "replicas"))).toBe("app/patch.yaml:6");
  expect(lineOf(tree, placeOf(web, "metadata", "namespace"))).toBe("app/kustomization.yaml:2");
});

test("two revisions share a build until one of its inputs differs", () => {
  const [memo, files] = [new Memo(), app(deployment("web"))];
  const first = build(treeOf(files, memo), "app");
  expect(build(treeOf({ ...files, "README.md": "New" }, memo), "app")).toBe(first);
  const changed = build(treeOf({ ...files, "app/objects.yaml": deployment("api") }, memo), "app");
  expect(changed.resources[0].manifest.metadata.name).toBe("api");
});

test.each([
  [
    "JSON-patch copies",
    (n) => ({
      patches: [
        {
          target: { name: "web" },
          patch: JSON.stringify(n.map((i) => ({ op: "copy", from: "/spec", path: `/spec/k${i}` }))),
        },
      ],
    }),
  ],
  [
    "replacements",
    (n) => ({
      replacements: n.map((i) => ({
        source: { name: "web", fieldPath: "spec" },
        targets: [{ select: { name: "web" }, fieldPaths: [`spec.k${i}.a`], options: { create: true } }],
      })),
    }),
  ],
])("%s that double an object stop at a limit", (_, fieldsOf) => {
  const web = deployment("web", {
    spec: { text: "x".repeat(100_000), ...Object.fromEntries([...Array(40).keys()].map((i) => [`k${i}`, { a: {} }])) },
  });
  const tree = treeOf(app(web, fieldsOf([...Array(40).keys()])));
  expect(() => build(tree, "app")).toThrow("app/kustomization.yaml is over the limit");
});
