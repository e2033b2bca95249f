import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { creationRulesFor, isCiphertext, isSopsText, readValues, sopsFiles } from "../../src/secrets/index.js";
import { memoryTree } from "../../src/tree/memory.js";
import { ENC, sopsBlock } from "../support/sops.js";

const read = (file, text) => readValues(memoryTree({ [file]: text }), file)[0];

const FORMATS = {
  "a.yaml": `token: ${ENC}\n${sopsBlock("age: [{recipient: age1b}, {recipient: age1a}]")}`,
  "a.json": JSON.stringify(
    { token: ENC, sops: { mac: ENC, age: [{ recipient: "age1a" }, { recipient: "age1b" }] } },
    null,
    "\t",
  ),
  "a.env": `token=${ENC}\nsops_age__list_0__map_recipient=age1a\nsops_age__list_1__map_recipient=age1b\nsops_mac=${ENC}\n`,
  "a.ini": `[db]\ntoken = ${ENC}\n\n[sops]\nmac = ${ENC}\nage__list_0__map_recipient = age1a\nage__list_1__map_recipient = age1b\n`,
};

describe("readValues", () => {
  it.each(Object.entries(FORMATS))("reads %s, under any name and with any line ends", (file, text) => {
    expect(isSopsText(text)).toBe(true);
    for (const document of [read(file, text), read("vault", text), read(file, text.replaceAll("\n", "\r\n"))]) {
      expect(document.fields.map(({ path, value }) => [path.at(-1), value])).toEqual([["token", ENC]]);
      expect(document.sops.recipients).toEqual([["age1a", "age1b"]]);
    }
  });

  it("does not take prose that quotes an encrypted file for one", () => {
    const tree = memoryTree({ "README.md": `It looks like this\n\n${FORMATS["a.env"]}`, ...FORMATS });
    expect(sopsFiles(tree)).toEqual(["a.env", "a.ini", "a.json", "a.yaml"]);
  });

  it("tells ciphertext from text about it", () => {
    expect([ENC, `see ${ENC}`, "ENC[...]", 1].map(isCiphertext)).toEqual([true, false, false, false]);
    expect(isSopsText(`token: ${ENC}`)).toBe(false);
  });

  it("survives any text", () => {
    const piece = fc.constantFrom(
      "\n",
      "=",
      ":",
      " ",
      "[sops]",
      "sops_",
      "mac",
      "__list_",
      "__map_",
      "9",
      "age",
      ENC,
      "key_groups",
    );
    const file = fc.constantFrom("a.env", "a.ini", "a.yaml");
    fc.assert(
      fc.property(file, fc.array(piece, { maxLength: 30 }), (name, pieces) => {
        const text = pieces.join("");
        for (const { place } of read(name, text)?.fields ?? [])
          expect(place.line ?? 1).toBeLessThanOrEqual(text.split("\n").length);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("scope", () => {
  it.each([
    ["lastmodified: x", ["a", "b"], true],
    ["lastmodified: x", ["a_unencrypted", "b"], false],
    ["encrypted_regex: ^data$", ["data", "b"], true],
    ["encrypted_regex: ^data$", ["stringData", "b"], false],
    ["encrypted_regex: (?i)data", ["stringData", "b"], true],
    ["encrypted_regex: ^0$", ["list", 0], false],
    ["encrypted_regex: ^(?!kind)", ["data"], false],
    ["unencrypted_regex: ^kind$", ["kind"], false],
    ["unencrypted_regex: ^kind$", ["a_unencrypted"], true],
    ["encrypted_suffix: _secret", ["a_secret", "b"], true],
    ["encrypted_comment_regex: enc", ["a"], undefined],
  ])("under %s, %j is covered: %s", (option, path, covered) => {
    expect(read("a.yaml", `a: b\n${sopsBlock(option)}`).sops.scope.covers(path)).toBe(covered);
  });
});

describe("creationRulesFor", () => {
  const rules = (files, file) => creationRulesFor(memoryTree(files), file);

  it("takes the first match, searched in the path from the config", () => {
    const config = "creation_rules: [{path_regex: ^prod/, age: a}, {path_regex: 'sops', age: b}, {age: c}]";
    const chosen = (file) => rules({ "k8s/.sops.yaml": config }, file).map(({ recipients }) => recipients.join());
    expect(["k8s/prod/x.sops.yaml", "k8s/dev/x.sops.yaml", "k8s/x.yaml", "x.yaml"].map(chosen)).toEqual([
      ["a"],
      ["b"],
      ["c"],
      [],
    ]);
  });

  it("stops at a pattern that Go refuses", () => {
    expect(rules({ ".sops.yaml": "creation_rules: [{path_regex: '*.yaml'}, {age: a}]" }, "x.yaml")).toEqual([]);
  });

  it("names each kind of key as a file's metadata does", () => {
    const flat = `{age: "ssh-ed25519 AAAA me@host", pgp: "ab12 cd34,", kms: "arn:aws:kms:k+arn:aws:iam::1:role/r", gcp_kms: [projects/p],
      azure_keyvault: "https://v.example.com/keys/k/1", hc_vault_transit_uri: "https://b.example.com/v1/sops/keys/k"}`;
    const grouped = `{age: ignored, key_groups: [{merge: [{age: [ssh-ed25519 AAAA]}], pgp: [AB12CD34], kms: [{arn: "arn:aws:kms:k"}],
      gcp_kms: [{resource_id: projects/p}], azure_keyvault: [{vaultUrl: "https://v.example.com/", key: k}], hc_vault: ["https://b.example.com/v1/sops/keys/k"]}]}`;
    const recorded = sopsBlock(
      "age: [{recipient: ssh-ed25519 AAAA}]",
      "pgp: [{fp: AB12CD34}]",
      "kms: [{arn: 'arn:aws:kms:k', role: r, context: {a: b}}]",
      "gcp_kms: [{resource_id: projects/p}]",
      "azure_kv: [{vault_url: 'https://v.example.com', name: k, version: '2'}]",
      "hc_vault: [{vault_address: 'https://b.example.com', engine_path: sops, key_name: k}]",
    );
    const { recipients } = read("a.yaml", recorded).sops;
    expect(recipients[0]).toHaveLength(6);
    for (const rule of [flat, grouped]) {
      expect(rules({ ".sops.yaml": `creation_rules: [${rule}]` }, "a.yaml")[0].recipients).toEqual(recipients);
    }
  });
});
