import { describe, expect, test } from "vitest";
import {
  annotated,
  bootstrap,
  claim,
  configMap,
  deployment,
  fluxKustomization,
  helmRelease,
  manifest,
} from "../../support/manifests.js";
import { entriesOf, findingsOf, graphOf, lintFiles, planOf, REMOTE } from "../../support/repository.js";
import { CLAIM, GUARD, OWNERS, wiki } from "../../support/wiki.js";

const UPLOADS = "wiki/uploads.yaml";
const uploads = (annotations) => annotated(claim("wiki/uploads"), annotations);
const operated = (kind, name, fields) => manifest("fluxcd.controlplane.io/v1", kind, `flux-system/${name}`, fields);

describe("an object that Flux creates but never updates", () => {
  const ONCE = { "kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent" };
  const base = { ...wiki(), [UPLOADS]: uploads(ONCE) };
  const guarded = { [UPLOADS]: uploads({ ...ONCE, ...GUARD }) };

  test("does not get a guard that is added later", () => {
    expect(findingsOf(planOf(base, guarded))).toEqual([`warning ineffective-guard ${UPLOADS}:8`]);
    expect(findingsOf(planOf(base, { [UPLOADS]: uploads(GUARD) }))).toEqual([]);
  });

  test.each([UPLOADS, OWNERS])("may so be deleted in spite of one when %s goes", (file) => {
    expect(entriesOf(planOf({ ...base, ...guarded }, { [file]: null }))).toContain(`delete possible ${CLAIM}`);
  });

  test("keeps its old owner's labels, which prunes it even after the new one has applied", () => {
    const owners = [
      fluxKustomization("wiki", "./wiki", { dependsOn: [{ name: "data" }] }),
      fluxKustomization("data", "./data"),
    ];
    const split = { ...base, [OWNERS]: owners, "data/settings.yaml": configMap("wiki/settings") };
    const result = planOf(split, { [UPLOADS]: null, "data/uploads.yaml": uploads(ONCE) });
    expect(entriesOf(result)).toEqual([`delete certain ${CLAIM}`]);
    expect(result.findings[0].remedy).toContain("take off `kustomize.toolkit.fluxcd.io/ssa: IfNotPresent`");
  });

  test("is refused no update", () => {
    const shared = { ...uploads(ONCE), spec: { accessModes: ["ReadWriteMany"] } };
    expect(findingsOf(planOf(base, { [UPLOADS]: shared }))).toEqual([]);
  });
});

describe("a guard under a parent's patch", () => {
  const underPatch = (kind, path, value, file) => {
    const patch = JSON.stringify([{ op: "add", path, value }]);
    const files = { ...wiki({ patches: [{ target: { kind }, patch }] }), "data/a.yaml": configMap("wiki/a") };
    return findingsOf(lintFiles({ ...files, [UPLOADS]: file }, { only: ["ineffective-guard"] }));
  };
  const orphaning = fluxKustomization("data", "./data", { deletionPolicy: "Orphan" });

  test("is ineffective if the patch overrides it", () => {
    expect(underPatch("Kustomization", "/spec/deletionPolicy", "Delete", orphaning)).toEqual([
      `warning ineffective-guard ${UPLOADS}:13`,
    ]);
    expect(underPatch("PersistentVolumeClaim", "/metadata/annotations", { team: "docs" }, uploads(GUARD))).toEqual([
      `warning ineffective-guard ${UPLOADS}:7`,
    ]);
  });

  test("holds if the patch sets something else", () => {
    expect(underPatch("Kustomization", "/spec/timeout", "5m", orphaning)).toEqual([]);
  });
});

test.each([
  [false, true, "orphan certain"],
  [true, false, "delete certain"],
])("a root whose pruning goes from %s to %s treats that commit's removals by the old setting", (from, to, expected) => {
  const SYNC = "clusters/prod/flux-system/gotk-sync.yaml";
  const [source] = bootstrap()[SYNC];
  const root = (prune) => ({ [SYNC]: [source, fluxKustomization("flux-system", "./clusters/prod", { prune })] });
  const base = { ...bootstrap(), ...root(from), "clusters/prod/uploads.yaml": claim("wiki/uploads") };
  expect(entriesOf(planOf(base, { ...root(to), "clusters/prod/uploads.yaml": null }))).toEqual([
    `${expected} ${CLAIM}`,
  ]);
});

test.each([
  ["data", []],
  ["stringData", [`delete certain ${CLAIM}`]],
])("beside a Secret with undecrypted %s, a removal gives %j", (field, expected) => {
  const ciphertext = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]";
  const secret = manifest("v1", "Secret", "wiki/token", { [field]: { token: ciphertext }, sops: { mac: ciphertext } });
  expect(entriesOf(planOf(wiki(), { [UPLOADS]: null, "wiki/token.yaml": secret }))).toEqual(expected);
});

test.each([{}, { force: true, suspend: true }])("force races a commit that changes the spec to %j", (spec) => {
  const data = (storageClassName) => ({ [UPLOADS]: claim("wiki/uploads", { spec: { storageClassName } }) });
  const result = planOf({ ...wiki({ force: true }), ...data("slow") }, { ...wiki(spec), ...data("fast") });
  expect(entriesOf(result)).toEqual([`replace possible ${CLAIM}`]);
});

