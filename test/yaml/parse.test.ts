import fc from "fast-check";
import { expect, test } from "vitest";
import { parseOnce, parseYaml, spellingOf } from "../../src/yaml/parse.js";
import { PLAIN } from "../../src/yaml/schema.js";
import { treeOf } from "../support/repository.js";

const parse = (text, tree = treeOf({})) => parseOnce(tree, text, "a.yaml");

test("a text read document by document gives what it gives whole", () => {
  const line = fc.constantFrom(
    ...["---", "---", "--- # next", "--- text", "----", "---\u00a0", "...", "%YAML 1.1", "\uFEFF---", "", "# note"],
    ...["a: 1", "a: 2", "b: |", "  text", "  ---", "c: &c [1]", "d: *c", 'e: "open', "# a\u2028--- f", "g: 1\r--- h"],
  );
  const text = fc.tuple(fc.array(line, { maxLength: 9 }), fc.constantFrom("\n", "\r\n"), fc.boolean());
  fc.assert(
    fc.property(text, ([lines, lineBreak, endsLine]) => {
      const whole = lines.join(lineBreak) + (endsLine ? lineBreak : "");
      expect(parse(whole)).toEqual(parseYaml(whole, "a.yaml"));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("two files share the documents that they have in common", () => {
  const tree = treeOf({});
  const [one, other] = ["b: 1", "b: 2"].map((last) => parse(`a: 1\n---\n${last}\n`, tree).documents);
  expect(one[0]).toBe(other[0]);
  expect([one[1], other[1]]).toEqual([{ b: 1 }, { b: 2 }]);
});

test.each([
  ["plain", "- 1.10\n---\n- 2.20\n"],
  ["with an alias", "- &a 1.10\n- *a\n---\n- 2.20\n"],
  ["with an end marker", "- 1.10\n...\n---\n- 2.20\n"],
])("each document of a text has its own spelling, read once: %s", (_, text) => {
  const spelt = spellingOf(text, 2);
  expect([spelt(0)[0], spelt(1)[0]]).toEqual([`${PLAIN}1.10`, `${PLAIN}2.20`]);
  expect(spelt(1)).toBe(spelt(1));
});

test.each(["a", "&", "&&a"])("an alias to itself is found under the name %s", (name) => {
  expect(parse(`a: &${name} [*${name}]\n`).error.message).toBe("an alias refers to itself");
});

test.each(["a: {{ x }}", "a: &a{{ x }}", "a: { {x: 1}: y }"])("a mapping is no key: %s", (text) => {
  expect(parse(text).error.message).toContain("a template tag");
});

test("a tag that Go does not know leaves the value as text", () => {
  expect(parse("[!!plain a, !custom 1]").documents).toEqual([["a", "1"]]);
});

test("reads a tagged merge key under an anchor, as yq writes it", () => {
  const { documents } = parse("a: &a\n  x: 1\nb: &b\n  !!merge <<: *a\n  z: 2\n");
  expect(documents).toEqual([{ a: { x: 1 }, b: { x: 1, z: 2 } }]);
});

test("a plain scalar between brackets goes on in a line of any indentation, as in Go", () => {
  const text = "a:\n  - b: [x\n  y\n  w, z\nq]\nc: 010\n";
  expect(parseYaml(text, "a.yaml").documents).toEqual([{ a: [{ b: ["x y w", "z q"] }], c: 8 }]);
  expect(JSON.stringify(spellingOf(text, 1)(0))).toContain("x y w");
  expect(parseYaml("a:\n  b: [x\n  c: d\n", "a.yaml").error).toMatchObject({ cause: "syntax", line: 3 });
});
