import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { countAdded, findSuppressions } from "../../src/lint/suppressions.js";
import { treeOf } from "../support/repository.js";

const NOTE = "# gitops-lint: ignore[a] why";
const END = Number.POSITIVE_INFINITY;
const found = (text, file = "a.yaml") => findSuppressions(treeOf({ [file]: text }));

describe("findSuppressions", () => {
  it.each([
    ["its own line", `a: 1\nb: 2 ${NOTE}\nc: 3`, [2, 2]],
    ["the first line alone", `a: 1 ${NOTE}\nb: 2`, [1, 1]],
    ["the line below", `a:\n  ${NOTE}\n  b: 2\n  c: 3`, [2, 3]],
    ["the next line past other comments", `a: 1\n${NOTE}\n# more\n\nb: 2\nc: 3`, [2, 5]],
    ["a list item", `a:\n  - b\n  ${NOTE}\n  - c\n  - d`, [3, 4]],
    ["a line in flow style", `a: [\n  b, ${NOTE}\n  c]`, [2, 2]],
    ["a block scalar from above", `a: 1\n${NOTE}\nb: |\n  x\n\n  y\nc: 3`, [2, 6]],
    ["a block scalar from its header", `a: 1\nb: | ${NOTE}\n  x\nc: 3`, [2, 3]],
    ["the line after a block scalar", `a: |\n  x\n${NOTE}\nb: 2\nc: 3`, [3, 4]],
    ["the only document", `# title\n${NOTE}\na: 1\nb: 2`, [1, END]],
    ["the first document from above its marker", `${NOTE}\n---\na: 1\n---\nb: 2`, [1, 3]],
    ["a later document", `a: 1\n---\n${NOTE}\nb: 2\nc: 3\n---\nd: 4`, [3, 5]],
    ["a document from its marker", `a: 1\n--- ${NOTE}\nb: 2`, [2, END]],
    ["a file of comments", `# title\n${NOTE}`, [1, 2]],
    ["a line of a template", `{{ if .a }}\nb:\n  c: {{ .d | quote }} ${NOTE}\n{{ end }}`, [3, 3]],
    ["a line with another tool's comment", `a: 1\nb: 2 # renovate: x ${NOTE}`, [2, 2]],
  ])("covers %s", (_, text, covers) => {
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`]) {
      expect(found(saved)).toMatchObject([{ rules: ["a"], reason: "why", covers }]);
    }
  });

  it.each([
    ["a quoted string", `a: "x ${NOTE}"`],
    ["a string of several lines", `a: 'x\n  ${NOTE}\n  y'`],
    ["a block scalar", `a: |\n  ${NOTE}\n  x`],
    ["a line that was commented out", `a: 1\n# b: 2 ${NOTE}\nc: 3`],
  ])("finds none in %s", (_, text) => {
    expect(found(text)).toEqual([]);
  });

  it("reads several rules, a loose spelling, and a comment that names none", () => {
    expect(found("a: 1 #gitops-lint:ignore [a, b,a] -- why not\nb: 2 # gitops-lint: ignore")).toMatchObject([
      { line: 1, column: 6, rules: ["a", "b"], reason: "why not" },
      { line: 2, rules: [""], reason: "" },
    ]);
  });

  it("reads dotenv and INI files, but not prose", () => {
    expect(found(`A=1\n${NOTE}\nB=2\nC=3`, "a.env")).toMatchObject([{ covers: [2, 3] }]);
    expect(found(`${NOTE.replace("#", ";")}\n[a]\nb = 2`, "a.ini")).toMatchObject([{ covers: [1, END] }]);
    expect(found(NOTE, "README.md")).toEqual([]);
  });

  it("finds exactly the real comment among lookalikes in any style", () => {
    const text = fc.array(fc.constantFrom(NOTE, "\n", " ", "'", '"', "x", "---", ": ")).map((parts) => parts.join(""));
    const style = fc.constantFrom("PLAIN", "QUOTE_DOUBLE", "QUOTE_SINGLE", "BLOCK_LITERAL", "BLOCK_FOLDED");
    fc.assert(
      fc.property(fc.array(text), style, (values, defaultStringType) => {
        const above = stringify({ values }, { defaultStringType, defaultKeyType: "PLAIN" });
        expect(found(`${above}last: 1 ${NOTE}`).map(({ line }) => line)).toEqual([above.split("\n").length]);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("points at the comment in any text", () => {
    const piece = fc.constantFrom(
      NOTE,
      "\n",
      "\r\n",
      " ",
      "\t",
      "'",
      '"',
      "a",
      ": ",
      "- ",
      "|",
      "{",
      "]",
      "---",
      "%",
      "&",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 25, size: "max" }), (pieces) => {
        const text = pieces.join("");
        for (const { line, column, covers } of found(text)) {
          expect(text.split("\n")[line - 1].slice(column - 1)).toMatch(/^# gitops-lint/);
          expect(covers[0] <= line && line <= covers[1]).toBe(true);
        }
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe("countAdded", () => {
  const base = { "a.yaml": `a: 1 ${NOTE}` };
  it.each([
    ["a shifted comment", { "a.yaml": `b: 2\na: 1 ${NOTE}` }, 0],
    ["a new reason", { "a.yaml": `a: 1 ${NOTE} not` }, 0],
    ["a renamed file", { "b.yaml": base["a.yaml"] }, 0],
    ["a second comment", { "a.yaml": `a: 1 ${NOTE}\nb: 2 ${NOTE}` }, 1],
    ["more rules in a comment", { "a.yaml": "a: 1 # gitops-lint: ignore[a, b, c] why" }, 1],
    ["one comment traded for another", { "b.yaml": "a: 1 # gitops-lint: ignore[b] why" }, 1],
  ])("weighs %s", (_, head, added) => {
    expect(countAdded(treeOf(base), treeOf(head))).toBe(added);
  });
});
