import { expect, test } from "vitest";
import { memoryTree } from "../../src/tree/memory.js";
import { locate } from "../../src/yaml/locate.js";

/** `line:column marked text` */
function at(text, place) {
  const { line, column, length } = locate(memoryTree({ "a.yaml": text }), { file: "a.yaml", ...place });
  return `${line}:${column} ${text.split("\n")[line - 1].slice(column - 1, column - 1 + length)}`;
}

test("marks a key with its value, and a list item", () => {
  const text = "spec:\n  path: ./apps # here\n  items:\n    - one\n    - two\n";
  expect(at(text, { document: 0, path: ["spec", "path"] })).toBe("2:3 path: ./apps");
  expect(at(text, { document: 0, path: ["spec", "items", 1] })).toBe("5:7 two");
});

test("marks a whole document at its kind", () => {
  expect(at("apiVersion: v1\nkind: Namespace\n", { document: 0 })).toBe("2:1 kind: Namespace");
});

test("counts documents as the parser does: comments on top are none, empty ones are", () => {
  const text = "# head\n---\na: 1\n---\n---\nb: 2\n";
  expect(at(text, { document: 0, path: ["a"] })).toBe("3:1 a: 1");
  expect(at(text, { document: 2, path: ["b"] })).toBe("6:1 b: 2");
});

test("stops at the deepest key that exists", () => {
  expect(at("spec:\n  prune: true\n", { document: 0, path: ["spec", "path"] })).toBe("1:1 spec:");
});

test("follows aliases and merge keys to where the value is written", () => {
  const text = "base: &base\n  path: ./apps\nmerged:\n  <<: *base\nsame: *base\n";
  expect(at(text, { document: 0, path: ["merged", "path"] })).toBe("2:3 path: ./apps");
  expect(at(text, { document: 0, path: ["same", "path"] })).toBe("2:3 path: ./apps");
});

test("takes the last of a repeated key", () => {
  expect(at("resources: [a]\nresources: [b]\n", { document: 0, path: ["resources"] })).toBe("2:1 resources: [b]");
});

test("goes on into an inline patch", () => {
  const text = "patches:\n  - patch: |-\n      ---\n      spec:\n        prune: true\n";
  expect(at(text, { document: 0, path: ["patches", 0, "patch", "spec", "prune"] })).toBe("5:9 prune: true");
});

test("narrows to a text, and leaves a carriage return unmarked", () => {
  expect(at("a: 1\r\nhost: www.DOMAIN\r\n", { document: 0, path: ["host"], text: "DOMAIN" })).toBe("2:11 DOMAIN");
  expect(at("a: 1\r\nhost: www\r\n", { line: 2 })).toBe("2:1 host: www");
});

test("falls back to the first line of a file that is not there", () => {
  expect(locate(memoryTree({}), { file: "gone.yaml", document: 3, path: ["a"] })).toEqual({
    line: 1,
    column: 1,
    length: 0,
  });
});

test.each([
  'note: "Ask the team\nfirst"',
  "note: 'Ask the team\r\nfirst'",
  "note: [a, # one\n# two\nb\n]",
  '"note": {a: 1,\nb: "x\ny"}',
])("finds a field after a value that goes on at the margin: %j", (value) => {
  const text = `metadata:\n  ${value}\nspec:\n  path: ./apps\n`;
  expect(at(text, { document: 0, path: ["spec", "path"] })).toBe(`${text.split("\n").length - 1}:3 path: ./apps`);
});

test("finds the same in a long document", () => {
  const text = `apiVersion: v1\nkind: A\nmetadata:\n  name: a\nspec:\n${"  - item\n".repeat(500)}status: {}\n`;
  expect(at(text, { document: 0 })).toBe("2:1 kind: A");
  expect(at(text, { document: 0, path: ["metadata", "name"] })).toBe("4:3 name: a");
  expect(at(text, { document: 0, path: ["spec", 499] })).toBe("505:5 item");
});
