import { describe, expect, test } from "vitest";
import { FORMATS, formatReport } from "../../src/report/index.js";
import { EntryTree } from "../../src/tree/entry-tree.js";
import { memoryEntry } from "../../src/tree/memory.js";
import { Memo } from "../../src/util/index.js";
import { applicationSet } from "../engines/argocd/support.js";
import {
  application,
  bootstrap,
  claim,
  configMap,
  fluxKustomization,
  helmRelease,
  kustomization,
  manifest,
} from "../support/manifests.js";
import { contentOf, entriesOf, planOf, REMOTE } from "../support/repository.js";

const VENDOR = "https://git.example.com/vendor/queue.git";
const BASE = `${VENDOR}//deploy?ref=v1`;
const CHARTS = "https://charts.example.com";

const rulesOf = ({ findings }) => findings.map(({ rule }) => rule).filter((rule) => rule.startsWith("change-"));
const verdictOf = (result) => [result.unchecked.map(({ reason }) => reason), rulesOf(result)];

const flux = (files, spec = {}) => ({
  ...bootstrap(),
  "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", spec),
  ...files,
});
const overlay = (fields = {}, resources = [BASE]) =>
  flux({ "apps/kustomization.yaml": kustomization(resources, fields), "apps/own.yaml": configMap("shop/own") });
const fluxSource = (spec = {}, ref = { tag: "v1" }) =>
  flux(
    {
      "clusters/prod/vendor.yaml": manifest("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system/vendor", {
        spec: { interval: "1m", url: VENDOR, ref },
      }),
    },
    { sourceRef: { kind: "GitRepository", name: "vendor" }, ...spec },
  );
const argoSource = (source = {}, spec = {}) => ({
  "app.yaml": application("queue", "deploy", {
    source: { repoURL: VENDOR, path: "deploy", targetRevision: "v1.0.0", ...source },
    ...spec,
  }),
});
const destination = (namespace) => ({ destination: { server: "https://kubernetes.default.svc", namespace } });
const patch = (object, fields) => ({ patch: JSON.stringify({ ...object, ...fields }) });

describe("an edit to what an unknown is given is unchecked, and a warning", () => {
  const plugin = (value) => ({
    "app.yaml": application("a", "a", {
      source: { repoURL: REMOTE, path: "a", plugin: { env: [{ name: "A", value }] } },
    }),
    "a/run.sh": "echo",
  });
  const scm = (organization) => ({ "set.yaml": applicationSet([{ scmProvider: { github: { organization } } }]) });
  const remoteHelmfile = (size) => ({
    "helmfile.yaml": { helmfiles: [{ path: `git::${VENDOR}@helmfile.yaml?ref=v1`, values: [{ size }] }] },
  });
  const encryptedName = (data) =>
    flux(
      {
        "clusters/prod/flux-system/kustomization.yaml": kustomization(["gotk-sync.yaml"], {
          patches: [
            patch(fluxKustomization("flux-system", "./clusters/prod", { decryption: { provider: "sops" } }), {}),
          ],
        }),
        "clusters/prod/names.yaml": manifest("v1", "Secret", "flux-system/names", {
          stringData: { site: `ENC[AES256_GCM,data:${data},iv:YQ==,tag:YQ==,type:str]` },
        }),
        "apps/claim.yaml": claim(`shop/$\{site}`),
      },
      { postBuild: { substituteFrom: [{ kind: "Secret", name: "names" }] } },
    );
  const variables = (size) => fluxSource({ postBuild: { substitute: { size } } });

  test.each([
    ["a remote base's ref", overlay(), overlay({}, [BASE.replace("v1", "v2")]), "remote-base"],
    ["a patch over it", overlay(), overlay({ patches: [patch(claim("shop/db"), { spec: {} })] }), "remote-base"],
    ["a selector label over it", overlay(), overlay({ commonLabels: { team: "shop" } }), "remote-base"],
    ["replicas over it", overlay(), overlay({ replicas: [{ name: "queue", count: 0 }] }), "remote-base"],
    ["the values of a remote helmfile", remoteHelmfile(1), remoteHelmfile(2), "remote-base"],
    ["an encrypted variable in a name", encryptedName("YQ=="), encryptedName("Yg=="), "encrypted"],
    ["a Flux source's tag", fluxSource(), fluxSource({}, { tag: "v2" }), "external-source"],
    ["its variables", variables("1"), variables("2"), "external-source"],
    ["an Application's revision", argoSource(), argoSource({ targetRevision: "v2.0.0" }), "external-source"],
    ["its directory", argoSource(), argoSource({ directory: { exclude: "db.yaml" } }), "external-source"],
    ["a plugin's environment", plugin("1"), plugin("2"), "plugin"],
    ["a plugin's script", plugin("1"), { "a/run.sh": "true" }, "plugin"],
    ["a generator's query", scm("one"), scm("two"), "generator"],
  ])("%s", (_, base, head, reason) => {
    expect(verdictOf(planOf(base, head))).toEqual([[reason], ["change-unchecked"]]);
  });
});

