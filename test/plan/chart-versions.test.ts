import { expect, test } from "vitest";
import { chartFiles, cluster, localRelease } from "../helm/support.js";
import { application } from "../support/manifests.js";
import { entriesOf, findingsOf, planOf, treeOf } from "../support/repository.js";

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
