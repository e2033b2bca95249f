import { expect, it } from "vitest";
import { lintFiles, planOf } from "../support/repository.js";
import { secretWith } from "../support/sops.js";

const files = (comment) => ({ "a.sops.yaml": secretWith(`stringData:\n  # gitops-lint: ${comment}\n  a: tulip`) });
const said = (comment, options = {}) =>
  lintFiles(files(comment), options).findings.map(({ rule, label }) => `${rule}: ${label}`);

it.each([
  ["ignore[plaintext-secret] demo", []],
  ["ignore[plaintext-secret]", ["unused-suppression: no reason"]],
  ["ignore[plaintext-secret, private-key-committed] demo", ["unused-suppression: hides nothing"]],
  ["ignore[plaintext-secrets] demo", ["plaintext-secret: readable", "unused-suppression: unknown rule"]],
  ["ignore demo", ["plaintext-secret: readable", "unused-suppression: no rule"]],
  ["ignore[plaintext-secret, private-key-committed, unused-suppression] demo", []],
])("judges %s", (comment, findings) => {
  expect(said(comment)).toEqual(findings);
});

it("suggests the id that was meant", () => {
  expect(lintFiles(files("ignore[plaintext-secrets] demo")).findings[1].remedy).toBe("Write plaintext-secret.");
});

it("is silent for a rule that did not run", () => {
  const comment = "ignore[plaintext-secret, private-key-committed] demo";
  expect(said(comment, { ruleSettings: { "private-key-committed": { severity: "off" } } })).toEqual([]);
  expect(said(comment, { only: ["unused-suppression"] })).toEqual([]);
});

it("counts what a change adds, and what that hides", () => {
  const { findings, hidden } = planOf({}, files("ignore[plaintext-secret] demo"));
  expect({ findings, hidden }).toEqual({ findings: [], hidden: { existing: 0, suppressed: 1, suppressionsAdded: 1 } });
});
