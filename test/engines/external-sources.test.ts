import { describe, expect, test } from "vitest";
import { NOT_FETCHED } from "../../src/model/index.js";
import { describeReference, wantedOf } from "../../src/remote/references.js";
import {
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
import { contentOf, entriesOf, graphOf, lintFiles, planOf, REMOTE, treeOf } from "../support/repository.js";
import { tgz } from "../tree/tgz.js";

const SHOP = "https://git.example.com/vendor/shop";

/** Settings under which these sources, by `URL@VERSION`, have been fetched. */
function fetched(sources, fields = {}) {
  const trees = new Map(Object.entries(sources).map(([name, files]) => [name, treeOf(files)]));
  const find = (reference) => {
    const tree = trees.get(describeReference(reference));
    return tree ? { tree, version: wantedOf(reference), revision: "0123456789abcdef", ...fields } : NOT_FETCHED;
  };
  return { artifacts: { find } };
}

const namesOf = (graph, owner) => graph.owners.find(({ id }) => id.name === owner).objects.map(({ id }) => id.name);
const places = ({ findings }, rule) => findings.filter((finding) => finding.rule === rule);
const V1 = {
  "deploy/kustomization.yaml": kustomization(["all.yaml"]),
  "deploy/all.yaml": [deployment("shop/web"), claim("shop/data")],
};
const V2 = { ...V1, "deploy/all.yaml": deployment("shop/web") };
const source = (kind, name, spec) =>
  manifest("source.toolkit.fluxcd.io/v1", kind, `flux-system/${name}`, { spec: { interval: "1m", ...spec } });
const fromShop = (path, kind = "GitRepository") =>
  fluxKustomization("shop", path, { sourceRef: { kind, name: "shop" } });
const viaFlux = (tag, kind = "GitRepository", url = SHOP) => ({
  ...bootstrap(),
  "clusters/prod/shop.yaml": fromShop("./deploy", kind),
  "clusters/prod/source.yaml": source(kind, "shop", { url, ref: { tag } }),
});
const viaArgocd = (targetRevision, repoURL = SHOP) => ({
  "argocd/shop.yaml": application("shop", "", { source: { repoURL, path: "deploy", targetRevision } }),
});
const viaKustomize = (resources, fields = {}) => ({
  ...bootstrap(),
  "clusters/prod/shop.yaml": fluxKustomization("shop", "./shop"),
  "shop/kustomization.yaml": kustomization(resources, fields),
});

describe.each([
  ["a Flux GitRepository", SHOP, viaFlux, "clusters/prod/source.yaml"],
  [
    "a Flux OCIRepository",
    "oci://example.com/shop",
    (tag) => viaFlux(tag, "OCIRepository", "oci://example.com/shop"),
    "clusters/prod/source.yaml",
  ],
  ["an Argo CD repoURL", SHOP, viaArgocd, "argocd/shop.yaml"],
  [
    "an Argo CD OCI source",
    "oci://example.com/shop",
    (tag) => viaArgocd(tag, "oci://example.com/shop"),
    "argocd/shop.yaml",
  ],
  ["a remote base", SHOP, (tag) => viaKustomize([`${SHOP}//deploy?ref=${tag}`]), "shop/kustomization.yaml"],
])("%s", (_, url, at, file) => {
  const [old, next] = [{ [`${url}@v1.0.0`]: V1 }, { [`${url}@v2.0.0`]: V2 }];
  const bump = (sources) => planOf(at("v1.0.0"), at("v2.0.0"), { settings: fetched(sources) });

  test("a bump that drops a claim is an error on the line of the version", () => {
    const result = bump({ ...old, ...next });
    expect(entriesOf(result)).toEqual(["delete certain PersistentVolumeClaim/shop/data"]);
    expect(result.unchecked).toEqual([]);
    const [finding] = places(result, "change-deletes-data");
    expect(finding).toMatchObject({ severity: "error", file });
    expect(finding.excerpt.text).toContain("v2.0.0");
  });

  test.each([
    ["base", old],
    ["head", next],
    ["neither", {}],
  ])("seen at %s alone, it is unchecked and loses nothing", (_, sources) => {
    const result = bump(sources);
    expect(result.plan).toEqual([]);
    expect(result.unchecked).toMatchObject([
      { owner: expect.stringContaining("shop"), hint: expect.stringContaining("--fetch") },
    ]);
  });
});

describe("findings", () => {
  const bundled = { ...V1, "deploy/all.yaml": [namespace("shop"), deployment("shop/web"), claim("shop/data")] };
  const rule = "namespace-bundled-with-workloads";
  const sources = { [`${SHOP}@v1.0.0`]: bundled };
  const local = lintFiles({ ...viaKustomize(["../deploy"]), ...bundled });

  test("sit on the reference, with the other file as a related place, and have no fix", () => {
    // The same path in this repository must be neither quoted nor fixed.
    const files = { ...viaFlux("v1.0.0"), "deploy/all.yaml": "# gitops-lint: other\n" };
    const [finding] = places(lintFiles(files, { settings: fetched(sources) }), rule);
    expect(finding).toMatchObject({ file: "clusters/prod/shop.yaml", fix: undefined });
    expect(finding.related[0].file).toBe(`${SHOP}@v1.0.0//deploy/all.yaml`);
    expect(finding.related[0].excerpt.text).toBe(places(local, rule)[0].excerpt.text);
  });

  test("are milder in a download than in a checkout", () => {
    const severity = (fields) =>
      places(lintFiles(viaFlux("v1.0.0"), { settings: fetched(sources, fields) }), rule)[0].severity;
    expect(severity({ revision: undefined })).toBe(places(local, rule)[0].severity);
    expect(["warning", "info"]).toContain(severity({}));
    expect(severity({})).not.toBe(severity({ revision: undefined }));
  });

  test("are suppressed by a comment on the reference", () => {
    const entry = `resources:\n  - ${SHOP}//deploy?ref=v1.0.0 # gitops-lint: ignore[${rule}] the vendor's layout\n`;
    const result = lintFiles({ ...viaKustomize([]), "shop/kustomization.yaml": entry }, { settings: fetched(sources) });
    expect(result.findings).toEqual([]);
    expect(result.hidden.suppressed).toBe(1);
  });

  test("of an owner that the other repository declares sit on the reference too", () => {
    const nested = {
      "deploy/child.yaml": fluxKustomization("child", "./gone", { sourceRef: { kind: "GitRepository", name: "shop" } }),
    };
    const result = lintFiles(viaFlux("v1.0.0"), { settings: fetched({ [`${SHOP}@v1.0.0`]: nested }) });
    expect(result.findings).toMatchObject([
      { rule: "missing-path", severity: "warning", file: "clusters/prod/shop.yaml" },
    ]);
  });

  test("a path that the pinned version lacks is an error, but not one that an old copy of a branch lacks", () => {
    const lacking = { [`${SHOP}@v1.0.0`]: { "other/a.yaml": configMap("shop/a") } };
    expect(lintFiles(viaFlux("v1.0.0"), { settings: fetched(lacking) }).findings).toMatchObject([
      { rule: "missing-path", severity: "error" },
    ]);
    const result = lintFiles(viaFlux("v1.0.0"), { settings: fetched(lacking, { mayBeOutdated: true }) });
    expect(result.findings).toEqual([]);
    expect(result.coverage.unknowns).toMatchObject([{ hint: expect.stringContaining("--fetch") }]);
  });
});

describe("Flux", () => {
  const chart = {
    "chart/Chart.yaml": { apiVersion: "v2", name: "web", version: "1.0.0" },
    "chart/templates/a.yaml": configMap("shop/from-chart"),
  };
  const settings = fetched({ [`${SHOP}@master`]: { ...V1, ...chart } });
  const shop = source("GitRepository", "shop", { url: SHOP });

  test("renders a chart in another repository, whose default branch is master", () => {
    const sourceRef = { kind: "GitRepository", name: "shop", namespace: "flux-system" };
    const release = helmRelease("shop/web", "web", { chart: { spec: { chart: "./chart", sourceRef } } });
    expect(namesOf(graphOf({ ...bootstrap(), "clusters/prod/a.yaml": [shop, release] }, settings), "web")).toEqual([
      "from-chart",
    ]);
  });

  test("follows an include and an ArtifactGenerator into it", () => {
    const include = [{ repository: { name: "shop" }, fromPath: "deploy", toPath: "vendor" }];
    const generator = manifest("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "flux-system/g", {
      spec: {
        sources: [{ alias: "s", kind: "GitRepository", name: "shop" }],
        artifacts: [{ name: "shop", copy: [{ from: "@s/deploy/**", to: "@artifact/" }] }],
      },
    });
    const including = fluxKustomization("both", "./vendor", { sourceRef: { kind: "GitRepository", name: "both" } });
    const both = source("GitRepository", "both", { url: REMOTE, ref: { branch: "main" }, include });
    const graph = graphOf(
      {
        ...bootstrap(),
        "clusters/prod/a.yaml": [shop, both, including, generator, fromShop("./", "ExternalArtifact")],
      },
      settings,
    );
    expect([namesOf(graph, "both"), namesOf(graph, "shop")]).toEqual([
      ["web", "data"],
      ["web", "data"],
    ]);
  });
});

