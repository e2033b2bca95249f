import { describe, expect, test } from "vitest";
import {
  application,
  bootstrap,
  claim,
  deployment,
  fluxKustomization,
  kustomization,
  namespace,
} from "../support/manifests.js";
import { contentOf, entriesOf, findingsOf, lintFiles, planOf, treeOf } from "../support/repository.js";
import { OWNERS, wiki } from "../support/wiki.js";

const LOST = "clusters/prod/search.yaml";
const files = { ...wiki(), [LOST]: fluxKustomization("search", "./search") };

test("the config sets a rule's severity, or turns it off unless it is asked for", () => {
  const at = (severity, only) => findingsOf(lintFiles(files, { ruleSettings: { "missing-path": { severity } }, only }));
  expect(at("warning")).toEqual([`warning missing-path ${LOST}:8`]);
  expect(at("off")).toEqual([]);
  expect(at("off", ["missing-path"])).toEqual([`error missing-path ${LOST}:8`]);
});

test("`ignore` hides and counts findings of the rules that it names", () => {
  const ignoring = (rules) => lintFiles(files, { ignore: [{ paths: ["clusters/**"], rules }] });
  expect(ignoring(["missing-path"])).toMatchObject({ findings: [], hidden: { suppressed: 1 } });
  expect(ignoring(["empty-path"]).findings).toHaveLength(1);
});

test("a fingerprint outlives a move to another line and file", () => {
  const moved = { ...wiki(), "clusters/prod/z/other.yaml": `# Search.\n\n${contentOf(files[LOST])}` };
  expect(lintFiles(moved).findings[0].fingerprint).toBe(lintFiles(files).findings[0].fingerprint);
});

describe("against a base", () => {
  test("an old finding is counted, and listed only under `all`", () => {
    expect(planOf(files, {})).toMatchObject({ findings: [], hidden: { existing: 1 } });
    expect(planOf(files, {}, { comparison: { all: true } }).findings).toHaveLength(1);
  });

  test("a finding that grows worse is new", () => {
    const empty = (prune) => ({
      "argo.yaml": application("a", "a", { syncPolicy: { automated: { prune, allowEmpty: true } } }),
    });
    const result = planOf({ ...empty(false), "a/README.md": "" }, empty(true));
    expect(result.findings).toMatchObject([{ rule: "empty-path", severity: "error" }]);
  });

  test("a line that many apps share answers only for the app that changes", () => {
    const app = (name, ...objects) => ({
      [`clusters/prod/${name}.yaml`]: fluxKustomization(name, `./${name}`),
      [`${name}/kustomization.yaml`]: kustomization(["../common", "all.yaml"], { namespace: name }),
      [`${name}/all.yaml`]: [deployment("web"), ...objects],
    });
    const shared = { "common/kustomization.yaml": kustomization(["ns.yaml"]), "common/ns.yaml": namespace("_") };
    const base = { ...bootstrap(), ...shared, ...app("db", claim("data")) };
    const about = (severity) => [
      { severity, file: "common/ns.yaml", message: expect.stringContaining("Namespace/shop") },
    ];
    expect(planOf(base, app("shop")).findings).toMatchObject(about("warning"));
    expect(planOf({ ...base, ...app("shop") }, app("shop", claim("data"))).findings).toMatchObject(about("error"));
  });

  test("a merge answers only for what neither parent did", () => {
    const theirs = { ...files, "wiki/uploads.yaml": null };
    const comparison = { otherBase: treeOf(theirs) };
    expect(planOf(wiki(), theirs, { comparison })).toMatchObject({ findings: [], plan: [] });
    const own = planOf(wiki(), { ...theirs, "wiki/editor.yaml": deployment("wiki/writer") }, { comparison });
    expect(entriesOf(own)).toEqual(["delete certain Deployment/wiki/editor"]);
  });

  test("a directory narrows the tree's findings, but never hides a deletion", () => {
    const result = planOf(wiki(), { ...files, "wiki/uploads.yaml": null }, { within: "wiki" });
    expect(findingsOf(result)).toEqual([`error change-deletes-data ${OWNERS}:8`]);
  });
});

test("builds that fail in different ways are in different groups", () => {
  const broken = Object.entries({ a: "lost.yaml", b: "lost.yaml", c: "." }).flatMap(([name, entry]) => [
    [`clusters/prod/${name}.yaml`, fluxKustomization(name, `./${name}`)],
    [`${name}/kustomization.yaml`, kustomization([entry])],
  ]);
  const [a, b, c] = lintFiles({ ...bootstrap(), ...Object.fromEntries(broken) }).findings;
  expect([a.groupKey === b.groupKey, a.groupKey === c.groupKey]).toEqual([true, false]);
});
