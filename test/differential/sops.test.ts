import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { creationRulesFor, isCiphertext, isSopsText, readValues } from "../../src/secrets/index.js";
import { freshAgeKey } from "../support/keys.js";
import { findingsOf, lintFiles, treeOf } from "../support/repository.js";
import { runProgram, withDirectory } from "./programs.js";

function newKey(...flags: string[]) {
  const identity = runProgram("age-keygen", flags).stdout;
  return { identity, recipient: runProgram("age-keygen", ["-y"], { input: identity }).stdout.trim() };
}

const KEYS = [newKey(), newKey(), newKey(), newKey()];
const [A, B, C] = KEYS.map(({ recipient }) => recipient);

function sops(files, args: string[], directory = ".") {
  const env = { SOPS_AGE_KEY: KEYS.map(({ identity }) => identity).join("\n"), SOPS_DISABLE_VERSION_CHECK: "1" };
  return withDirectory(files, (root) => runProgram("sops", args, { cwd: join(root, directory), env }));
}

function encrypt(files, file: string) {
  const { status, stdout, stderr } = sops(files, ["encrypt", file]);
  expect(status, stderr).toBe(0);
  return stdout;
}

const config = (...rules) => ({ ".sops.yaml": stringify({ creation_rules: rules }) });

const FIELDS = { password: "tulip-garden", api_token: "rose-garden", note_unencrypted: "fern", port: 5432, empty: "" };
const assignments = Object.entries(FIELDS).map(([key, value]) => `${key}=${value}\n`);
const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" } };
const FILES = {
  "values.yaml": `# a comment\n${stringify({ db: FIELDS, hosts: ["a", { b: null }] })}`,
  "values.json": JSON.stringify({ db: FIELDS, hosts: ["a", { b: null }] }),
  "values.env": `# a comment\n${assignments.join("")}`,
  "values.ini": `; a comment\n[db]\n${assignments.join("")}`,
  "secret.yaml": `kind: Namespace\n---\n${stringify({ ...secret, stringData: FIELDS })}`,
};
const SCOPES = [
  {},
  { mac_only_encrypted: true },
  { encrypted_regex: "^(password|.*token)$" },
  { encrypted_regex: "(?i)^(DB|stringData|PASS|API)" },
  { unencrypted_regex: "^(apiVersion|kind|metadata|port)$" },
  { unencrypted_suffix: "rt" },
];

describe.each(Object.entries(FILES))("%s", (file, plain) => {
  it.each(SCOPES)("encrypted under %j raises nothing, until a value is made readable", (scope) => {
    const rule = config({ age: `${A}, ${B}`, ...scope });
    const encrypted = encrypt({ ...rule, [file]: plain }, file);
    expect(isSopsText(encrypted)).toBe(true);
    const documents = readValues(treeOf({ [file]: encrypted }), file);
    expect(documents.at(-1).fields.length).toBeGreaterThanOrEqual(Object.keys(FIELDS).length);
    for (const { fields, sops: metadata } of documents) {
      for (const { path, value } of fields.filter(({ value }) => value !== "" && value !== null)) {
        expect(metadata.scope.covers(path), path.join(".")).toBe(isCiphertext(value));
      }
    }
    expect(findingsOf(lintFiles({ ...rule, [file]: encrypted }))).toEqual([]);

    const edited = encrypted.replace(/(password"?\s*[:=]\s*"?)ENC\[[^\]]*\]/, "$1tulip-garden");
    const line = edited.split("\n").findIndex((text) => text.includes("tulip")) + 1;
    expect(findingsOf(lintFiles({ ...rule, [file]: edited }))).toEqual([`error plaintext-secret ${file}:${line}`]);
    expect(sops({ [file]: edited }, ["decrypt", "--ignore-mac", file]).status).not.toBe(0);
  });

  it.each(["^nothing$", "^(?!kind)"])("is an error if the scope %s lets sops encrypt nothing", (pattern) => {
    const encrypted = encrypt({ ...config({ age: A, encrypted_regex: pattern }), [file]: plain }, file);
    expect(encrypted).toContain("tulip-garden");
    expect(findingsOf(lintFiles({ [file]: encrypted }))).toEqual([expect.stringMatching(/^error plaintext-secret/)]);
  });

  it("has the key groups of its rule, and drifts until updatekeys is run", () => {
    const before = config({ key_groups: [{ age: [A], merge: [{ age: [B] }] }, { age: [C] }] });
    const files = { ...before, [file]: encrypt({ ...before, [file]: plain }, file) };
    expect(findingsOf(lintFiles(files))).toEqual([]);
    const after = { ...files, ...config({ key_groups: [{ age: [A] }, { age: [B, C] }] }) };
    expect(findingsOf(lintFiles(after))).toEqual([expect.stringMatching(/^warning sops-recipient-drift/)]);
    const updated = withDirectory(after, (cwd) => {
      const env = { SOPS_AGE_KEY: KEYS.map(({ identity }) => identity).join("\n") };
      runProgram("sops", ["updatekeys", "--yes", file], { cwd, env });
      return readFileSync(join(cwd, file), "utf8");
    });
    expect(findingsOf(lintFiles({ ...after, [file]: updated }))).toEqual([]);
  });
});

