import { expect, test } from "vitest";
import { pathMatcher } from "../../src/lint/ignored-paths.js";
import { parsePattern, tryPattern } from "../../src/lint/patterns.js";

const claim = { group: "", kind: "PersistentVolumeClaim", namespace: "wiki", name: "uploads" };

test.each([
  ["PersistentVolumeClaim/wiki/uploads", true],
  ["persistentvolumeclaim/uploads", true],
  ["*/wiki/*", true],
  ["*", true],
  ["Persistent*/*/up*s", true],
  ["*/uploads@clusters/*", true],
  ["*@clusters/prod", true],
  ["*/uploads@clusters/staging", false],
  ["PersistentVolumeClaim/wiki", false],
  ["PersistentVolumeClaim/wi*", false],
  ["*/other/uploads", false],
  ["*/upload.", false],
])("%s matches: %s", (pattern, matches) => {
  expect(parsePattern(pattern)(claim, "clusters/prod")).toBe(matches);
});

test("names an unknown by its reference, whatever that holds", () => {
  const name = "ssh://git@git.example.com/vendor/search//deploy?ref=v1";
  expect(parsePattern(`Unknown/${name}`)({ group: "", kind: "Unknown", namespace: "", name }, "prod")).toBe(true);
});

test.each(["", "uploads", "/uploads", "Namespace/", "delete the namespace"])("%j is no pattern", (text) => {
  expect(tryPattern(text)).toBeUndefined();
  expect(() => parsePattern(text)).toThrow("is not a pattern");
});

test("a plain directory stands for all below it", () => {
  const matches = pathMatcher(["./legacy/", "**/*.test.yaml"]);
  expect(["legacy/a/b.yaml", ".hidden/a.test.yaml", "legacy-2/a.yaml"].map((path) => matches(path))).toEqual([
    true,
    true,
    false,
  ]);
});
