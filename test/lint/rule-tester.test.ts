import { expect, test } from "vitest";
import dataRule from "../../rules/change-deletes-data/rule.js";
import { runRuleTest } from "../../src/lint/rule-tester.js";
import { PRODUCT } from "../support/repository.js";

const change = { base: "fixtures/change-deletes-data/base", files: "fixtures/change-deletes-data/failing" };
const run = (findings) => () => runRuleTest(PRODUCT.engines, dataRule, { ...change, findings });

test("passes when the given fields match", () => {
  expect(run([{ file: "wiki/kustomization.yaml", line: 1, message: "uploads" }])()).toHaveLength(1);
});

test.each([[[]], [[{ line: 2 }]], [[{ message: "downloads" }]], [[{}, {}]]])("fails against %j", (findings) => {
  expect(run(findings)).toThrow("Expected values to be strictly deep-equal");
});