test("a second Kustomization on the root's path can take the root's objects when it goes", () => {
  const second = "clusters/prod/second.yaml";
  const base = { ...wiki(), [second]: fluxKustomization("second", "./clusters/prod") };
  expect(entriesOf(planOf(base, { [second]: null }))).toContain(`delete possible ${CLAIM}`);
});

test("a release that gets a new target namespace leaves behind what names no namespace", () => {
  const chart = { spec: { chart: "./chart", sourceRef: { kind: "GitRepository", name: "flux-system" } } };
  const release = (targetNamespace) => ({
    "wiki/search.yaml": helmRelease("flux-system/search", "search", { chart, releaseName: "search", targetNamespace }),
  });
  const files = {
    "chart/Chart.yaml": { apiVersion: "v2", name: "search", version: "1.0.0" },
    "chart/templates/claims.yaml": [claim("index"), claim("{{ .Release.Namespace }}/cache")],
  };
  expect(entriesOf(planOf({ ...wiki(), ...files, ...release("old") }, release("new")))).toEqual([
    "delete certain PersistentVolumeClaim/old/cache",
    "orphan certain PersistentVolumeClaim/old/index",
    "replace certain HelmRelease/flux-system/search",
  ]);
});

describe("a FluxInstance", () => {
  const INSTANCE = "clusters/prod/instance.yaml";
  const instance = (path = "clusters/prod", components = undefined) =>
    operated("FluxInstance", "flux", {
      spec: { components, sync: { kind: "GitRepository", url: REMOTE, ref: "refs/heads/main", path } },
    });

  test("re-points the root that applies it", () => {
    const edits = { [INSTANCE]: instance("clusters/eu"), "clusters/eu/a.yaml": configMap("wiki/a") };
    expect(entriesOf(planOf(wiki(), edits))).toContain(`delete certain ${CLAIM}`);
    expect(entriesOf(planOf(wiki(), { [INSTANCE]: instance() }))).toEqual([]);
  });

  test("leaves alone a root that does not apply it", () => {
    const graph = graphOf({ ...wiki(), "clusters/eu/instance.yaml": instance("clusters/eu") });
    expect([...graph.clusters.keys()].sort()).toEqual(["clusters/eu", "clusters/prod"]);
  });

  test.each([
    [["source-controller", "kustomize-controller"], ["delete certain HelmRelease/wiki/search"]],
    [["source-controller", "kustomize-controller", "helm-controller"], []],
  ])("that is cut down to %j deletes %j", (components, expected) => {
    const base = { ...wiki(), [INSTANCE]: instance(), "wiki/search.yaml": helmRelease("wiki/search", "search") };
    const result = planOf(base, { [INSTANCE]: instance(undefined, components) });
    expect(entriesOf(result)).toEqual(expected);
    expect(result.findings.map(({ rule }) => rule)).toEqual(expected.map(() => "change-deletes-controller"));
  });

  test("guards only the components that it installs", () => {
    const controllers = ["helm-controller", "image-reflector-controller"].map((it) => deployment(`flux-system/${it}`));
    const file = "clusters/prod/gotk-components.yaml";
    expect(entriesOf(planOf({ ...wiki(), [INSTANCE]: instance(), [file]: controllers }, { [file]: null }))).toEqual([
      "delete certain Deployment/flux-system/image-reflector-controller",
      "orphan certain Deployment/flux-system/helm-controller",
    ]);
  });
});

describe("a ResourceSet", () => {
  const SET = "wiki/set.yaml";
  const base = { ...wiki(), [UPLOADS]: null };

  test("forces all its objects by an annotation of its own", () => {
    const set = (storageClassName) =>
      annotated(
        operated("ResourceSet", "stores", {
          spec: { resources: [claim("wiki/uploads", { spec: { storageClassName } })] },
        }),
        { "fluxcd.controlplane.io/force": "enabled" },
      );
    expect(entriesOf(planOf({ ...base, [SET]: set("slow") }, { [SET]: set("fast") }))).toEqual([
      `replace certain ${CLAIM}`,
    ]);
  });

  test("prunes all when its selector loses the last provider, and nothing when it gains the first", () => {
    const labels = { tier: "tenant" };
    const spec = { inputsFrom: [{ selector: { matchLabels: labels } }], resources: [claim("wiki/<< inputs.name >>")] };
    const provider = operated("ResourceSetInputProvider", "uploads", {
      metadata: { labels },
      spec: { type: "Static", defaultValues: { name: "uploads" } },
    });
    const without = { ...base, [SET]: operated("ResourceSet", "stores", { spec }) };
    expect(entriesOf(planOf({ ...without, [UPLOADS]: provider }, { [UPLOADS]: null }))).toContain(
      `delete certain ${CLAIM}`,
    );
    expect(entriesOf(planOf(without, { [UPLOADS]: provider }))).toEqual([]);
  });
});
