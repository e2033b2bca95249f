import { expect, test } from "vitest";
import { application, claim } from "../support/manifests.js";
import { planOf, treeOf } from "../support/repository.js";

const at = (targetRevision) => ({
  "app.yaml": application("db", "", { source: { repoURL: "https://charts.example.com", chart: "db", targetRevision } }),
});

test.each([
  ["base", "1.0.0"],
  ["head", "2.0.0"],
])("a chart that was fetched only for the %s is unchecked, and loses nothing", (_, fetched) => {
  const chart = { apiVersion: "v2", name: "db", version: fetched };
  const tree = treeOf({ "Chart.yaml": chart, "templates/db.yaml": claim("db") });
  const artifacts = { find: ({ version }) => (version === fetched ? { tree, version } : { hint: "Fetch it." }) };
  const { plan, unchecked, findings } = planOf(at("1.0.0"), at("2.0.0"), { settings: { artifacts } });
  expect([plan, unchecked.map(({ reason }) => reason)]).toEqual([[], ["helm-chart"]]);
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("The change to a chart of")]);
});
