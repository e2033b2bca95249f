import { describe, expect, test } from "vitest";
import { withApps } from "../engines/flux/support.js";
import { claim, configMap, helmRelease, kustomization, manifest } from "../support/manifests.js";
import { findingsOf, lintFiles, planOf } from "../support/repository.js";
import { ENC } from "../support/sops.js";

const PASSWORD = "k3Vq9xTr7Lm2";
const count = (rule, files) => lintFiles(files, { only: [rule] }).findings.length;

describe("a password in a chart's values", () => {
  const inRelease = (values, spec = {}) => withApps({ "apps/db.yaml": helmRelease("shop/db", "db", { values }) }, spec);

  test.each([
    ["under its name", { auth: { rootPassword: PASSWORD } }, 1],
    ["in an env entry", { env: [{ name: "API_TOKEN", value: PASSWORD }] }, 1],
    ["in a URL", { database: `postgres://shop:${PASSWORD}@db/shop` }, 1],
    ["a placeholder in a URL", { database: "postgres://shop:<PASSWORD>@db/shop" }, 0],
    ["a word under a token's name", { token: "enabled" }, 0],
    ["a hash", { passwd: "$6$salt$Lp0hash" }, 0],
    ["the name of a Secret", { secret: "db1", credentials: "cloud" }, 0],
    ["the name of a key", { secretKeys: { password: "pw" }, adminPassword: "admin-password" }, 0],
    ["a Secret and its key", { password: "db-login/DB_PASSWORD", encryptionKey: "store/encryptionKey" }, 0],
    ["Grafana's reference", { client_secret: "$__env{SECRET}" }, 0],
  ])("%s", (_, values, expected) => {
    expect(count("plaintext-secret", inRelease(values))).toBe(expected);
  });

  test("is not flagged where a variable supplies it", () => {
    const files = inRelease({ password: "${db}" }, { postBuild: { substitute: { db: PASSWORD } } });
    expect(count("plaintext-secret", files)).toBe(0);
  });

  test("is flagged in a helmfile's set, and never shown", () => {
    const releases = [{ name: "db", chart: "charts/db", set: [{ name: "auth.password", value: PASSWORD }] }];
    const result = lintFiles({ "helmfile.yaml": { releases } });
    expect(findingsOf(result)).toEqual(["warning plaintext-secret helmfile.yaml:6"]);
    expect(JSON.stringify(result)).not.toContain(PASSWORD);
  });
});

test.each([
  ["names the key", "^(password|token)$", 1],
  ["does not", "^password$", 0],
])("a creation rule that now %s", (_, scope, expected) => {
  const files = {
    ".sops.yaml": { creation_rules: [{ encrypted_regex: scope }] },
    "values.yaml": { password: ENC, token: PASSWORD, sops: { mac: ENC, encrypted_regex: "^password$" } },
  };
  expect(count("plaintext-secret", files)).toBe(expected);
});

describe("sealed-secret-scope", () => {
  const sealed = (id, annotations = {}, text = "AgBzYW1wbGUtY2lwaGVydGV4dA==") => ({
    "apps/login.yaml": manifest("bitnami.com/v1alpha1", "SealedSecret", id, {
      metadata: { annotations },
      spec: { encryptedData: { password: text } },
    }),
  });
  const WIDE = { "sealedsecrets.bitnami.com/namespace-wide": "true" };
  const overlay = (fields) => ({ "apps/kustomization.yaml": kustomization(["login.yaml"], fields) });

  test.each([
    ["a new namespace", sealed("shop/login"), sealed("wiki/login"), 1],
    ["a new name, sealed anew", sealed("shop/login"), sealed("shop/db", {}, "AgBvdGhlci1jaXBoZXJ0ZXh0IQ=="), 0],
    ["a new name under a wide scope", sealed("shop/login", WIDE), sealed("shop/db", WIDE), 0],
    ["a new namespace under that scope", sealed("shop/login", WIDE), sealed("wiki/login", WIDE), 1],
    ["a prefix", sealed("shop/login"), overlay({ namePrefix: "eu-" }), 1],
    ["a prefix that is taken back", { ...sealed("shop/login"), ...overlay({ namePrefix: "eu-" }) }, overlay({}), 0],
  ])("with %s", (_, base, edits, expected) => {
    expect(planOf(withApps(base), edits, { only: ["sealed-secret-scope"] }).findings).toHaveLength(expected);
  });
});

test("change-drops-sops-key follows a file that moves, and passes over one that nothing deploys", () => {
  const secret = (recipient) =>
    manifest("v1", "Secret", "shop/db", { stringData: { a: ENC }, sops: { age: [{ recipient }], mac: ENC } });
  const base = withApps({ "apps/db.yaml": secret("age1old"), "old/db.yaml": secret("age1old") });
  const edits = { "apps/db.yaml": null, "apps/shop/login.yaml": secret("age1new"), "old/db.yaml": secret("age1new") };
  const { findings } = planOf(base, edits, { only: ["change-drops-sops-key"] });
  expect(findings.map(({ file }) => file)).toEqual(["apps/shop/login.yaml"]);
});

test.each([
  ["adds", { "apps/new.yaml": configMap("shop/new") }, ["warning"]],
  ["only renames", { "apps/old.yaml": null, "apps/new.yaml": configMap("shop/old") }, ["info"]],
])("an unreferenced manifest that the change %s", (_, edits, expected) => {
  const base = withApps({
    "apps/kustomization.yaml": kustomization(["a.yaml"]),
    "apps/a.yaml": claim("shop/a"),
    "apps/old.yaml": configMap("shop/old"),
  });
  expect(planOf(base, edits).findings.map(({ severity }) => severity)).toEqual(expected);
});
