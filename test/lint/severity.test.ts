import { describe, expect, test } from "vitest";
import {
  application,
  bootstrap,
  claim,
  configMap,
  deployment,
  fluxKustomization,
  helmRelease,
  helmRepository,
  kustomization,
  namespace,
} from "../support/manifests.js";
import { lintFiles, planOf, treeOf } from "../support/repository.js";

describe("a deletion that rests on a plugin", () => {
  const app = application("shop", "shop");
  const base = {
    "app.yaml": { ...app, spec: { ...app.spec, source: { ...app.spec.source, plugin: { name: "wrapper" } } } },
    "shop/kustomization.yaml": kustomization(["web.yaml", "data.yaml"]),
    "shop/web.yaml": deployment("shop/web"),
    "shop/data.yaml": claim("shop/data"),
  };
  const head = { "shop/kustomization.yaml": kustomization(["web.yaml"]), "shop/data.yaml": null };
  const findingUnder = (severity) =>
    planOf(base, head, { ruleSettings: { "change-deletes-data": { severity } } }).findings.find(
      ({ rule }) => rule === "change-deletes-data",
    );

  test("is a warning that says why, and what would make it an error", () => {
    expect(findingUnder(undefined)).toMatchObject({
      severity: "warning",
      message: expect.stringMatching(/only a warning, because Application\/argocd\/shop renders .*wrapper/),
      remedy: expect.stringContaining("`change-deletes-data: error`"),
    });
  });

  test("is an error if the config says so", () => {
    expect(findingUnder("error")).toMatchObject({
      severity: "error",
      message: expect.not.stringContaining("only a warning"),
    });
  });
});

describe("a finding is not new", () => {
  const owner = (name, spec = {}) => ({ [`clusters/prod/${name}.yaml`]: fluxKustomization(name, "./shop", spec) });
  const bundle = [namespace("shop"), deployment("shop/web"), claim("shop/data")];
  const rulesOf = ({ findings }) => findings.map(({ rule }) => rule).filter((rule) => !rule.startsWith("change-"));
  const BUNDLED = "namespace-bundled-with-workloads";

  test("because its objects moved to another owner", () => {
    const spec = { postBuild: { substitute: { a: "b" } } };
    const files = { ...bootstrap(), "shop/all.yaml": [...bundle, configMap("shop/env", { url: "${unset}" })] };
    const result = planOf(
      { ...files, ...owner("old", { ...spec, prune: false }) },
      { "clusters/prod/old.yaml": null, ...owner("new", spec) },
    );
    expect([rulesOf(result), result.hidden.existing]).toEqual([[], 2]);
  });

  test("unless its own owner starts to prune", () => {
    const base = { ...bootstrap(), "shop/all.yaml": bundle, ...owner("shop", { prune: false }) };
    expect(rulesOf(planOf(base, owner("shop")))).toEqual([BUNDLED]);
  });

  const broken = {
    ...bootstrap(),
    ...owner("shop"),
    "shop/kustomization.yaml": kustomization(["all.yaml", "lost.yaml"]),
  };

  test("because a broken build was mended", () => {
    const result = planOf({ ...broken, "shop/all.yaml": bundle }, { "shop/lost.yaml": configMap("shop/env") });
    expect([rulesOf(result), result.hidden.existing]).toEqual([[], 1]);
  });

  describe.each([
    [
      "flux-dependency-missing",
      fluxKustomization("web", "./web", { dependsOn: [{ name: "db" }] }),
      fluxKustomization("db", "./db"),
    ],
    ["flux-source-missing", helmRelease("shop/web", "web"), helmRepository("shop/charts")],
  ])("%s, which another owner's broken build hid", (rule, dependent, needed) => {
    const base = {
      ...broken,
      "clusters/prod/web.yaml": dependent,
      "shop/all.yaml": configMap("shop/a"),
      "web/all.yaml": configMap("shop/b"),
      "db/all.yaml": configMap("shop/c"),
    };
    const mend = { "shop/kustomization.yaml": kustomization(["all.yaml"]) };

    test("is not new", () => {
      const result = planOf(base, mend, { only: [rule] });
      expect([rulesOf(result), result.hidden.existing]).toEqual([[], 1]);
    });

    test("is new if the mend deletes what is needed", () => {
      const ancestors = () => [treeOf({ ...base, "shop/lost.yaml": needed })];
      expect(rulesOf(planOf(base, mend, { only: [rule], comparison: { ancestors } }))).toEqual([rule]);
    });

    test("is new if the mend brings the reference", () => {
      const { "clusters/prod/web.yaml": added, ...rest } = base;
      expect(rulesOf(planOf(rest, { ...mend, "clusters/prod/web.yaml": added }, { only: [rule] }))).toEqual([rule]);
    });
  });

  test("unless the mend brings it", () => {
    const base = { ...broken, "shop/all.yaml": deployment("shop/web") };
    expect(rulesOf(planOf(base, { "shop/lost.yaml": namespace("shop") }))).toEqual([BUNDLED]);
  });
});

test("a finding on a shared file counts and names all its Namespaces", () => {
  const apps = ["a", "b", "c"].flatMap((name) => [
    [`clusters/prod/${name}.yaml`, fluxKustomization(name, "./common", { targetNamespace: name })],
  ]);
  const files = { ...bootstrap(), ...Object.fromEntries(apps), "common/all.yaml": [namespace("_"), deployment("web")] };
  expect(lintFiles(files).findings).toMatchObject([
    { message: expect.stringContaining("3 Namespaces: Namespace/a, Namespace/b and Namespace/c.") },
  ]);
});

describe("an Allow-Delete pattern covers no more than its finding", () => {
  const claims = [..."abcdef"].map((name) => claim(`shop/${name}`));
  const base = {
    ...bootstrap(),
    "clusters/prod/shop.yaml": fluxKustomization("shop", "./shop"),
    "shop/web.yaml": deployment("shop/web"),
    "shop/data.yaml": claims,
  };
  const patternsWith = (more) =>
    planOf({ ...base, ...more }, { "shop/data.yaml": null }).findings.flatMap(({ allowDelete }) => allowDelete);

  test("it is a wildcard only if all of the kind go", () => {
    expect(patternsWith({})).toEqual(["PersistentVolumeClaim/shop/*"]);
    expect(patternsWith({ "shop/kept.yaml": claim("shop/kept") })).toEqual(
      [..."abcdef"].map((name) => `PersistentVolumeClaim/shop/${name}`),
    );
  });

  test("it names the cluster if another keeps the object", () => {
    const staging = {
      ...bootstrap("clusters/staging"),
      "clusters/staging/shop.yaml": fluxKustomization("shop", "./copy"),
      "copy/data.yaml": claims,
    };
    expect(patternsWith(staging)).toEqual(
      [..."abcdef"].map((name) => expect.stringMatching(`^PersistentVolumeClaim/shop/${name}@.*prod$`)),
    );
  });
});
