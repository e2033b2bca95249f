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
  namespace,
} from "../support/manifests.js";
import { entriesOf, findingsOf, planOf } from "../support/repository.js";
import { CLAIM, EDITOR, GUARD, OWNERS, wiki } from "../support/wiki.js";

test("an entry names the deletions that lead to it, outermost first", () => {
  const { plan } = planOf({ ...wiki(), "wiki/namespace.yaml": namespace("wiki") }, { [OWNERS]: null });
  expect(plan.find(({ data }) => data).cause).toEqual(["Kustomization/flux-system/wiki", "Namespace/wiki"]);
});

test("a file that leaves a scanned directory is reported at the owner's path", () => {
  expect(findingsOf(planOf(wiki(), { [OWNERS]: null }))).toEqual([
    "error change-deletes-data clusters/prod/flux-system/gotk-sync.yaml:19",
  ]);
});

test("a guard holds against its owner, but not against its Namespace", () => {
  const base = { ...wiki(), "wiki/uploads.yaml": annotated(claim("wiki/uploads"), GUARD) };
  expect(entriesOf(planOf(base, { [OWNERS]: null }))).toContain(`orphan certain ${CLAIM}`);
  expect(entriesOf(planOf({ ...base, "wiki/namespace.yaml": namespace("wiki") }, { [OWNERS]: null }))).toContain(
    `delete certain ${CLAIM}`,
  );
});

test("a guard that comes with its owner's removal may be applied first", () => {
  const edits = { [OWNERS]: null, "wiki/uploads.yaml": annotated(claim("wiki/uploads"), GUARD) };
  expect(entriesOf(planOf(wiki(), edits))).toEqual([
    `delete certain ${EDITOR}`,
    "delete certain Kustomization/flux-system/wiki",
    `delete possible ${CLAIM}`,
  ]);
});

test("Kubernetes keeps its own namespaces", () => {
  const base = {
    ...wiki(),
    "wiki/system.yaml": namespace("kube-system"),
    "wiki/dns.yaml": deployment("kube-system/dns"),
  };
  expect(entriesOf(planOf(base, { "wiki/system.yaml": null }))).toEqual(["orphan certain Namespace/kube-system"]);
});

test("a parent takes over the objects of a child that it prunes", () => {
  const base = { ...wiki(), "wiki/uploads.yaml": null };
  const edits = { [OWNERS]: deployment("wiki/editor"), "wiki/editor.yaml": null };
  expect(entriesOf(planOf(base, edits))).toEqual([
    "delete certain Kustomization/flux-system/wiki",
    `move certain ${EDITOR}`,
  ]);
});

test("an orphaned owner goes on pruning", () => {
  const base = { ...wiki(), [OWNERS]: annotated(fluxKustomization("wiki", "./wiki"), GUARD) };
  expect(entriesOf(planOf(base, { [OWNERS]: null, "wiki/uploads.yaml": null }))).toEqual([
    `delete certain ${CLAIM}`,
    "orphan certain Kustomization/flux-system/wiki",
  ]);
});

describe("an owner that is deleted without its objects", () => {
  const ORPHAN = { deletionPolicy: "Orphan" };
  const SOME = { [OWNERS]: null, "wiki/uploads.yaml": null };
  const claimIn = (result) => entriesOf(result).filter((entry) => entry.endsWith(CLAIM));

  test.each([
    ["may first prune the files that go with it", ORPHAN, SOME, "delete possible"],
    ["prunes nothing if its files stay", ORPHAN, { [OWNERS]: null }, "orphan certain"],
    ["nor if its whole path goes", ORPHAN, { ...SOME, "wiki/editor.yaml": null }, "orphan certain"],
    [
      "nor if it cannot apply the rest",
      ORPHAN,
      { ...SOME, "wiki/editor.yaml": deployment("editor") },
      "orphan certain",
    ],
    ["nor if it never prunes", { prune: false }, SOME, "orphan certain"],
    ["nor if it is suspended", { suspend: true }, SOME, "orphan certain"],
    ["nor if it waits for its parent", { ...ORPHAN, dependsOn: [{ name: "flux-system" }] }, SOME, "orphan certain"],
  ])("%s", (_, spec, edits, entry) => {
    expect(claimIn(planOf(wiki(spec), edits))).toEqual([`${entry} ${CLAIM}`]);
  });

  test("races too if it is an Application with no finalizer", () => {
    const base = {
      "root.yaml": application("root", "argo"),
      "argo/note.yaml": configMap("note"),
      "argo/wiki.yaml": application("wiki", "wiki"),
      "wiki/editor.yaml": deployment("wiki/editor"),
      "wiki/uploads.yaml": claim("wiki/uploads"),
    };
    const result = planOf(base, { "argo/wiki.yaml": null, "wiki/uploads.yaml": null });
    expect(claimIn(result)).toEqual([`delete possible ${CLAIM}`]);
    expect(result.findings[0].message).toContain(
      "unless Application/argocd/wiki is deleted before it sees this commit",
    );
  });
});

test("an Application that is commented out does not become a root", () => {
  const base = {
    "root.yaml": application("root", "argo"),
    "argo/kustomization.yaml": kustomization(["apps/wiki.yaml", "note.yaml"]),
    "argo/note.yaml": configMap("note"),
    "argo/apps/wiki.yaml": application("wiki", "wiki", { finalizer: true }),
    "wiki/editor.yaml": deployment("wiki/editor"),
  };
  const result = planOf(base, { "argo/kustomization.yaml": kustomization(["note.yaml"]) });
  expect(entriesOf(result)).toEqual(["delete certain Application/argocd/wiki", `delete certain ${EDITOR}`]);
  expect(findingsOf(result)).toContain("warning change-deletes-workloads argo/kustomization.yaml:3");
});

