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
  helmRepository,
  kustomization,
  manifest,
  namespace,
} from "../support/manifests.js";
import { lintFiles } from "../support/repository.js";

const GUARD = { "kustomize.toolkit.fluxcd.io/prune": "disabled" };
const WEB = deployment("shop/web");
const flux = (objects, spec = {}) => ({
  ...bootstrap(),
  "clusters/prod/shop.yaml": fluxKustomization("shop", "./shop", spec),
  "shop/all.yaml": objects,
});
const argo = (objects, spec = {}) => ({ "app.yaml": application("shop", "shop", spec), "shop/all.yaml": objects });
const second = (objects, spec = {}) => ({
  "clusters/prod/more.yaml": fluxKustomization("more", "./more", spec),
  "more/all.yaml": objects,
});
const release = (targetNamespace) => helmRelease("flux-system/web", "web", { targetNamespace });
const options = (object, value) => annotated(object, { "argocd.argoproj.io/sync-options": value });

const assumedClusters = (...names) => {
  const rows = { list: { elements: names.map((name) => ({ name, directory: name })) } };
  const generators = [{ merge: { mergeKeys: ["name"], generators: [{ clusters: {} }, rows] } }];
  const template = { metadata: { name: "shop-{{name}}" }, spec: application("any", "shop/{{directory}}").spec };
  const set = manifest("argoproj.io/v1alpha1", "ApplicationSet", "argocd/shop", { spec: { generators, template } });
  return { "set.yaml": set, "shop/a/all.yaml": WEB };
};

