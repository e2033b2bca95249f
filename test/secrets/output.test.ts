import { expect, test } from "vitest";
import { maskOutput, recordSecrets, withMasking } from "../../src/secrets/output.js";
import { RunError } from "../../src/util/index.js";
import { treeOf } from "../support/repository.js";

const masked = (secret, text) =>
  withMasking(async () => {
    recordSecrets(treeOf({ "apps/shop-eu/a.yaml": "" }), [secret]);
    return maskOutput(text);
  });

test.each([
  ["as it is", "tulip_42", "a tulip_42 b"],
  ["in Markdown", "tulip_42", "a tulip\\_42 b"],
  ["in JSON", 'tulip"42', 'a tulip\\"42 b'],
  ["as an entity", "tulip<42", "a tulip&lt;42 b"],
  ["percent-encoded", "tulip,42", "a tulip%2C42 b"],
  ["wrapped", "tulip 42", "a tulip\n   42 b"],
])("a secret is masked %s", async (_, secret, text) => {
  expect(await masked(secret, text)).toBe("a *** b");
});

test.each([
  ["a format's own word", "warning", '"level": "warning"'],
  ["a line number", "1234", '"line": 1234'],
  ["part of a path", "shop-eu", "apps/shop-eu/a.yaml"],
  ["other punctuation", "tulip.42", "tulip-42"],
])("%s stays", async (_, secret, text) => {
  expect(await masked(secret, text)).toBe(text);
});

test("JSON stays well-formed", async () => {
  const text = JSON.stringify({ name: 'tulip42"', url: '"https://me:pw@example.com/?token=abc"' });
  expect(JSON.parse(await masked('tulip42"', text))).toEqual({
    name: '***"',
    url: '"https://***@example.com/?token=***"',
  });
});

test("an error leaves a run masked, and the next run knows nothing of its secrets", async () => {
  const error = await withMasking(async () => {
    recordSecrets(treeOf({}), ["tulip42", "tulip"]);
    throw new RunError("No owner tulip42 or tulip.");
  }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RunError);
  expect(error.message).toBe("No owner *** or ***.");
  expect(error.stack).not.toContain("tulip42");
  expect(await masked("other42", "tulip42")).toBe("tulip42");
});
