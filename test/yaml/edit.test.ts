import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { applyEdit, EditRefused } from "../../src/yaml/edit.js";

const at = (path, document = 0) => ({ file: "a.yaml", document, path });
const set = (text, path, value, document = 0) => applyEdit(text, { op: "set", at: at(path, document), value });
const append = (text, path, value) => applyEdit(text, { op: "append", at: at(path), value });
const remove = (text, path) => applyEdit(text, { op: "remove", at: at(path) });
const GUARD = ["metadata", "annotations", "example.com/prune"];

describe("set", () => {
  test.each([
    [
      "after the last key, before what follows",
      "metadata:\n  name: shop # ours\n\n# next\nspec: {}\n",
      "metadata:\n  name: shop # ours\n  annotations:\n    example.com/prune: disabled\n\n# next\nspec: {}\n",
    ],
    [
      "with the file's indentation",
      "metadata:\n    name: 'shop'\n",
      "metadata:\n    name: 'shop'\n    annotations:\n        example.com/prune: disabled\n",
    ],
    [
      "below a comment that belongs to the last key",
      "metadata:\n  labels:\n    a: b\n    # c: d\n",
      "metadata:\n  labels:\n    a: b\n    # c: d\n  annotations:\n    example.com/prune: disabled\n",
    ],
    [
      "after a block scalar",
      "metadata:\n  annotations:\n    note: |\n      one\n\nspec: {}\n",
      "metadata:\n  annotations:\n    note: |\n      one\n    example.com/prune: disabled\n\nspec: {}\n",
    ],
    [
      "under a key with no value",
      "metadata:\n  annotations: # none yet\n  name: shop\n",
      "metadata:\n  annotations: # none yet\n    example.com/prune: disabled\n  name: shop\n",
    ],
    [
      "in place of null",
      "metadata:\n  annotations: ~\n",
      "metadata:\n  annotations:\n    example.com/prune: disabled\n",
    ],
    [
      "in flow style",
      "metadata: { name: shop }\n",
      "metadata: { name: shop, annotations: {example.com/prune: disabled} }\n",
    ],
    ["in empty braces", "metadata:\n  annotations: {}\n", "metadata:\n  annotations: {example.com/prune: disabled}\n"],
    [
      "in flow style over several lines",
      "metadata: {\n  name: shop, # ours\n}\n",
      "metadata: {\n  name: shop, # ours\n  annotations: {example.com/prune: disabled},\n}\n",
    ],
    [
      "as JSON in JSON",
      '{\n\t"metadata": {\n\t\t"name": "shop"\n\t}\n}\n',
      '{\n\t"metadata": {\n\t\t"name": "shop",\n\t\t"annotations": {"example.com/prune": "disabled"}\n\t}\n}\n',
    ],
    [
      "with a byte-order mark, CRLF and no last line end",
      "\uFEFFmetadata:\r\n  name: shop",
      "\uFEFFmetadata:\r\n  name: shop\r\n  annotations:\r\n    example.com/prune: disabled",
    ],
    [
      "in the old value's quotes",
      "metadata:\n  annotations:\n    example.com/prune:   'false' # why\n",
      "metadata:\n  annotations:\n    example.com/prune:   'disabled' # why\n",
    ],
  ])("writes %s", (_, before, after) => {
    expect(set(before, GUARD, "disabled")).toBe(after);
    expect(set(after, GUARD, "disabled")).toBe(after);
  });

  test("counts empty documents", () => {
    expect(set("# top\n---\n---\na: 1\n---\na: 1\n", ["a"], 2, 1)).toBe("# top\n---\n---\na: 2\n---\na: 1\n");
  });

  test("quotes what Kubernetes would read as a boolean", () => {
    expect(set("a: 1\n", ["b"], "yes")).toBe('a: 1\nb: "yes"\n');
  });

  test("leaves a list of options unquoted in block style", () => {
    expect(set("a: Replace=true\n", ["a"], "Replace=true,Prune=false")).toBe("a: Replace=true,Prune=false\n");
  });
});