describe("Argo CD", () => {
  test("takes values from a $ref source in another repository, and from a URL", () => {
    const helm = { valueFiles: ["$values/prod.yaml", "https://example.com/more.yaml"] };
    const files = {
      "argocd/shop.yaml": application("shop", "", {
        source: undefined,
        sources: [
          { repoURL: REMOTE, path: "chart", helm },
          { repoURL: SHOP, targetRevision: "main", ref: "values" },
        ],
      }),
      "chart/Chart.yaml": { apiVersion: "v2", name: "web", version: "1.0.0" },
      "chart/templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.a }}-{{ .Values.b }}\n",
      "prod.yaml": { a: "wrong" },
    };
    const settings = fetched({
      [`${SHOP}@main`]: { "prod.yaml": { a: "lent" } },
      "https://example.com/more.yaml": { download: { b: "url" } },
    });
    expect(namesOf(graphOf(files, settings), "shop")).toEqual(["lent-url"]);
  });

  test.each([
    ["both", ["v1.0.0", "v2.0.0"], ["delete certain PersistentVolumeClaim/shop/data"], 0],
    ["the base", ["v1.0.0"], [], 1],
    ["the head", ["v2.0.0"], [], 1],
  ])("plans a bump of lent values that are seen at %s", (_, seen, entries, unchecked) => {
    const at = (targetRevision) => ({
      "argocd/shop.yaml": application("shop", "", {
        source: undefined,
        sources: [
          { repoURL: REMOTE, path: "chart", helm: { valueFiles: ["$values/prod.yaml"] } },
          { repoURL: SHOP, targetRevision, ref: "values" },
        ],
      }),
      "chart/Chart.yaml": { apiVersion: "v2", name: "web", version: "1.0.0" },
      "chart/values.yaml": { byDefault: true },
      "chart/templates/a.yaml": configMap("shop/a"),
      "chart/templates/b.yaml": `{{ if .Values.wanted }}\n${contentOf(claim("shop/data"))}{{ end }}`,
      "chart/templates/c.yaml": `{{ if .Values.byDefault }}\n${contentOf(claim("shop/default"))}{{ end }}`,
    });
    const lent = (tag) => [`${SHOP}@${tag}`, { "prod.yaml": { wanted: tag === "v1.0.0", byDefault: false } }];
    const result = planOf(at("v1.0.0"), at("v2.0.0"), { settings: fetched(Object.fromEntries(seen.map(lent))) });
    expect([entriesOf(result), result.unchecked.length]).toEqual([entries, unchecked]);
  });

  test("gives a kustomization's chart its values from a URL", () => {
    const files = {
      "argocd/shop.yaml": application("shop", "shop"),
      "shop/kustomization.yaml": { helmCharts: [{ name: "web", valuesFile: "https://example.com/values.yaml" }] },
      "shop/charts/web/Chart.yaml": { apiVersion: "v2", name: "web", version: "1.0.0" },
      "shop/charts/web/templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.a }}\n",
    };
    const settings = fetched({ "https://example.com/values.yaml": { download: { a: "url" } } });
    expect(namesOf(graphOf(files, settings), "shop")).toEqual(["url"]);
  });

  test("a fetched source that may be this repository leaves an edit to its path unchecked", () => {
    const files = {
      ...viaArgocd("main"),
      "argocd/own.yaml": application("own", "own"),
      "own/a.yaml": configMap("a/a"),
      ...V1,
    };
    const settings = fetched({ [`${SHOP}@main`]: V1 });
    expect(planOf(files, V2, { settings }).unchecked).toMatchObject([{ hint: expect.stringContaining("`sources`") }]);
    const stated = { ...settings, sources: [{ url: SHOP, external: true }] };
    expect(planOf(files, V2, { settings: stated }).unchecked).toEqual([]);
  });

  const set = (revision) => ({
    "argocd/set.yaml": manifest("argoproj.io/v1alpha1", "ApplicationSet", "argocd/set", {
      spec: {
        generators: [{ git: { repoURL: SHOP, revision, directories: [{ path: "apps/*" }] } }],
        template: {
          metadata: { name: "{{path.basename}}" },
          spec: application("x", "", { source: { repoURL: SHOP, path: "{{path}}", targetRevision: revision } }).spec,
        },
      },
    }),
  });
  const apps = { "apps/a/a.yaml": configMap("shop/a"), "apps/b/b.yaml": claim("shop/b") };

  test("a git generator reads another repository", () => {
    const settings = fetched({ [`${SHOP}@v1.0.0`]: apps, [`${SHOP}@v2.0.0`]: { ...apps, "apps/b/b.yaml": null } });
    expect(entriesOf(planOf(set("v1.0.0"), set("v2.0.0"), { settings }))).toEqual([
      "delete certain Application/argocd/b",
      "delete certain PersistentVolumeClaim/shop/b",
    ]);
  });

  test("a git generator that is seen at the base alone loses nothing", () => {
    const result = planOf(set("v1.0.0"), set("v2.0.0"), { settings: fetched({ [`${SHOP}@v1.0.0`]: apps }) });
    expect(result.plan).toEqual([]);
    expect(result.unchecked).toHaveLength(1);
  });
});

