import { expect, test } from "vitest";
import { claim, configMap, fluxKustomization, namespace } from "../support/manifests.js";
import { entriesOf, findingsOf, planOf } from "../support/repository.js";
import { CLAIM, OWNERS, wiki } from "../support/wiki.js";

const REMOVAL = { "wiki/uploads.yaml": null };
const index = (storageClassName) => claim("search/index", { spec: { storageClassName } });
const owners = (wikiSpec, searchSpec = {}) => ({
  [OWNERS]: [fluxKustomization("wiki", "./wiki", wikiSpec), fluxKustomization("search", "./search", searchSpec)],
});
const WAITS = { dependsOn: [{ name: "search" }] };
const BASE = { ...wiki(), ...owners(WAITS), "search/index.yaml": index("slow") };

test("a refused update holds up its owner's prune, which stays an error", () => {
  const base = { ...wiki(), "wiki/index.yaml": index("slow") };
  const result = planOf(base, { ...REMOVAL, "wiki/index.yaml": index("fast") });
  expect(entriesOf(result)).toEqual([`delete possible ${CLAIM}`]);
  expect(findingsOf(result)).toContainEqual(expect.stringMatching(/^error change-deletes-data/));
  expect(result.findings[0].message).toContain("unless the refused update of PersistentVolumeClaim/search/index");
});

test.each([
  ["is ready", {}, "certain"],
  ["has an update refused", { "search/index.yaml": index("fast") }, "possible"],
  ["forces that update", { "search/index.yaml": index("fast"), ...owners(WAITS, { force: true }) }, "certain"],
  ["loses its path", { "search/index.yaml": null }, "possible"],
  ["is suspended", owners(WAITS, { suspend: true }), "possible"],
  ["is removed", { [OWNERS]: fluxKustomization("wiki", "./wiki", WAITS) }, "possible"],
])("a prune by an owner whose dependency %s", (_, edits, certainty) => {
  expect(entriesOf(planOf(BASE, { ...REMOVAL, ...edits }))).toContain(`delete ${certainty} ${CLAIM}`);
});

test("an owner may fail to apply into a Namespace that another deletes", () => {
  const base = { ...BASE, "search/namespace.yaml": namespace("docs"), "wiki/docs.yaml": configMap("docs/settings") };
  expect(entriesOf(planOf(base, { ...REMOVAL, "search/namespace.yaml": null }))).toContain(`delete possible ${CLAIM}`);
});
