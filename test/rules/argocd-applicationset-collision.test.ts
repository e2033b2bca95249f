import { expect, test } from "vitest";
import { applicationSet, list } from "../engines/argocd/support.js";
import { configMap } from "../support/manifests.js";
import { lintFiles } from "../support/repository.js";

const lint = (...sets) =>
  lintFiles({
    "sets.yaml": sets.map((set, index) => ({ ...set, metadata: { name: `set-${index}` } })),
    "web/a.yaml": configMap("a"),
  }).findings;
const one = (text) => [
  { rule: "argocd-applicationset-collision", severity: "error", message: expect.stringContaining(text) },
];
const [a, b] = [{ name: "a" }, { name: "b" }];

test("repeated names give one finding a set", () => {
  expect(lint(applicationSet([list(a, b), list(a, b)]))).toMatchObject(one("1 other name"));
});

test("a tag says what it costs, and which syntax it is in", () => {
  const findings = lint(applicationSet([list(a, b)], { name: "{{ .name }}" }));
  expect(findings).toMatchObject(one("deleted with their resources"));
  expect(findings[0].remedy).toContain("goTemplate: true");
});

test("a missing key of a Go template counts as a tag", () => {
  expect(lint(applicationSet([list(a)], { goTemplate: true, name: "{{ .app }}" }))).toMatchObject(one("<no value>"));
});

test("two sets give one finding a pair", () => {
  const app = { destination: { name: "{{name}}" } };
  expect(lint(applicationSet([list(a, b)], { app }), applicationSet([list(a, b)], { app }))).toMatchObject(
    one("both generate a and b"),
  );
});

test("rows that are not known are not flagged", () => {
  expect(lint(applicationSet([{ scmProvider: {} }, { clusters: {} }], { name: "{{repository}}" }))).toEqual([]);
});

test("a tag in Helm values may be filled in before the set is made", () => {
  const extraObjects = [applicationSet([list({ name: "{{ .metadata.labels.env }}" })])];
  expect(lintFiles({ "values.yaml": { extraObjects }, "web/a.yaml": configMap("a") }).findings).toEqual([]);
});
