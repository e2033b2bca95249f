import { describe, expect, test } from "vitest";
import { proposalsFor } from "../../src/cli/init-proposals.js";
import { parseConfig } from "../../src/config/config.js";
import {
  application,
  bootstrap,
  claim,
  configMap,
  fluxKustomization,
  kustomization,
  manifest,
} from "../support/manifests.js";
import { contentOf, entriesOf, graphOf, lintFiles, planOf, REMOTE } from "../support/repository.js";

const settingsOf = (config) =>
  parseConfig({ file: ".gitops-lint.yaml", directory: ".", text: contentOf(config) }).settings;
const ownersOf = ({ owners }) => owners.map(({ home, id, assumed }) => `${home.name} ${id.name}${assumed ? "?" : ""}`);
const objectsOf = ({ owners }, name) =>
  owners.filter(({ id }) => id.name === name).flatMap(({ objects }) => objects.map(({ id }) => id.name));
const proposed = (files, key) =>
  proposalsFor(graphOf(files))
    .get(key)
    .replace(/^# (?=\w+:$| )/gm, "");
const chart = (directory, template) => ({
  [`${directory}/Chart.yaml`]: { apiVersion: "v2", name: "chart", version: "1.0.0" },
  [`${directory}/templates/all.yaml`]: template,
});

const APPS = {
  ...chart(
    "fleet",
    `{{ range .Values.apps }}\n---\n${contentOf(application("NAME", "apps/NAME", { finalizer: true })).replaceAll("NAME", "{{ . }}")}{{ end }}`,
  ),
  "fleet/values-prod.yaml": { apps: ["shop", "db"] },
  "fleet/values-test-1.yaml": { apps: ["shop"] },
  "apps/shop/a.yaml": configMap("default/shop"),
  "apps/db/a.yaml": claim("default/data"),
};

describe("a chart that renders Applications", () => {
  const dropDb = { "fleet/values-prod.yaml": { apps: ["shop"] } };

  test("is an assumed root for each of its values files", () => {
    expect(ownersOf(graphOf(APPS))).toEqual(["prod fleet?", "prod shop?", "prod db?", "test-1 fleet?", "test-1 shop?"]);
    expect(entriesOf(planOf(APPS, dropDb))).toContain("delete possible PersistentVolumeClaim/default/data");
  });

  test("is certain under the roots that init proposes", () => {
    const settings = settingsOf(proposed(APPS, "roots"));
    expect(ownersOf(graphOf(APPS, settings))).toEqual([
      "prod fleet",
      "prod shop",
      "prod db",
      "test-1 fleet",
      "test-1 shop",
    ]);
    expect(entriesOf(planOf(APPS, dropDb, { settings }))).toContain(
      "delete certain PersistentVolumeClaim/default/data",
    );
  });

  test("is no root where something deploys it, where it renders nothing, or among test data", () => {
    const source = { repoURL: REMOTE, path: "fleet", helm: { valueFiles: ["values-test-1.yaml"] } };
    expect(ownersOf(graphOf({ ...APPS, "root.yaml": application("root", "", { source }) }))).toEqual([
      "in-cluster root",
      "in-cluster shop",
    ]);
    expect(graphOf({ ...APPS, "fleet/values-prod.yaml": null, "fleet/values-test-1.yaml": null }).owners).toEqual([]);
    expect(
      graphOf(Object.fromEntries(Object.entries(APPS).map(([path, file]) => [`tests/${path}`, file]))).owners,
    ).toEqual([]);
  });

  test("that renders its own Application is deployed by that one alone", () => {
    const files = { ...APPS, ...chart("fleet", [application("self", "fleet"), application("shop", "apps/shop")]) };
    expect(ownersOf(graphOf({ ...files, "fleet/values-test-1.yaml": null }))).toEqual(["prod self?", "prod shop?"]);
  });
});

describe("roots", () => {
  test("take values, a whole manifest and a shared cluster", () => {
    const roots = [
      { name: "one", cluster: "prod", engine: "argocd", path: "fleet", values: { apps: ["shop"] } },
      { cluster: "prod", manifest: application("two", "apps/shop") },
    ];
    const settings = settingsOf({ roots });
    expect(ownersOf(graphOf(APPS, settings))).toEqual(["prod one", "prod shop", "prod two"]);
    expect(lintFiles(APPS, { settings }).findings.map(({ rule }) => rule)).toEqual(["overlapping-owners"]);
  });

  test("take a whole Kustomization", () => {
    const settings = settingsOf({
      roots: [{ manifest: fluxKustomization("apps", "./apps/shop", { namePrefix: "my-" }) }],
    });
    expect(objectsOf(graphOf({ "apps/shop/a.yaml": configMap("default/shop") }, settings), "apps")).toEqual([
      "my-shop",
    ]);
  });
});

describe("clusters", () => {
  const set = {
    "set.yaml": manifest("argoproj.io/v1alpha1", "ApplicationSet", "argocd/set", {
      spec: {
        generators: [{ clusters: { selector: { matchLabels: { tier: "edge" } } } }],
        template: {
          metadata: { name: "shop-{{name}}" },
          spec: application("x", "{{metadata.labels.app}}", { destination: { server: "{{server}}" } }).spec,
        },
      },
    }),
    ...chart(
      "shop",
      `{{ if .Capabilities.APIVersions.Has "example.com/v1/Monitor" }}\n${contentOf(configMap("a/NAME")).replace("NAME", "v{{ .Capabilities.KubeVersion.Minor }}")}{{ end }}`,
    ),
  };

  test("give labels to generators, and APIs and a version to charts", () => {
    const clusters = [
      { name: "east", labels: { tier: "edge", app: "shop" }, apis: ["example.com/v1"], kubernetes: "1.30" },
      { name: "core", labels: { tier: "core" } },
      { name: "other", labels: { tier: "edge" }, managedBy: "elsewhere" },
    ];
    const graph = graphOf(set, settingsOf({ clusters }));
    expect(ownersOf(graph)).toEqual(["in-cluster set", "in-cluster shop-east"]);
    expect(graph.objects.at(-1)).toMatchObject({
      id: { name: "v30" },
      assumed: false,
      owner: { cluster: { name: "east" } },
    });
    expect(graph.owners.flatMap(({ unknowns }) => unknowns)).toEqual([]);
    expect(settingsOf(proposed(set, "clusters")).clusters[0].registration.labels).toEqual({ tier: "edge" });
  });

  test("give the variables that cannot be read, and no others", () => {
    const postBuild = { substituteFrom: [{ kind: "Secret", name: "by-hand" }], substitute: { B: "inline" } };
    const files = {
      ...bootstrap(),
      "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { postBuild }),
      "apps/a.yaml": configMap(["default/$", "{A}-$", "{B}"].join("")),
    };
    const settings = settingsOf({ clusters: [{ name: "clusters/prod", variables: { A: "given", B: "wrong" } }] });
    expect(objectsOf(graphOf(files, settings), "apps")).toEqual(["given-inline"]);
    expect(objectsOf(graphOf(files, settingsOf(proposed(files, "clusters"))), "apps")).toEqual(["fill-in-inline"]);
  });
});

test("a plugin that is just kustomize build is seen in full", () => {
  const files = {
    "root.yaml": application("shop", "", { source: { repoURL: REMOTE, path: "shop", plugin: { name: "wrapper" } } }),
    "shop/kustomization.yaml": kustomization(["a.yaml"]),
    "shop/a.yaml": claim("default/data"),
  };
  expect(lintFiles(files).coverage.unknowns[0].hint).toContain('argocd: { plugins: { "wrapper": kustomize build } }');
  const [owner] = graphOf(files, settingsOf(proposed(files, "argocd"))).owners;
  expect(owner).toMatchObject({ unknowns: [], objects: [{ assumed: false }] });
  expect(
    graphOf(files, settingsOf({ argocd: { plugins: { other: "kustomize build" } } })).owners[0].unknowns,
  ).toHaveLength(1);
});

test("only the Helmfile environments that the config names count", () => {
  const releases = [{ name: "web", chart: "repo/web" }];
  const files = {
    "helmfile.yaml": [{ environments: { prod: {}, local: {} } }, { releases }],
    "other/helmfile.yaml": { releases },
  };
  const rootsOf = (config) => graphOf(files, settingsOf(config)).roots.map(({ home }) => home.name);
  expect(rootsOf({ helmfile: { environments: ["prod"] } })).toEqual(["helmfile:prod", "other/helmfile"]);
  const roots = [{ name: "main", engine: "helmfile", path: ".", environments: ["local"] }];
  expect(rootsOf({ roots })).toEqual(["main:local", "other/helmfile"]);
  expect(settingsOf(proposed(files, "helmfile")).helmfileEnvironments).toEqual(["prod", "local", "default"]);
});
