import { expect, it } from "vitest";
import { lintFiles } from "../support/repository.js";
import { ENC, sopsBlock } from "../support/sops.js";

const ENCRYPTED = `password: ${ENC}\n${sopsBlock()}`;
const PLAIN = "password: tulip\n";
const rules = (file, text) =>
  lintFiles({ "mail/secrets.yaml": ENCRYPTED, "mail/vault": ENCRYPTED, [file]: text }).findings.map(({ rule }) => rule);

it.each([
  "mail/secrets.yaml.dec",
  "mail/secrets.dec.yaml",
  "mail/vault.dec",
  "mail/.decrypted~secrets.yaml",
  "mail/.decrypted~db.sops.yaml",
  "other/secrets.decrypted.yaml",
  "mail/secret1234567890.yaml",
  "helmfile-1a2b3c4d/mail.yaml",
])("flags %s, once", (file) => {
  expect(rules(file, PLAIN)).toEqual(["decrypted-file-committed"]);
});

it.each([
  "password: changeme-Zk39xQp71LmA",
  `apiVersion: v1\nkind: Secret\nmetadata: {name: a, annotations: {applied: '{"password": "tulip"}'}}`,
])("flags a copy that only looks harmless: %s", (text) => {
  expect(rules("mail/secrets.yaml.dec", text)).toEqual(["decrypted-file-committed"]);
});

it.each([
  ["mail/secrets.yaml.dec", ENCRYPTED],
  ["mail/secrets.yaml.dec", ""],
  ["mail/secrets.yaml.dec", "password: ref+vault://kv/db"],
  ["mail/secrets.yaml.decrypted", "# Nothing yet.\n{}\n"],
  ["mail/secrets.yaml.decrypted", "---\n# Nothing yet.\n"],
  ["mail/secrets.yaml.decrypted", "token: CHANGEME-from-the-console"],
  ["mail/secrets.yaml.dec", "apiVersion: v1\nkind: Secret\nmetadata: {name: mail}\nstringData: {token: REDACTED}"],
  ["firmware/Package.dec", "[Defines]"],
  ["mail/secret2.yaml", PLAIN],
  ["mail/secret20240131.yaml", PLAIN],
  ["other/secret1234567890.yaml", PLAIN],
  ["helmfile-1a2b3c4d/mail.yaml", "replicas: 2"],
  ["reports/budget.dec.json", '{"total": 12}'],
  ["docs/secrets.decrypted.md", PLAIN],
])("passes %s, case %#", (file, text) => {
  expect(rules(file, text)).toEqual([]);
});