describe("append", () => {
  const patch = { patch: "kind: A\nspec: {}\n" };
  test.each([
    [
      "a list as the file writes lists",
      "resources:\n- a\n",
      "resources:\n- a\npatches:\n- patch: |\n    kind: A\n    spec: {}\n",
    ],
    [
      "to a list",
      "patches:\n  - path: a\nb: 1\n",
      "patches:\n  - path: a\n  - patch: |\n      kind: A\n      spec: {}\nb: 1\n",
    ],
    [
      "in place of empty brackets",
      "patches: [] # few\n",
      "patches: # few\n  - patch: |\n      kind: A\n      spec: {}\n",
    ],
    ["to a flow list", "patches: [{path: a}]\n", 'patches: [{path: a}, {patch: "kind: A\\nspec: {}\\n"}]\n'],
  ])("writes %s", (_, before, after) => {
    expect(append(before, ["patches"], patch)).toBe(after);
  });

  test("ends a block scalar that would end the file", () => {
    expect(append("a: 1", ["patches"], patch)).toBe("a: 1\npatches:\n  - patch: |\n      kind: A\n      spec: {}\n");
  });
});

describe("remove", () => {
  test.each([
    [
      "whole lines",
      "s:\n  # about\n  d:\n    r: true\n    # x: y\n  # path\n  p: a\n",
      "s:\n  # about\n  # path\n  p: a\n",
    ],
    ["the end of a file", "s:\r\n  p: a\r\n  d: {r: true}", "s:\r\n  p: a"],
    ["the only key", "s:\n  d: 1\nt: 2\n", "s:\n  {}\nt: 2\n"],
    ["the first in flow style", "s: {d: {r: true}, p: a}\n", "s: {p: a}\n"],
    ["the last in flow style", "s: { p: a, d: {r: true} }\n", "s: { p: a }\n"],
    ["the last in JSON", '{"s": {\n  "p": 1,\n  "d": {\n    "r": true\n  }\n}}\n', '{"s": {\n  "p": 1\n}}\n'],
    ["nothing if it is gone", "s:\n  p: a\n", "s:\n  p: a\n"],
  ])("takes %s", (_, before, after) => {
    expect(remove(before, ["s", "d"])).toBe(after);
  });

  test("keeps the dash of a list item", () => {
    expect(remove("s:\n- d:\n    r: true\n  p: a\n", ["s", 0, "d"])).toBe("s:\n- p: a\n");
  });

  test("reaches into an inline patch", () => {
    const before = "patch: |- # inline\r\n  s:\r\n    d: 1\r\n    p: a # stays\r\nz: 1\r\n";
    expect(remove(before, ["patch", "s", "d"])).toBe(before.replace("    d: 1\r\n", ""));
  });
});

test.each([
  ["an alias", "x: &a {b: c}\nmetadata:\n  annotations: *a\n"],
  ["an anchor that is used elsewhere", "metadata:\n  annotations: &a\n    b: c\nx: *a\n"],
  ["a merge key", "x: &a\n  annotations: {b: c}\nmetadata:\n  <<: *a\n"],
  ["a repeated key", "metadata: {}\nmetadata: {}\n"],
  ["broken YAML", "metadata: [\n"],
])("refuses to edit through %s", (_, text) => {
  expect(() => set(text, GUARD, "disabled")).toThrow(EditRefused);
});

test("makes any edit to any plain document, in every style", () => {
  const key = fc.constantFrom("a", "b", "c", "d e", "x/y.z");
  const leaf = fc.oneof(fc.constantFrom(null, true, "", "on", "a: b", "x, y", "# no", "one\ntwo\n", "it's"), fc.nat(9));
  const value = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, leaf, fc.array(tie("value"), { maxLength: 3 }), tie("mapping")),
    mapping: fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  }));
  const style = fc.record({
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom("any", "flow"),
    lineWidth: fc.constantFrom(0, 20),
  });
  const pathsIn = (node, path = []) =>
    Object.entries(typeof node === "object" ? (node ?? {}) : {}).flatMap(([name, child]) => {
      const inner = [...path, Array.isArray(node) ? Number(name) : name];
      return [inner, ...pathsIn(child, inner)];
    });
  const property = fc.property(
    value.mapping,
    value.value,
    style,
    fc.nat(),
    fc.boolean(),
    (top, next, options, pick, crlf) => {
      const data = { top, last: 1 };
      const text = stringify(data, options).replaceAll("\n", crlf ? "\r\n" : "\n");
      const paths = pathsIn(data);
      const path = paths[pick % paths.length];
      const read = (edited, keys) => keys.reduce((node, name) => node[name], parse(edited));
      expect(read(set(text, path, next), path)).toEqual(next);
      expect(pathsIn(parse(remove(text, path))).length).toBeLessThan(paths.length);
      expect(read(append(text, ["top", "new"], next), ["top", "new"])).toEqual([next]);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 300 });
});
