import { expect, it } from "vitest";
import { freshAgeKey } from "../support/keys.js";
import { findingsOf, lintFiles, planOf } from "../support/repository.js";
import { secretWith } from "../support/sops.js";

it("gives one finding for a file of keys, and quotes none", () => {
  const keys = [freshAgeKey(), freshAgeKey()];
  const result = lintFiles({ "keys.txt": `# ours\n${keys.join("\n")}` });
  expect(findingsOf(result)).toEqual(["error private-key-committed keys.txt:2"]);
  for (const key of keys) expect(JSON.stringify(result)).not.toContain(key.slice(-20));
});

it("does not quote a key from a field where no secret is expected", () => {
  const encoded = btoa(freshAgeKey());
  const result = lintFiles({ "a.yaml": `apiVersion: v1\nkind: ConfigMap\nbinaryData:\n  a: ${encoded}` });
  expect(findingsOf(result)).toEqual(["error private-key-committed a.yaml:4"]);
  expect(JSON.stringify(result)).not.toContain(encoded.slice(-30));
});

it("is the only error for a key in a Secret that should have been encrypted", () => {
  const files = { "age.sops.yaml": secretWith(`stringData:\n  age.agekey: ${freshAgeKey()}`) };
  expect(findingsOf(lintFiles(files))).toEqual(["error private-key-committed age.sops.yaml:5"]);
});

it("takes a second key in a known file as new", () => {
  const base = { "keys.txt": freshAgeKey() };
  expect(planOf(base, { "keys.txt": `# ours\n${base["keys.txt"]}` }).findings).toEqual([]);
  expect(planOf(base, { "keys.txt": `${base["keys.txt"]}\n${freshAgeKey()}` }).findings).toHaveLength(1);
});