describe("kustomize", () => {
  const FILES = "https://example.com/v1";
  const component = (fields) => ({ apiVersion: "kustomize.config.k8s.io/v1alpha1", kind: "Component", ...fields });
  const settings = fetched({
    [`${SHOP}@v1`]: {
      ...V1,
      "kustomization.yaml": component({ resources: ["deploy"] }),
      "ring/kustomization.yaml": component({ components: [`${SHOP}//ring?ref=v1`] }),
      "loose/kustomization.yaml": kustomization(["../deploy/all.yaml"]),
    },
    [`${FILES}/install.yaml`]: { download: [configMap("shop/a"), configMap("shop/b")] },
    [`${FILES}/patch.yaml`]: { download: { ...configMap("shop/b"), $patch: "delete" } },
    [`${FILES}/login.yaml`]: { download: "<!DOCTYPE html>\n<p>Sign in</p>" },
  });
  const shop = (...fields) => graphOf(viaKustomize(...fields), settings).owners.find(({ id }) => id.name === "shop");

  test("reads remote files, patches and Components", () => {
    const fields = { patches: [{ path: `${FILES}/patch.yaml` }], components: [`${SHOP}?ref=v1`] };
    const files = {
      ...viaKustomize(["../base"]),
      "base/kustomization.yaml": kustomization([`${FILES}/install.yaml`], fields),
    };
    expect(namesOf(graphOf(files, settings), "shop")).toEqual(["a", "web", "data"]);
  });

  test("a web page is an unknown, a ring fails, and a clone is read with the load restrictor", () => {
    expect(shop([`${FILES}/login.yaml`])).toMatchObject({ failure: undefined, unknowns: [{ reason: "remote-base" }] });
    expect(shop([], { components: [`${SHOP}//ring?ref=v1`] }).failure.message).toContain("leads back");
    expect(shop([`${SHOP}//loose?ref=v1`]).failure.message).toContain("lies outside");
  });

  test("what a remote patch deletes is not lost because only the head has the patch", () => {
    const at = (path) => ({
      ...viaKustomize(["b.yaml"], { patches: [{ path }] }),
      "shop/b.yaml": [configMap("shop/a"), configMap("shop/b")],
    });
    const only = fetched({
      "https://example.com/v2.0/p.yaml": { download: { ...configMap("shop/b"), $patch: "delete" } },
    });
    const result = planOf(at("https://example.com/v1.0/p.yaml"), at("https://example.com/v2.0/p.yaml"), {
      settings: only,
    });
    expect([result.plan.length, result.unchecked.length]).toEqual([0, 1]);
  });

  test("a remote base on this repository's own branch follows the change", () => {
    const files = { ...viaKustomize([`${REMOTE}//deploy?ref=main`]), ...V1 };
    const result = planOf(files, V2, { settings: { isRepositoryTop: true } });
    expect(entriesOf(result)).toEqual(["delete certain PersistentVolumeClaim/shop/data"]);
  });
});

