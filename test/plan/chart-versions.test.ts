import { describe, expect, test } from "vitest";
import { chartFiles, cluster, localRelease } from "../helm/support.js";
import { application } from "../support/manifests.js";
import { entriesOf, findingsOf, planOf, treeOf } from "../support/repository.js";
import { tgz } from "../tree/tgz.js";

const claim = (name) => `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: ${name}\n`;
const library = (name) => ({ "lib/templates/_claim.tpl": `{{ define "claim" }}\n${claim(name)}{{ end }}\n` });
const WITH_LIBRARY = {
  ...chartFiles({ "claim.yaml": '{{ include "claim" . }}' }),
  "chart/Chart.yaml": {
    apiVersion: "v2",
    name: "web",
    version: "1.0.0",
    dependencies: [{ name: "lib", version: "1.x", repository: "file://../lib" }],
  },
  "lib/Chart.yaml": { apiVersion: "v2", name: "lib", version: "1.0.0", type: "library" },
  ...library("data"),
};
const [GONE, PENDING] = ["certain", "manual"].map((it) => [`delete ${it} PersistentVolumeClaim/shop/data`]);

test("a finding sits on the edited line of a library beside the chart", () => {
  const result = planOf({ ...WITH_LIBRARY, "app.yaml": application("web", "chart") }, library("other"));
  expect(findingsOf(result)).toEqual(["error change-deletes-data lib/templates/_claim.tpl:5"]);
});

test("an edit to a library, or to a values file beside the chart, waits for the next version", () => {
  expect(entriesOf(planOf({ ...WITH_LIBRARY, ...cluster(localRelease()) }, library("other")))).toEqual(PENDING);
  const base = {
    ...chartFiles({ "claim.yaml": claim("{{ .Values.name }}") }),
    ...cluster(localRelease({}, { valuesFiles: ["prod.yaml"] })),
    "prod.yaml": "name: data",
  };
  expect(entriesOf(planOf(base, { "prod.yaml": "name: other" }))).toEqual(PENDING);
});

test.each([{ reconcileStrategy: "Revision" }, { valuesFiles: ["chart/values.yaml"] }])(
  "%j ships the edits of its own change, and those that waited",
  (spec) => {
    const released = { ...chartFiles({ "claim.yaml": claim("data") }, "a: 1"), ...cluster(localRelease()) };
    const [edit, rebuilt] = [{ "chart/templates/claim.yaml": claim("other") }, cluster(localRelease({}, spec))];
    expect(entriesOf(planOf(released, { ...edit, ...rebuilt }))).toEqual(GONE);
    const comparison = { ancestors: () => [treeOf(released)] };
    expect(entriesOf(planOf({ ...released, ...edit }, rebuilt, { comparison }))).toEqual(GONE);
  },
);

describe("a Helmfile release", () => {
  const packed = (version, prefix = "") => ({
    [`${prefix}Chart.yaml`]: `apiVersion: v2\nname: db\nversion: ${version}\n`,
    [`${prefix}templates/claim.yaml`]: claim(version === "1.0.0" ? "data" : "other"),
  });
  const find = ({ version }) => ({ tree: treeOf(packed(/^\d/.test(version) ? version : "2.0.0")), revision: version });
  const settings = { artifacts: { find } };
  const url = "https://charts.example.com";
  const state = (release, fields = {}) => ({
    "helmfile.yaml": {
      ...fields,
      repositories: [{ name: "charts", url }],
      releases: [{ name: "db", namespace: "shop", ...release }],
    },
  });

  test.each([
    ["helmfile.lock", {}],
    ["locks/prod.yaml", { lockFilePath: "locks/prod.yaml" }],
  ])("takes its version from %s", (file, fields) => {
    const lock = (version) => ({ [file]: { dependencies: [{ name: "db", repository: url, version }] } });
    const base = { ...state({ chart: "charts/db", version: ">=1.0.0" }, fields), ...lock("1.0.0") };
    expect(findingsOf(planOf(base, lock("2.0.0"), { settings }))).toEqual([`error change-deletes-data ${file}:4`]);
    expect(entriesOf(planOf(base, lock("1.0.0"), { settings }))).toEqual([]);
  });

  test.each([
    [false, GONE],
    [true, []],
  ])("with skipDeps: %s and a stale archive under charts/ has the plan %j", (skipDeps, entries) => {
    const wrapper = (version) => ({
      "chart/Chart.yaml": {
        apiVersion: "v2",
        name: "web",
        version,
        dependencies: [{ name: "db", version, repository: url }],
      },
    });
    const base = {
      ...state({ chart: "./chart", skipDeps }),
      ...wrapper("1.0.0"),
      "chart/charts/db-1.0.0.tgz": tgz(packed("1.0.0", "db/")),
    };
    expect(entriesOf(planOf(base, wrapper("2.0.0"), { settings }))).toEqual(entries);
  });
});

test("an edit to an encrypted value is unchecked if a claim rests on one", () => {
  const release = (data) =>
    cluster(localRelease({ values: { keep: `ENC[AES256_GCM,data:${data},iv:aa,tag:bb,type:bool]` } }));
  const plan = (template) =>
    planOf({ ...chartFiles({ "claim.yaml": template }), ...release("aaaa") }, release("bbbbb"), {
      only: ["change-unchecked"],
    });
  expect(findingsOf(plan(`{{ if .Values.keep }}\n${claim("data")}{{ end }}`))).toEqual([
    expect.stringMatching(/^warning change-unchecked apps/),
  ]);
  expect(plan(claim("data")).unchecked).toEqual([]);
});
