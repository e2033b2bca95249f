import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { formatReport } from "../../src/report/index.js";
import { entry, finding, result } from "./results.js";

const text = (fields, options = {}) => formatReport(result(fields), "text", options);
const web = (index, fields = {}) =>
  finding({
    file: `web${index}.yaml`,
    message: `Kustomization/ns/web${index} renders nothing.`,
    name: `Kustomization/ns/web${index}`,
    ...fields,
  });

test("marks the cause, labels related places, and gives the remedy and the lines that acknowledge", () => {
  const related = [
    { file: "clusters/web.yaml", line: 10, column: 10, excerpt: { text: "  prune: true", length: 4 }, label: "prunes" },
    {
      file: "web/db.yaml",
      line: 2,
      column: 7,
      excerpt: { text: "kind: Pod", length: 3 },
      label: "goes",
      revision: "base",
    },
  ];
  const fields = { related, remedy: "1. Guard it.\n2. Remove it.", allowDelete: ["Pod/web/db"] };
  expect(text({ findings: [finding(fields)] })).toMatchInlineSnapshot(`
    "error[empty-path]: Kustomization/flux-system/web renders nothing.
       ┌─ clusters/web.yaml:8:9
     8 │   path: ./web
       │         ^^^^^ holds no manifest
    10 │   prune: true
       │          ---- prunes
       ├─ web/db.yaml:2:7 (at the base)
     2 │ kind: Pod
       │       --- goes
       = remedy:
           1. Guard it.
           2. Remove it.
       = allow: If this is intended, say so in a commit message:
           Allow-Delete: Pod/web/db

    \`gitops-lint explain empty-path\` says why, and how to get out safely.
    1 error. Saw 3 owners in full (1 cluster, 12 files).
    "
  `);
});

test("a clean run is one line that says how much was seen", () => {
  expect(text({})).toBe("No findings. Saw 3 owners in full (1 cluster, 12 files).\n");
});

test("hints at roots when there is no owner", () => {
  const report = text({ coverage: { files: 2, clusters: 0, owners: 0, complete: 0, unknowns: [] } });
  expect(report).toContain("`roots`");
  expect(report).toMatch(/Found no owner in 2 files\.\n$/);
});

test("folds unknowns by reason, with what would resolve them", () => {
  const unknown = (owner, reason, reference) => ({
    owner,
    cluster: "prod",
    reason,
    reference,
    file: "a.yaml",
    line: 4,
  });
  const unknowns = [
    unknown("A", "plugin", "tanka"),
    unknown("B", "external-source", "x"),
    unknown("C", "external-source", "x"),
  ];
  expect(text({ coverage: { files: 12, clusters: 1, owners: 4, complete: 1, unknowns } })).toMatchInlineSnapshot(`
    "Not seen, so not checked:
      1 external source in 2 owners:
        a.yaml:4  x
      1 plugin in 1 owner:
        a.yaml:4  tanka

    No findings. Saw 1 of 4 owners in full (1 cluster, 12 files).
    "
  `);
});

test("many findings of one group read as one", () => {
  const findings = Array.from({ length: 40 }, (_, index) => web(index, { severity: "warning" }));
  const report = text({ findings });
  expect(report.match(/remedy:/g)).toHaveLength(1);
  expect(report).toContain("web1.yaml:8:9  Kustomization/ns/web1\n");
  expect(report).toContain("and 31 more; --rule empty-path shows each in full");
  expect(text({ findings, rules: result().rules.slice(0, 1) }).match(/remedy:/g)).toHaveLength(40);
});

test("findings of different groups stay apart, however alike they read", () => {
  const findings = Array.from({ length: 6 }, (_, index) => web(index, { groupKey: index % 2 ? "odd" : "even" }));
  expect(text({ findings }).match(/remedy:/g)).toHaveLength(2);
});

test("folding hides no error and no line that acknowledges", () => {
  expect(text({ findings: Array.from({ length: 40 }, (_, index) => web(index)) })).toContain("web39.yaml:8:9");
  const findings = Array.from({ length: 9 }, (_, index) => web(index, { allowDelete: [`Pod/a/p${index}`] }));
  expect(text({ findings }).match(/Allow-Delete: /g)).toHaveLength(9);
});

test.each([
  ["a tab", "\tpath: ./web", 8, "          ^^^^^"],
  ["wide characters", "名前: ./web", 5, "        ^^^^^"],
  ["an escaped control", "\u001b: ./web", 4, "          ^^^^^"],
])("keeps the mark under its text after %s", (_, line, column, mark) => {
  const lines = text({ findings: [finding({ excerpt: { text: line, length: 5 }, column, label: undefined })] }).split(
    "\n",
  );
  expect(lines[3]).toBe(`  │${mark.slice(1)}`);
});

test("shows a window on a very long line", () => {
  const excerpt = { text: `${"a".repeat(5000)}HERE${"b".repeat(5000)}`, length: 4 };
  const [, , source, mark] = text({ findings: [finding({ excerpt, column: 5001 })] }).split("\n");
  expect(source.length).toBeLessThan(120);
  expect(mark.indexOf("^^^^")).toBe(source.indexOf("HERE"));
});

test("wraps sentences to the terminal, and colours only when asked", () => {
  const findings = [finding({ message: "word ".repeat(60).trim(), remedy: "step ".repeat(60).trim() })];
  const plain = text({ findings }, { width: 80 });
  expect(Math.max(...plain.split("\n").map((line) => line.length))).toBeLessThanOrEqual(80);
  expect(plain).not.toContain("\u001b");
  const coloured = text({ findings }, { width: 80, color: true });
  expect(coloured).toContain("\u001b[31m");
  expect(stripVTControlCharacters(coloured)).toBe(plain);
});

test("a change says what it plans and what is not shown", () => {
  const report = text({ plan: [entry("Pod/a/b")], hidden: { existing: 4, suppressed: 1, suppressionsAdded: 1 } });
  expect(report).toMatchInlineSnapshot(`
    "Plan: 1 to delete. \`gitops-lint plan\` shows what and why.
    No new findings. Not shown: 4 that the base already had (--all), 1 suppressed. This change adds 1 suppression. Saw 3 owners in full (1 cluster, 12 files).
    "
  `);
});