test("one file that leaves two clusters is one finding", () => {
  const base = {
    ...wiki(),
    ...bootstrap("clusters/test"),
    "clusters/test/owners.yaml": fluxKustomization("wiki", "./wiki"),
  };
  const { findings, plan } = planOf(base, { "wiki/uploads.yaml": null });
  expect(plan).toHaveLength(2);
  expect(findings).toMatchObject([{ rule: "change-deletes-data", clusters: ["clusters/prod", "clusters/test"] }]);
});

test("a release that moves to another namespace is known again", () => {
  const base = { ...wiki(), "wiki/search.yaml": helmRelease("wiki/search", "indexer") };
  const result = planOf(base, {
    "wiki/search.yaml": null,
    "wiki/tools/search.yaml": helmRelease("tools/search", "indexer"),
    "wiki/tools/charts.yaml": helmRepository("tools/charts"),
  });
  expect(result.findings.map(({ rule }) => rule)).toEqual(["change-replaces-release"]);
});

const app = (name, image = "same") => helmRelease(`wiki/${name}`, "app", { values: { image } });

test.each([
  ["its values, when another goes", [app("a", "x"), app("b", "y")], [app("c", "y")], "b becomes HelmRelease/wiki/c"],
  ["its values, when another comes", [app("a", "x")], [app("b", "y"), app("c", "x")], "a becomes HelmRelease/wiki/c"],
  ["its name", [app("web"), app("mail")], [app("mail-eu")], "mail becomes HelmRelease/wiki/mail-eu"],
])("among releases of one chart in one file, a renamed one is known by %s", (_, before, after, pairing) => {
  const { findings } = planOf({ ...wiki(), "wiki/apps.yaml": before }, { "wiki/apps.yaml": after });
  const replaced = findings.filter(({ rule }) => rule === "change-replaces-release");
  expect(replaced.map(({ message }) => message)).toEqual([expect.stringContaining(pairing)]);
});

test("a renamed release is reported at its own new name", () => {
  const edits = { "wiki/apps.yaml": [app("b", "y"), app("c", "x")] };
  expect(
    findingsOf(
      planOf({ ...wiki(), "wiki/apps.yaml": app("a", "x"), "wiki/charts.yaml": helmRepository("wiki/charts") }, edits),
    ),
  ).toEqual(["error change-replaces-release wiki/apps.yaml:20"]);
});

test("the lines that a finding prints acknowledge it, what is still declared included", () => {
  const base = { ...wiki(), "wiki/namespace.yaml": namespace("wiki") };
  const edits = { "wiki/namespace.yaml": null };
  const [{ allowDelete }] = planOf(base, edits).findings;
  expect(allowDelete).toEqual(["Namespace/wiki", EDITOR, CLAIM]);
  const result = planOf(base, edits, { comparison: { allowDelete } });
  expect(result.findings).toEqual([]);
  expect(result.plan.map(({ acknowledged }) => acknowledged)).toEqual([true, true, true]);
});

test.each([
  [{ installCRDs: true }, { installCRDs: false }, 1],
  [{}, { crds: { enabled: false } }, 1],
  [{ installCRDs: true }, { crds: { enabled: true } }, 0],
  [{ crds: { enabled: true, keep: true } }, { crds: { enabled: false } }, 0],
])("chart values going from %j to %j give %i warnings about CRDs", (before, after, expected) => {
  const release = (values) => ({ "wiki/search.yaml": helmRelease("wiki/search", "indexer", { values }) });
  const { findings } = planOf({ ...wiki(), ...release(before) }, release(after));
  expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([
    expected ? "warning change-deletes-crd" : "warning change-unchecked",
  ]);
});

test("what a departing Application prunes first is not said to come back", () => {
  const base = {
    "root.yaml": application("root", "argo"),
    "argo/note.yaml": configMap("note"),
    "argo/team.yaml": application("team", "team"),
    "team/kustomization.yaml": kustomization(["note.yaml", "wiki.yaml"]),
    "team/note.yaml": configMap("team"),
    "team/wiki.yaml": application("wiki", "wiki", { finalizer: true }),
    "wiki/editor.yaml": deployment("wiki/editor"),
  };
  const edits = {
    "argo/team.yaml": null,
    "team/kustomization.yaml": kustomization(["note.yaml"]),
    "team/wiki.yaml": null,
  };
  const rules = planOf(base, edits).findings.map(({ rule }) => rule);
  expect(rules.filter((rule) => rule.endsWith("-workloads"))).toEqual(["change-deletes-workloads"]);
});

test("a controller that becomes another kind of workload is not lost", () => {
  const controller = deployment("argocd/argocd-application-controller");
  const base = {
    "root.yaml": application("argocd", "argocd"),
    "argocd/note.yaml": configMap("note"),
    "argocd/controller.yaml": controller,
  };
  const rulesAfter = (next) => planOf(base, { "argocd/controller.yaml": next }).findings.map(({ rule }) => rule);
  expect(rulesAfter({ ...controller, kind: "StatefulSet" })).toEqual(["change-deletes-workloads"]);
  expect(rulesAfter(null)).toEqual(["change-deletes-controller"]);
});
