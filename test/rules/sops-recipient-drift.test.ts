import { expect, it } from "vitest";
import { lintFiles } from "../support/repository.js";
import { ENC, sopsBlock } from "../support/sops.js";

const FILE = `a: ${ENC}\n${sopsBlock("age: [{recipient: age1a}, {recipient: age1b}]")}`;
const messages = (rule, files = {}) =>
  lintFiles({ ".sops.yaml": `creation_rules: [${rule}]`, "apps/a.yaml": FILE, ...files }).findings.map(
    ({ message }) => message,
  );

it.each([
  ["{age: age1a}", "age1b, which the rule does not name, can decrypt it"],
  ["{age: 'age1a,age1b,age1c'}", "age1c cannot decrypt it"],
  ["{key_groups: [{age: [age1a]}, {age: [age1b]}]}", "grouped differently"],
])("under %s says that %s", (rule, words) => {
  expect(messages(rule)).toEqual([expect.stringContaining(words)]);
});

it.each([
  "{age: [age1b, age1a]}",
  "{key_groups: [{age: [age1b, age1a]}]}",
  "{path_regex: ^other, age: age1c}",
  "{encrypted_regex: a}",
])("is silent under %s", (rule) => {
  expect(messages(rule)).toEqual([]);
});

it("is silent if the file agrees with either of two nested configs", () => {
  const nested = (age) => ({ "apps/.sops.yaml": `creation_rules: [{age: '${age}'}]` });
  expect(messages("{age: 'age1a,age1b'}", nested("age1c"))).toEqual([]);
  expect(messages("{age: age1c}", nested("age1a,age1b"))).toEqual([]);
  expect(messages("{age: age1c}", nested("age1d"))).toEqual([expect.stringContaining("apps/.sops.yaml")]);
});