/** For each rule: a layout, and the severities that the rule gives it. */
const LAYOUTS = {
  "namespace-bundled-with-workloads": [
    ["only its own workload", flux([namespace("shop"), WEB]), ["warning"]],
    ["a claim", flux([namespace("shop"), WEB, claim("shop/data")]), ["error"]],
    ["another owner's workload", { ...flux([namespace("shop"), WEB]), ...second(deployment("shop/a")) }, ["error"]],
    [
      "another owner's Secret",
      { ...flux([namespace("shop"), WEB]), ...second(manifest("v1", "Secret", "shop/a")) },
      ["error"],
    ],
    ["another owner's ConfigMap", { ...flux([namespace("shop"), WEB]), ...second(configMap("shop/a")) }, ["warning"]],
    [
      "another file's workload",
      { ...flux([namespace("shop"), WEB]), "shop/api.yaml": deployment("shop/api") },
      ["error"],
    ],
    ["a release that targets it", flux([namespace("shop"), release("shop")]), ["warning"]],
    ["a release that targets another", flux([namespace("shop"), release("blog")]), []],
    ["a guard from commonMetadata", flux([namespace("shop"), WEB], { commonMetadata: { annotations: GUARD } }), []],
    ["no pruning", flux([namespace("shop"), WEB], { prune: false }), []],
    ["a namespace that Kubernetes keeps", flux([namespace("default"), deployment("default/web")]), []],
    [
      "the destination's namespace",
      argo([namespace("shop"), deployment("web"), claim("data")], {
        destination: { name: "in-cluster", namespace: "shop" },
      }),
      ["error"],
    ],
  ],
  "empty-path": [
    ["all commented out", flux("# kind: Deployment\n"), ["error"]],
    ["no pruning", flux("# nothing\n", { prune: false }), ["warning"]],
    ["resources: []", { ...flux(null), "shop/kustomization.yaml": kustomization([]) }, ["warning"]],
    [
      "a base that says resources: []",
      {
        ...flux(null),
        "shop/kustomization.yaml": kustomization(["../none"]),
        "none/kustomization.yaml": kustomization([]),
      },
      ["warning"],
    ],
    ["a remote base", { ...flux(null), "shop/kustomization.yaml": kustomization(["https://example.com/a.yaml"]) }, []],
    ["Argo CD, which refuses to empty", argo("# nothing\n"), ["warning"]],
    ["allowEmpty", argo("# nothing\n", { syncPolicy: { automated: { prune: true, allowEmpty: true } } }), ["error"]],
  ],
  "overlapping-owners": [
    ["several objects of one pair", { ...flux([WEB, claim("shop/a")]), ...second([WEB, claim("shop/a")]) }, ["error"]],
    ["the same guarded object", { ...flux(annotated(WEB, GUARD)), ...second(annotated(WEB, GUARD)) }, ["warning"]],
    ["the same source", { ...flux(helmRepository("shop/a")), ...second(helmRepository("shop/a")) }, ["warning"]],
    [
      "a source that each owner labels",
      {
        ...flux(helmRepository("shop/a"), { commonMetadata: { labels: { app: "shop" } } }),
        ...second(helmRepository("shop/a"), { commonMetadata: { labels: { app: "more" } } }),
      },
      ["warning"],
    ],
    [
      "sources that differ",
      { ...flux(helmRepository("shop/a")), ...second(annotated(helmRepository("shop/a"), { a: "b" })) },
      ["error"],
    ],
    ["another target namespace", { ...flux(WEB), ...second(WEB, { targetNamespace: "other" }) }, []],
    ["another cluster", { ...flux(WEB), ...second(WEB, { kubeConfig: { secretRef: { name: "edge" } } }) }, []],
  ],
  "missing-path": [
    ["another letter case", { ...flux(null), "Shop/all.yaml": WEB }, ["error"]],
    ["one assumed cluster of two", assumedClusters("a", "b"), ["warning"]],
    ["a list of clusters for every environment", assumedClusters("a", "b", "c", "d"), []],
    ["a source elsewhere", flux(null, { sourceRef: { kind: "GitRepository", name: "vendor" } }), []],
  ],
  "silently-dropped": [
    ["JSON under a scan", { ...flux(WEB), "shop/api.json": JSON.stringify(deployment("shop/api")) }, ["error"]],
    ["JSON that is no manifest", { ...flux(WEB), "shop/board.json": '{"panels": []}' }, []],
    ["a misspelt key", { ...flux(WEB), "shop/kustomization.yaml": "resource: [all.yaml]\n" }, ["error"]],
    [
      "a note and a holder of anchors",
      { ...flux(WEB), "shop/kustomization.yaml": "description: Shop\nx-all: &all [all.yaml]\nresources: *all\n" },
      [],
    ],
    [
      "a list under a key of its own",
      { ...flux(WEB), "shop/kustomization.yaml": "manifests: [all.yaml]\n" },
      ["error"],
    ],
    ["a document after ...", flux(`${JSON.stringify(WEB)}\n...\n${JSON.stringify(claim("shop/a"))}\n`), ["error"]],
  ],
  "namespace-renamed": [
    ["to Flux's own", flux([namespace("shop"), WEB], { targetNamespace: "flux-system" }), ["error"]],
    ["from a placeholder", flux([namespace("_"), WEB], { targetNamespace: "shop" }), []],
  ],
  "ineffective-guard": [
    [
      "a value that Flux ignores",
      flux(annotated(claim("shop/a"), { "kustomize.toolkit.fluxcd.io/prune": "false" })),
      ["warning"],
    ],
    ["another tool's marker", flux(options(claim("shop/a"), "Prune=false")), ["warning"]],
    ["a misspelt option", argo(options(claim("shop/a"), "prune=false")), ["warning"]],
    ["one route of two", argo(options(claim("shop/a"), "Prune=false"), { finalizer: true }), ["warning"]],
    ["both routes", argo(options(claim("shop/a"), "Prune=false,Delete=false"), { finalizer: true }), []],
  ],
  "plaintext-secret": [
    [
      "a workflow named after sops",
      { ".github/workflows/check.sops.yml": "on: push\njobs: {a: {runs-on: ubuntu-latest}}\n" },
      [],
    ],
    ["values named so, with a password", { "values.sops.yaml": "password: tulip-garden\n" }, ["error"]],
  ],
  "force-recreates-data": [
    ["force over a claim", flux(claim("shop/a"), { force: true }), ["error"]],
    ["force over a Job", flux(manifest("batch/v1", "Job", "shop/a"), { force: true }), []],
    ["Force with Replace", argo(options(claim("shop/a"), "Force=true,Replace=true")), ["error"]],
    ["Replace alone", argo(options(claim("shop/a"), "Replace=true")), []],
  ],
};

describe.each(Object.entries(LAYOUTS))("%s", (rule, layouts) => {
  test.each(layouts)("with %s", (_, files, severities) => {
    expect(lintFiles(files, { only: [rule] }).findings.map(({ severity }) => severity)).toEqual(severities);
  });
});

test("a release that targets a bundled Namespace is not said to be in it", () => {
  const { findings } = lintFiles(flux([namespace("shop"), release("shop")]), {
    only: ["namespace-bundled-with-workloads"],
  });
  expect(findings[0].message).toContain("what HelmRelease/flux-system/web installs included");
});
