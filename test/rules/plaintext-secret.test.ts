import { describe, expect, it } from "vitest";
import { bootstrap, fluxKustomization, kustomization } from "../support/manifests.js";
import { findingsOf, lintFiles, planOf } from "../support/repository.js";
import { ENC, encryptedSecret, secretWith, sopsBlock } from "../support/sops.js";

const only = ["plaintext-secret"];
const found = (files) => findingsOf(lintFiles(files, { only })).map((text) => text.replace(" plaintext-secret", ""));
const deployed = (files, spec = {}) => ({
  ...bootstrap(),
  "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { decryption: { provider: "sops" }, ...spec }),
  ...files,
});

describe("where encryption was intended", () => {
  it.each([
    ["a value added by hand", "a.yaml", encryptedSecret(`password: ${ENC}\nusername: shop`), 6],
    ["a scope that misses stringData", "a.yaml", encryptedSecret("a: tulip", "encrypted_regex: ^data$"), 5],
    ["a scope that does not compile", "a.yaml", encryptedSecret("a: tulip", "encrypted_regex: (?!a)"), 5],
    [
      "a key that a narrow scope forgot",
      "a.yaml",
      encryptedSecret(`password: ${ENC}\ntoken: tulip`, "encrypted_regex: ^password$"),
      6,
    ],
    [
      "a plain Secret after an encrypted one",
      "a.yaml",
      `${encryptedSecret()}---\n${secretWith("data: {a: dHVsaXA=}")}`,
      14,
    ],
    ["a Secret that was never encrypted", "a.enc.yaml", secretWith("stringData: {a: tulip}"), 4],
    ["a name with more suffixes", "a.enc.age.yaml", secretWith("stringData: {a: tulip}"), 4],
    [
      "a Secret in a List",
      "a.sops.yaml",
      "kind: List\nitems:\n- {apiVersion: v1, kind: Secret, stringData: {a: tulip}}",
      3,
    ],
    ["Helm values with one readable", "a.yaml", `a: ${ENC}\nb: [tulip]\n${sopsBlock()}`, 2],
    ["Helm values with none encrypted", "a.yaml", `a: tulip\n${sopsBlock("encrypted_regex: ^data$")}`, 1],
    ["Helm values that were never encrypted", "values.sops.yaml", "db:\n  a: tulip", 2],
    ["a dotenv file with one readable", "a.env", `A=${ENC}\nB=tulip\nsops_mac=${ENC}\n`, 2],
    ["a dotenv file that was never encrypted", "a.enc.env", "DB_PASSWORD=tulip", 1],
    ["an INI file with one readable", "a.ini", `[db]\na = ${ENC}\nb = tulip\n[sops]\nmac = ${ENC}\n`, 3],
  ])("flags %s, deployed or not", (_, file, text, line) => {
    expect(found({ [file]: text })).toEqual([`error ${file}:${line}`]);
  });

  it.each([
    ["an encrypted Secret", "a.sops.yaml", encryptedSecret(`a: ${ENC}\nb: ""\nc: null`)],
    [
      "settings beside a narrow scope",
      "a.yaml",
      encryptedSecret(`password: ${ENC}\nurl: https://example.com`, "encrypted_regex: ^password$"),
    ],
    [
      "a key that is exempt by name",
      "a.yaml",
      encryptedSecret(`a: ${ENC}\nb_unencrypted: tulip`, "unencrypted_suffix: _unencrypted"),
    ],
    ["values beside a narrow scope", "a.yaml", `a: ${ENC}\nb: tulip\n${sopsBlock("encrypted_regex: ^a$")}`],
    ["a scope that comments decide", "a.yaml", `a: ${ENC}\nb: tulip\n${sopsBlock("encrypted_comment_regex: enc")}`],
    [
      "a manifest with nothing to encrypt",
      "a.yaml",
      `kind: Service\nspec: {a: b}\n${sopsBlock("encrypted_regex: ^data$")}`,
    ],
    ["a template", "a.sops.yaml", secretWith("stringData: {a: '{{ .a }}', b: '${B}'}")],
    [
      "a SealedSecret",
      "a.enc.yaml",
      "apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nspec: {encryptedData: {password: AgBy}}",
    ],
    ["an example", "a.sops.example.yaml", secretWith("stringData: {a: tulip}")],
    ["the config of sops", "team.sops.yaml", "creation_rules: [{age: abc}]"],
  ])("passes %s", (_, file, text) => {
    expect(found({ [file]: text })).toEqual([]);
  });

  it("reports a deployed file once, and a second value as new", () => {
    const base = deployed({ "apps/a.sops.yaml": secretWith("stringData: {a: tulip}") });
    expect(found(base)).toEqual(["error apps/a.sops.yaml:4"]);
    const change = (body) => planOf(base, { "apps/a.sops.yaml": secretWith(body) }, { only }).findings;
    expect(change("\nstringData: {a: tulip}")).toEqual([]);
    expect(change("stringData: {a: tulip, b: rose}")).toHaveLength(1);
  });
});

describe("in another Secret", () => {
  it("warns only if it is deployed, once for all its keys and owners", () => {
    const files = { "apps/a.yaml": secretWith("stringData:\n  a: tulip\n  password: rose") };
    expect(found(files)).toEqual([]);
    expect(found(deployed({ ...files, "clusters/prod/b.yaml": fluxKustomization("b", "./apps") }))).toEqual([
      "warning apps/a.yaml:6",
    ]);
  });

  it("points at the patch that sets the value", () => {
    const files = {
      "apps/kustomization.yaml": kustomization(["a.yaml"], { patches: [{ path: "patch.yaml" }] }),
      "apps/a.yaml": secretWith("stringData: {a: changeme}"),
      "apps/patch.yaml": secretWith("stringData: {a: tulip}"),
    };
    expect(found(deployed(files))).toEqual(["warning apps/patch.yaml:4"]);
  });

  it("follows a generator", () => {
    const generated = (entry, files) =>
      found(deployed({ "apps/kustomization.yaml": `secretGenerator:\n- name: db\n  ${entry}`, ...files }));
    expect(generated("literals: [a=tulip]", {})).toEqual(["warning apps/kustomization.yaml:3"]);
    expect(generated("envs: [a.env]", { "apps/a.env": "# db\nA=tulip" })).toEqual(["warning apps/a.env:2"]);
    expect(generated("envs: [a.sops.env]", { "apps/a.sops.env": "A=tulip" })).toEqual(["error apps/a.sops.env:1"]);
    expect(generated("envs: [a.env]", { "apps/a.env": `A=${ENC}\nsops_version=3\nsops_mac=${ENC}\n` })).toEqual([]);
    expect(generated("files: [v.yaml]", { "apps/v.yaml": `a: ${ENC}\n${sopsBlock()}` })).toEqual([]);
  });

  it("passes settings, placeholders in base64, and what a variable supplies", () => {
    const body = `stringData: {url: "https://example.com", type: git, a: "\${A}"}\ndata: {b: ${btoa("changeme")}, c: CHANGEME}`;
    expect(found(deployed({ "apps/a.yaml": secretWith(body) }, { postBuild: { substitute: { A: "tulip" } } }))).toEqual(
      [],
    );
  });
});

it("a template that is yet to be filled in and encrypted may hold a setting, but no credential", () => {
  const template = (entry) => ({ "tmpl/a.sops.yaml": secretWith(`stringData:\n  password: \${PASSWORD}\n  ${entry}`) });
  expect(found(template("username: admin"))).toEqual([]);
  expect(found(template("token: tulip"))).toEqual(["error tmpl/a.sops.yaml:6"]);
});
