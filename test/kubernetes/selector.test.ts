import fc from "fast-check";
import { expect, test } from "vitest";
import { labelSelector, matchesSelector, parseSelector } from "../../src/kubernetes/selector.js";

const labels = { tier: "web", env: "prod", replicas: "3" };

test.each([
  ["", true],
  ["tier=web, env==prod", true],
  ["tier!=web", false],
  ["absent!=x", true],
  ["env in (dev, prod),tier", true],
  ["env notin (dev,prod)", false],
  ["absent notin (x)", true],
  ["!absent", true],
  ["!tier", false],
  ["replicas>2", true],
  ["constructor", false],
])("%j matches: %s", (text, matches) => {
  expect(matchesSelector(parseSelector(text), labels)).toBe(matches);
});

test.each(["a=b=c", "!a=b", "a in (b", "a,,b", "a b"])("%j does not parse", (text) => {
  expect(parseSelector(text)).toBeUndefined();
});

test("reads a LabelSelector, and refuses an operator that Kubernetes lacks", () => {
  const selector = {
    matchLabels: { tier: "web" },
    matchExpressions: [{ key: "env", operator: "NotIn", values: ["dev"] }],
  };
  expect(matchesSelector(labelSelector(selector), labels)).toBe(true);
  expect(labelSelector({ matchExpressions: [{ key: "env", operator: "Equals" }] })).toBeUndefined();
});

test("any text is a selector or none", () => {
  const text = fc
    .array(fc.constantFrom("a", " in ", " notin ", "(", ")", ",", "=", "!", ">", " ", "/"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, (source) => typeof matchesSelector(parseSelector(source) ?? [], labels) === "boolean"),
    { seed: 1, numRuns: 500 },
  );
});
