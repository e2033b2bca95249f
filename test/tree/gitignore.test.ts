import { expect, test } from "vitest";
import { ignoreRules } from "../../src/engines/flux/source/ignore.js";
import { pathMatcher } from "../../src/lint/ignored-paths.js";
import { parseGitignore } from "../../src/tree/gitignore.js";

test.each([
  ["*.md", "docs/a.md", false, true],
  ["/a.md", "docs/a.md", false, false],
  ["docs/*.md", "docs/old/a.md", false, false],
  ["docs/**/a.md", "docs/a.md", false, true],
  ["docs/**", "docs", true, false],
  ["out/", "apps/out", true, true],
  ["out/", "apps/out", false, false],
  ["a.md  \r", "a.md", false, true],
  ["\\#a\\ ", "#a ", false, true],
  ["[!a].md", "b.md", false, true],
  ["{a,b}", "a", false, false],
])("the gitignore line %j, on %s", (line, path, isDirectory, expected) => {
  expect(parseGitignore(`# A comment\n\n${line}`).map(({ matches }) => matches(path, isDirectory))).toEqual([expected]);
});

test("globs that would stall a backtracking engine just fail to match", () => {
  const rules = ignoreRules([{ directory: ".", text: `${"a/**/".repeat(20)}b` }]);
  expect(rules.excludes(`${"a/".repeat(60)}c`, false)).toBe(false);
  expect(pathMatcher([`${"*a".repeat(30)}b`])("a".repeat(80))).toBe(false);
});

test("an ignore glob with a group matches, or is refused if it stalls", () => {
  expect(["apps/shop/a.yaml", "apps/wiki/a.yaml"].map(pathMatcher(["apps/!(wiki)"]))).toEqual([true, false]);
  expect(() => pathMatcher([`${"*a".repeat(30)}@(b|c)`])("a".repeat(80))).toThrow("takes too long to match");
});