test("a new unknown is unchecked, but has nothing to delete", () => {
  expect(verdictOf(planOf(overlay({}, ["own.yaml"]), overlay({}, ["own.yaml", BASE])))).toEqual([["remote-base"], []]);
});

test("a patch for an object that is seen does not touch the unknown beside it", () => {
  const patches = [patch(configMap("shop/own"), { data: { a: "b" } })];
  const result = planOf(overlay({}, ["own.yaml", BASE]), overlay({ patches }, ["own.yaml", BASE]));
  expect(verdictOf(result)).toEqual([[], []]);
});

describe("what renames the objects of an unknown may delete them", () => {
  test.each([
    ["an overlay's namespace", overlay({ namespace: "a" }), overlay({ namespace: "b" })],
    ["an overlay's prefix", overlay(), overlay({ namePrefix: "b-" })],
    ["an overlay's suffix", overlay({ nameSuffix: "-a" }), overlay()],
    ["Flux's targetNamespace", fluxSource({ targetNamespace: "a" }), fluxSource({ targetNamespace: "b" })],
    ["Flux's namePrefix", fluxSource(), fluxSource({ namePrefix: "b-" })],
    ["Argo CD's destination", argoSource({}, destination("a")), argoSource({}, destination("b"))],
    ["Argo CD's nameSuffix", argoSource(), argoSource({ kustomize: { nameSuffix: "-b" } })],
  ])("%s", (_, base, head) => {
    const result = planOf(base, head);
    expect(entriesOf(result)).toEqual([expect.stringMatching(/^delete possible Unknown\//)]);
    expect(rulesOf(result)).toEqual(["change-deletes-unknown"]);
  });

  test("but not a destination that kustomize's namespace overrides", () => {
    const at = (namespace) => argoSource({ kustomize: { namespace: "fixed" } }, destination(namespace));
    expect(entriesOf(planOf(at("a"), at("b")))).toEqual([]);
  });
});

describe("a new delete patch over an unknown", () => {
  const patches = [patch(claim("db"), { $patch: "delete" })];
  const inShop = { kustomize: { namespace: "shop" } };

  test.each([
    ["in an overlay", overlay({ namespace: "shop" }), overlay({ namespace: "shop", patches })],
    ["under Flux", fluxSource({ targetNamespace: "shop" }), fluxSource({ targetNamespace: "shop", patches })],
    ["under Argo CD", argoSource(inShop), argoSource({ kustomize: { ...inShop.kustomize, patches } })],
  ])("may delete what it names, %s", (_, base, head) => {
    const result = planOf(base, head);
    expect(entriesOf(result)).toEqual(["delete possible PersistentVolumeClaim/shop/db"]);
    expect(rulesOf(result)).toEqual(["change-deletes-data"]);
  });

  test("deletes nothing without pruning", () => {
    expect(entriesOf(planOf(fluxSource({ prune: false }), fluxSource({ prune: false, patches })))).toEqual([]);
  });
});

describe.each([
  ["Flux", (values) => flux({ "apps/db.yaml": helmRelease("shop/db", "db", { values }) })],
  [
    "Argo CD",
    (valuesObject) => ({
      "app.yaml": application("db", "", {
        source: { repoURL: CHARTS, chart: "db", targetRevision: "1.0.0", helm: { valuesObject } },
      }),
    }),
  ],
  [
    "Helmfile",
    (values) => ({
      "helmfile.yaml": { releases: [{ name: "db", chart: "acme/db", values: ["db.yaml"] }] },
      "db.yaml": values,
    }),
  ],
  [
    "kustomize",
    (valuesInline) => ({
      "app.yaml": application("db", "db"),
      "db/kustomization.yaml": { helmCharts: [{ name: "db", repo: CHARTS, valuesInline }] },
    }),
  ],
])("an unseen chart under %s", (engine, chart) => {
  const ON = { enabled: true, size: "8Gi", storageClass: "fast" };
  const volume = (fields = {}, rest = {}) => ({ persistence: { ...ON, ...fields }, ...rest });
  const [DATA, CRD, REFUSED, UNCHECKED] = ["deletes-data", "deletes-crd", "immutable-field", "unchecked"];

  test.each([
    ["persistence turned off", volume(), volume({ enabled: false }), [DATA]],
    ["a default turned off", { a: 1 }, { persistence: { enabled: false } }, [DATA]],
    ["a subchart turned off", { pg: volume() }, { pg: volume({}, { enabled: false }) }, [DATA]],
    ["a named volume dropped", { persistence: { a: { size: "1Gi" } } }, { persistence: {} }, [DATA]],
    ["an existing claim", volume(), volume({ existingClaim: "old" }), [DATA]],
    ["a new name", volume(), volume({}, { fullnameOverride: "x" }), [DATA]],
    ["a smaller size", volume(), volume({ size: "1024Mi" }), [REFUSED]],
    ["another class", volume(), volume({ storageClass: "slow" }), [REFUSED]],
    ["CRDs turned off", { crds: { enabled: true } }, { crds: { enabled: false } }, [CRD]],
    ["a larger size", volume(), volume({ size: "1Ti" }), [UNCHECKED]],
    ["a new name with no volume", { a: 1 }, { a: 1, nameOverride: "x" }, [UNCHECKED]],
    ["a claim that is kept", volume({ retain: true }), volume({ retain: true, enabled: false }), [UNCHECKED]],
    ["a new mount", { persistence: {} }, { persistence: { a: { existingClaim: "old" } } }, [UNCHECKED]],
    ["an image's tag", { image: { tag: "1" } }, { image: { tag: "2@sha256:ab" } }, []],
    ["an image's reference", { image: "redis:7" }, { image: "redis:8" }, []],
    ["an image's name", { image: "redis:7" }, { image: "valkey:7" }, [UNCHECKED]],
  ])("gets %s", (_, before, after, rules) => {
    const isRelease = engine === "Flux" || engine === "Helmfile";
    const expected = new Set(isRelease || rules.length === 0 ? rules : [...rules, UNCHECKED]);
    const [reasons, found] = verdictOf(planOf(chart(before), chart(after)));
    expect([reasons, found.sort()]).toEqual([["helm-chart"], [...expected].map((rule) => `change-${rule}`)]);
  });

  test("is not touched by a change elsewhere", () => {
    expect(verdictOf(planOf(chart(volume()), { "README.md": "Hello" }))).toEqual([[], []]);
  });
});

test("a chart in another git repository is judged by the values that this one lends it", () => {
  const sources = [
    { repoURL: VENDOR, path: "chart", helm: { valueFiles: ["$here/db.yaml"] } },
    { repoURL: REMOTE, ref: "here" },
  ];
  const base = { "app.yaml": application("db", "", { sources }), "db.yaml": { installCRDs: true } };
  const result = planOf(base, { "db.yaml": { installCRDs: false } });
  expect(rulesOf(result).sort()).toEqual(["change-deletes-crd", "change-unchecked"]);
});

test("a submodule that moves to another commit is unchecked", () => {
  const at = (commit) => {
    const entries = Object.entries(overlay({}, ["../vendor/deploy"])).map(([path, file]) => [
      path,
      memoryEntry(contentOf(file)),
    ]);
    return new EntryTree(new Map([...entries, ["vendor", { kind: "submodule", commit }]]), new Memo());
  };
  const from = (commit) => verdictOf(planOf({}, {}, { head: at("b"), comparison: { base: at(commit) } }));
  expect(from("a")).toEqual([["submodule"], ["change-unchecked"]]);
  expect(from("b")).toEqual([[], []]);
});

test("a release that is removed takes the volume that its values ask for", () => {
  const base = (values) =>
    flux({ "apps/db.yaml": helmRelease("shop/db", "db", { values }), "apps/own.yaml": configMap("shop/own") });
  const removed = (values) => rulesOf(planOf(base(values), { "apps/db.yaml": null }));
  expect(removed({ persistence: { enabled: true } })).toEqual(["change-deletes-data"]);
  expect(removed({ persistence: { enabled: true, existingClaim: "db" } })).toEqual(["change-deletes-workloads"]);
});

describe("manifests that no owner is seen to read", () => {
  const files = { "shop/all.yaml": [claim("shop/db"), configMap("shop/own")], "mkdocs.yml": "site_name: a" };
  const edit = { "shop/all.yaml": configMap("shop/own") };

  test("are unchecked if no owner was found", () => {
    expect(verdictOf(planOf(files, edit))).toEqual([["no-owner"], ["change-unchecked"]]);
    expect(verdictOf(planOf(files, { "mkdocs.yml": "site_name: b" }))).toEqual([[], []]);
  });

  test("are unchecked if a root reads a sibling repository, but not a vendor's", () => {
    const own = { ...files, "own.yaml": application("own", "own"), "own/a.yaml": configMap("own/a") };
    const sibling = argoSource({ repoURL: REMOTE.replace("fleet", "owners") });
    expect(verdictOf(planOf({ ...own, ...sibling }, edit))).toEqual([["external-source"], ["change-unchecked"]]);
    expect(verdictOf(planOf({ ...own, ...argoSource() }, edit))).toEqual([[], []]);
  });
});

test.each(FORMATS.flatMap((format) => [[format], [format, "plan"]]))("%s %s never calls it safe", (format, view) => {
  const report = formatReport(planOf(overlay({}, ["own.yaml"]), overlay({}, ["own.yaml", BASE])), format, { view });
  expect(report).not.toMatch(/nothing (is deleted|to delete)/);
  const headlines = { json: /"unchecked": \[\s+\{/, compact: /^$/, gitlab: /^\[\]/ };
  expect(report).toMatch(headlines[format] ?? /Not checked: the remote base of .*To check by hand/);
});

test("a root that turns to another branch is unchecked", () => {
  const sync = "clusters/prod/flux-system/gotk-sync.yaml";
  const base = overlay({}, ["own.yaml"]);
  const switched = contentOf(base[sync]).replace("branch: main", "branch: next");
  expect(verdictOf(planOf(base, { [sync]: switched }))).toEqual([["root"], ["change-unchecked"]]);
});

test("a file that Jsonnet imports from outside its directory is unchecked, and no other", () => {
  const base = {
    "app.yaml": application("shop", "apps/shop"),
    "apps/shop/main.jsonnet": "import '../../lib/shop.libsonnet'\n",
    "lib/shop.libsonnet": 'local claims = import "claims.libsonnet"; claims\n',
    "lib/claims.libsonnet": "[{ kind: 'PersistentVolumeClaim' }]\n",
    "lib/other.libsonnet": "[1]\n",
  };
  expect(verdictOf(planOf(base, { "lib/claims.libsonnet": "[]\n" }))[0]).toEqual(["jsonnet"]);
  expect(verdictOf(planOf(base, { "lib/claims.libsonnet": null }))[0]).toEqual(["jsonnet"]);
  expect(verdictOf(planOf(base, { "lib/other.libsonnet": "[]\n" }))[0]).toEqual([]);
});

test("a manifest on one line of JSON is unchecked if no owner is found", () => {
  const result = planOf({ "k8s/claim.json": JSON.stringify(claim("shop/data")) }, { "k8s/claim.json": null });
  expect(result.unchecked).toHaveLength(1);
});
