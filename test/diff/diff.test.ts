import { describe, expect, test } from "vitest";
import { diffOf } from "../../src/diff/index.js";
import { idText } from "../../src/model/index.js";
import { formatReport } from "../../src/report/index.js";
import { formatRenderedDiff } from "../../src/report/objects/index.js";
import { chartFiles, cluster, localRelease } from "../helm/support.js";
import { repositoryWith } from "../support/checkout.js";
import {
  application,
  bootstrap,
  configMap,
  deployment,
  fluxKustomization,
  helmRelease,
  manifest,
} from "../support/manifests.js";
import { planOf, renderedDiffOf, treeOf } from "../support/repository.js";

const listOf = ({ changes }) => changes.map(({ action, object }) => `${action} ${idText(object)}`);
const editsOf = ({ changes }) => changes.flatMap(({ diff }) => diff.match(/^[-+](?![-+]{2} ).*/gm) ?? []);
const web = (tag) => deployment("shop/web", { spec: { containers: [{ image: `registry.example.com/web:${tag}` }] } });
const FLEET = {
  ...cluster(web("1.0"), configMap("shop/old")),
  ...bootstrap("clusters/test"),
  "clusters/test/apps.yaml": fluxKustomization("apps", "./apps"),
};
const BUMP = { "apps/all.yaml": [web("1.1"), configMap("shop/new")] };

test("a change that is the same on two clusters is shown once", () => {
  expect(formatRenderedDiff(renderedDiffOf(FLEET, BUMP), "text")).toMatchInlineSnapshot(`
    "Kustomization/flux-system/apps  on clusters/prod and clusters/test

    delete ConfigMap/shop/old
    @@ -1,6 +0,0 @@
    -apiVersion: v1
    -data: {}
    -kind: ConfigMap
    -metadata:
    -  name: old
    -  namespace: shop

    update Deployment/shop/web
    @@ -5,4 +5,4 @@ spec.containers
       namespace: shop
     spec:
       containers:
    -  - image: registry.example.com/web:1.0
    +  - image: registry.example.com/web:1.1

    create ConfigMap/shop/new
    @@ -0,0 +1,6 @@
    +apiVersion: v1
    +data: {}
    +kind: ConfigMap
    +metadata:
    +  name: new
    +  namespace: shop

    6 objects differ: 2 deleted, 2 updated, 2 created.
    "
  `);
});

test("one edit is shown once, even if the lines around it differ by cluster", () => {
  const result = renderedDiffOf(FLEET, BUMP);
  const shifted = ({ cluster, diff }) =>
    diff.replace("@@ -5,", `@@ -${cluster.length},`).replace(" spec:", ` ${cluster}:`);
  const changes = result.changes.map((change) => ({ ...change, diff: shifted(change) }));
  expect(formatRenderedDiff({ ...result, changes }, "text").match(/^update /gm)).toHaveLength(1);
});