test.each([
  [`git::${SHOP}.git@charts/web?ref=v1`, {}],
  [`git::${SHOP}.git//charts@web?ref=v1`, {}],
  ["plugin/web", { repositories: [{ name: "plugin", url: `git+${SHOP}.git@charts?ref=v1` }] }],
  ["https://example.com/web-1.0.0.tgz", {}],
])("Helmfile reads the chart %s, with remote values", (chart, fields) => {
  const web = {
    "Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.a }}-{{ .Values.b }}\n",
  };
  const below = (top) => Object.fromEntries(Object.entries(web).map(([path, text]) => [`${top}/${path}`, text]));
  const settings = fetched({
    [`${SHOP}.git@v1`]: { ...below("charts/web"), "prod.yaml": { a: "git" } },
    "https://example.com/more.yaml": { download: { b: "url" } },
    "https://example.com/web-1.0.0.tgz": { download: tgz(below("web")) },
  });
  const values = [`git::${SHOP}.git@prod.yaml?ref=v1`, "https://example.com/more.yaml"];
  const files = { "helmfile.yaml": { ...fields, releases: [{ name: "web", chart, values }] } };
  expect(namesOf(graphOf(files, settings), "web")).toEqual(["git-url"]);
  expect(lintFiles(files).coverage.unknowns).toMatchObject([{ hint: NOT_FETCHED.hint }]);
});
