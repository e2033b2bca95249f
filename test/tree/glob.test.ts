import fc from "fast-check";
import { expect, test } from "vitest";
import { globMatcher } from "../../src/tree/glob.js";

test.each([
  ["directory", "*.yaml", "a/b.yaml", true],
  ["directory", "**/x.yaml", "x.yaml", false],
  ["directory", "x.yaml", "a/x.yaml", false],
  ["directory", "{a,b/{c,d}}.yaml", "b/d.yaml", true],
  ["directory", "[!a].yaml", "b.yaml", true],
  ["directory", "{a,b.yaml", "a", false],
  ["directory", "a+(b).yaml", "a+(b).yaml", true],
  ["path", "apps/*", "apps/a/b", false],
  ["path", "apps/**", "apps/a/b", false],
  ["path", "apps/**/prod", "apps/a/prod", true],
  ["path", "apps/{a,b}", "apps/a", false],
  ["path", "apps/[^a]", "apps/b", true],
  ["pathspec", "apps/*.json", "apps/a/b.json", true],
  ["pathspec", "a/**/f", "a/f", false],
  ["doublestar", "a/**/f", "a/f", true],
  ["doublestar", "a/*.json", "a/b/c.json", false],
])("%s: %s on %s is %s", (dialect, pattern, path, expected) => {
  expect(globMatcher(pattern, dialect)(path)).toBe(expected);
});

test("any pattern gives an answer, and an escaped text matches itself", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab/*?[]{},!^-\\(.") });
  const dialect = fc.constantFrom("directory", "path", "pathspec", "doublestar");
  fc.assert(
    fc.property(text, text, dialect, (pattern, path, name) => {
      expect(globMatcher(pattern, name)(path)).toBeTypeOf("boolean");
      expect(globMatcher(path.replaceAll(/./g, "\\$&"), name)(path)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});
