import { expect, test } from "vitest";
import { highestVersion, parseConstraint, satisfiesConstraint } from "../../src/util/index.js";

test.each([
  [">=1.19-0", "v1.33.0-gke.1", true],
  [">=1.19", "v1.33.0-gke.1", false],
  [">= 1.2, < 2", "1.9", true],
  ["=>1.2 !=1.4.x", "1.4.7", false],
  ["1.2", "1.2.9", true],
  ["1.2 - 1.4", "1.4.9", true],
  [">1.2", "1.2.9", false],
  ["^0.2.3", "0.3.0", false],
  ["^1.2", "1.9.0", true],
  ["~1", "1.9.0", true],
  ["~1.2.3", "1.3.0", false],
  ["1.x || 3.x", "3.1.0", true],
  ["*", "0.0.1", true],
])("%s on %s is %s", (constraint, version, expected) => {
  expect(satisfiesConstraint(version, constraint)).toBe(expected);
});

test.each(["", "latest", ">=1,", "1.2.3.4", "1 ||"])("%j is no constraint", (text) => {
  expect(parseConstraint(text)).toBeUndefined();
});

test("the highest match wins, and what is no version is passed over", () => {
  expect(highestVersion(["1.9.0", "latest", "1.10.0", "1.11.0-rc.1", "2.0.0"], "1.x")).toBe("1.10.0");
  expect(highestVersion(["1.0.0-rc.9", "1.0.0-rc.10", "1.0.0-rc"], ">=1.0.0-0")).toBe("1.0.0-rc.10");
});