test("the comment has the verdict, the plan, the versions and the collapsed diffs, in that order", () => {
  const comment = formatReport(planOf(FLEET, BUMP, { diff: (plan) => diffOf(plan) }), "markdown");
  expect(comment).toMatch(/^### gitops-lint: No new findings\n.*Plan: 2 to delete.*#### Versions.*<details>.*```diff/s);
  expect(comment).toContain(
    "| Image | `registry.example.com/web` | `1.0` | `1.1` | `clusters/prod and clusters/test` |",
  );
});

test("spelling and a move between files make no difference", () => {
  const moved = { "apps/all.yaml": web("1.0"), "apps/old.yaml": `# Old\n${JSON.stringify(configMap("shop/old"))}` };
  expect(formatRenderedDiff(renderedDiffOf(FLEET, moved), "text")).toBe("No rendered object differs.\n");
});

test("a Secret shows which keys change", () => {
  const secret = (stringData) => cluster(manifest("v1", "Secret", "shop/db", { stringData }));
  const result = renderedDiffOf(
    secret({ a: "one1", b: "same", c: "gone" }),
    secret({ a: "two2", b: "same", d: "new4" }),
  );
  expect(editsOf(result)).toEqual(['-  a: "***"', '+  a: "*** (changed)"', '-  c: "***"', '+  d: "***"']);
});

test("a large CRD is summarised", () => {
  const crd = (...names) => {
    const many = [...names, ...Array.from({ length: 40 }, (_, index) => `f${index}`)];
    const properties = Object.fromEntries(many.map((name) => [name, { items: { type: "string" } }]));
    const spec = { versions: [{ name: "v1", schema: { openAPIV3Schema: { properties } } }] };
    return cluster(manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", { spec }));
  };
  expect(editsOf(renderedDiffOf(crd("old"), crd("new"))).map((line) => line.slice(1).trim())).toEqual([
    "added:",
    "- .new",
    "removed:",
    "- .old",
  ]);
  expect(editsOf(renderedDiffOf(crd("old"), crd("new"), { unfold: true })).join()).toContain("new:");
});

test("a build that fails comes first, and deletes nothing", () => {
  const result = renderedDiffOf(FLEET, { "apps/all.yaml": "a: [" });
  expect(listOf(result)).toEqual([]);
  expect(formatRenderedDiff(result, "text")).toMatch(/^Not checked:\n {2}apps\/all\.yaml:.*No difference seen/s);
});

describe("a chart", () => {
  const TEMPLATE = `apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  labels:
    helm.sh/chart: web-{{ .Chart.Version }}
  annotations:
    checksum/config: {{ .Chart.Version | sha256sum }}
data:
  random: {{ randAlphaNum 8 }}
  hidden: {{ .Values.hidden | b64enc }}
  text: {{ printf "%s and %s" .Values.hidden .Values.text | quote }}
`;
  const values = (hidden, text) =>
    cluster(localRelease({ values: { hidden: `ENC[AES256_GCM,data:${hidden},iv:aa,tag:bb,type:str]`, text } }));
  const base = { ...chartFiles({ "a.yaml": TEMPLATE }), ...values("a", "one") };
  const bump = { "chart/Chart.yaml": { apiVersion: "v2", name: "web", version: "1.1.0" } };
  const own = { owner: "HelmRelease/shop/web" };

  test("has its version labels and checksums folded", () => {
    const result = renderedDiffOf(base, bump);
    expect([listOf(result), editsOf(result)]).toEqual([["update ConfigMap/shop/web"], []]);
    expect(result.versions).toMatchObject([{ type: "release", name: own.owner, from: "1.0.0", to: "1.1.0" }]);
    expect(editsOf(renderedDiffOf(base, bump, { unfold: true }))).toContain("+    helm.sh/chart: web-1.1.0");
  });

  test("changes with the text around a stand-in, but not with the stand-in", () => {
    expect(listOf(renderedDiffOf(base, values("b", "one"), own))).toEqual([]);
    expect(editsOf(renderedDiffOf(base, values("b", "two"), own))).toEqual([
      expect.stringMatching(/^- .* and one$/),
      expect.stringMatching(/^\+ .* and two$/),
    ]);
  });

  test.each(["1.0.0", "2.0.0"])("that is fetched only at %s is neither created nor deleted", (fetched) => {
    const at = (targetRevision) => ({
      "app.yaml": application("db", "", {
        source: { repoURL: "https://charts.example.com", chart: "db", targetRevision },
      }),
    });
    const tree = treeOf({
      "Chart.yaml": { apiVersion: "v2", name: "db", version: fetched },
      "templates/a.yaml": configMap("db"),
    });
    const artifacts = { find: ({ version }) => (version === fetched ? { tree } : { hint: "Fetch it." }) };
    const { changes, unchecked, versions } = renderedDiffOf(at("1.0.0"), at("2.0.0"), { settings: { artifacts } });
    expect({ changes, unchecked, versions }).toMatchObject({
      changes: [],
      unchecked: [{ reason: "helm-chart" }],
      versions: [{ from: "1.0.0", to: "2.0.0" }],
    });
  });
});

test.each([1, 3000])("the comment is cut to fit with %i owners", (owners) => {
  const diff = `--- a\n+++ b\n@@ -1,1 +1,1 @@\n${"+名名名名名名名名名名名名名名\n".repeat(50)}`;
  const changes = Array.from({ length: 3000 }, (_, index) => ({
    action: "update",
    cluster: "prod",
    owner: `Application/a/${index % owners}`,
    object: { group: "", kind: "Pod", namespace: "a", name: `${index}` },
    diff,
  }));
  const versions = changes.map(({ object }) => ({ type: "image", name: object.name, to: "1", cluster: "prod" }));
  const comment = formatReport({ ...planOf(FLEET, BUMP), diff: { changes, versions } }, "markdown");
  expect(Buffer.byteLength(comment)).toBeGreaterThan(50_000);
  expect(Buffer.byteLength(comment)).toBeLessThan(65_000);
  expect(comment).toMatch(/<\/details>\n.*Saw \d+ owners in full.*\n$/s);
});

test("the command exits 0, and --cluster narrows every command", () => {
  const checkout = repositoryWith(FLEET).write({ "apps/all.yaml": configMap("shop/old") });
  const clustersOf = (entries) => [...new Set(entries.flatMap((entry) => entry.clusters ?? entry.cluster))];
  const [diff, plan, graph] = ["diff", "plan", "graph"].map((name) => checkout.report([name, "--cluster", "test"]));
  expect([diff.changes, plan.plan, plan.findings, graph.owners].map(clustersOf)).toEqual(
    Array(4).fill(["clusters/test"]),
  );
  expect(diff).toMatchObject({
    status: 0,
    unchecked: [],
    changes: [{ action: "delete", diff: expect.stringMatching(/^--- a\/Deployment/) }],
  });
  expect(checkout.run(["diff"], { FORCE_COLOR: "1" }).stdout).toContain("\u001b[31m-kind: Deployment");
  expect(checkout.run(["--cluster", "qa"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/clusters\/prod and clusters\/test/),
  });
  expect(checkout.run(["diff", "--owner", "Kustomization/app"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/did you mean/),
  });
});

test("a release that comes or goes with its chart unseen is not checked, nor said to hold no data", () => {
  const [without, withIt] = [cluster(configMap("shop/a")), cluster(configMap("shop/a"), helmRelease("shop/db", "db"))];
  for (const result of [renderedDiffOf(without, withIt), renderedDiffOf(withIt, without)])
    expect(result.unchecked).toMatchObject([{ owner: "HelmRelease/shop/db", reason: "helm-chart" }]);
  expect(formatReport(planOf(withIt, without, { comparison: { allowDelete: ["*/*"] } }), "text")).toContain(
    "1 acknowledged deletion (1 with contents that were not seen)",
  );
});

test("a generated Secret whose hash changes shows which keys change", () => {
  const generated = (a) => ({
    "apps/kustomization.yaml": { namespace: "shop", secretGenerator: [{ name: "db", literals: [`a=${a}`, "b=same"] }] },
  });
  expect(editsOf(renderedDiffOf({ ...cluster(), ...generated("one1") }, generated("two2")))).toEqual([
    '-  a: "***"',
    '+  a: "*** (changed)"',
    expect.stringMatching(/^- {2}name: db-/),
    expect.stringMatching(/^\+ {2}name: db-/),
  ]);
});

test("a password after its flag, in a Go DSN or under a short name is masked", () => {
  const env = (value) => [
    { name: "DB_PW", value },
    { name: "DB", value: `app:${value}@tcp(db:3306)/app` },
  ];
  const withPassword = (value) =>
    cluster(
      deployment("shop/web", {
        spec: { containers: [{ args: ["--password", value, "--auth", "-v"], env: env(value) }] },
      }),
    );
  const text = formatRenderedDiff(renderedDiffOf(withPassword("hunter2"), withPassword("hunter3")), "text");
  expect(text).not.toContain("hunter");
  expect(text).toMatch(/"-v".*app:\*\*\*@tcp\(db:3306\)/s);
});