it("raises nothing on the binary form, or where comments set the scope", () => {
  const rules = config({ path_regex: "yaml$", age: A, encrypted_comment_regex: "hide" }, { age: A });
  for (const [file, plain] of [
    ["tls.key", "tulip-garden"],
    ["values.yaml", "user: shop\n# hide\npassword: tulip-garden\n"],
  ]) {
    expect(findingsOf(lintFiles({ ...rules, [file]: encrypt({ ...rules, [file]: plain }, file) }))).toEqual([]);
  }
});

it("chooses the creation rule that sops chooses", () => {
  const pattern = fc.constantFrom(
    ...[
      "",
      "^apps/",
      "^prod/",
      "prod",
      "\\.sops\\.ya?ml$",
      "(?i)DB",
      "[[:digit:]]",
      "\\.env\\z",
      "(?P<n>db)",
      "^db",
      "^/",
    ],
    ...["*.yaml", "^(?!apps)", "(a)\\1"],
  );
  const file = fc.constantFrom("db.yaml", "apps/prod/db.sops.yaml", "prod/web2.json", "apps/a.env");
  fc.assert(
    fc.property(fc.array(pattern, { minLength: 1, maxLength: 4 }), file, fc.boolean(), (patterns, path, nested) => {
      const directory = nested ? "k8s" : ".";
      const rules = patterns.map((path_regex, index) => ({ path_regex, age: KEYS[index].recipient }));
      const files = {
        [join(directory, ".sops.yaml")]: stringify({ creation_rules: rules }),
        [join(directory, path)]: path.endsWith(".env") ? "a=b\n" : '{"a": "b"}',
      };
      const { stdout } = sops(files, ["encrypt", path], directory);
      const ours = creationRulesFor(treeOf(files), join(directory, path)).flatMap(({ recipients }) =>
        recipients.flat(),
      );
      expect(ours).toEqual(KEYS.map(({ recipient }) => recipient).filter((recipient) => stdout.includes(recipient)));
    }),
    { seed: 1, numRuns: 100 },
  );
});

it("takes for a private key what age makes, and makes test keys that age takes", () => {
  for (const { identity, recipient } of [KEYS[0], newKey("-pq")]) {
    expect(findingsOf(lintFiles({ "keys.txt": identity }))).toEqual(["error private-key-committed keys.txt:3"]);
    expect(findingsOf(lintFiles({ "keys.txt": recipient }))).toEqual([]);
  }
  expect(runProgram("age-keygen", ["-y"], { input: freshAgeKey() }).stdout).toMatch(/^age1/);
});
