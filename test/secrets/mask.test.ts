import { describe, expect, it } from "vitest";
import { maskCredentials, maskManifest } from "../../src/secrets/index.js";
import { freshAgeKey } from "../support/keys.js";

const secret = (fields) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, type: "Opaque", ...fields });

describe("maskManifest", () => {
  it("keeps a Secret's shape and keys", () => {
    expect(maskManifest(secret({ data: { a: "dHVsaXA=", b: "" }, stringData: { pin: 1234 } }))).toEqual(
      secret({ data: { a: "***", b: "" }, stringData: { pin: "***" } }),
    );
  });

  it.each([
    ["a misspelt field", secret({ stringdata: { a: "tulip" } })],
    ["a value read as a key", secret({ stringData: { "a:tulip": null, b: { tulip: null } } })],
    ["a Secret inside another object", { spec: { resources: [secret({ data: { a: "tulip" } })] } }],
    [
      "the last applied configuration",
      { metadata: { annotations: { last: JSON.stringify(secret({ data: { a: "tulip" } })) } } },
    ],
    ["a merge patch", { spec: { patches: [{ patch: "data:\n  a: tulip\n" }] } }],
    ["a JSON patch", { spec: { patches: [{ patch: "- op: add\n  path: /stringData/a\n  value: tulip\n" }] } }],
    ["a template that does not parse", { template: "<< range . >>\nkind: Secret\ndata:\n  a: tulip\n<< end >>" }],
    ["Helm values", { spec: { values: { db: { adminPassword: "tulip" } } } }],
    ["Helm values as text", { data: { "values.yaml": "db:\n  password: tulip\n" } }],
    ["a block under a credential's name", { data: { "values.yaml": "db:\n  password: |\n    tulip\n" } }],
    ["an environment variable", { env: [{ name: "API_TOKEN", value: "tulip" }] }],
    ["an argument", { args: ["--password=tulip"] }],
  ])("masks %s", (_, manifest) => {
    expect(JSON.stringify(maskManifest(manifest))).not.toContain("tulip");
  });

  it("leaves alone what only points at a secret", () => {
    const manifest = {
      kind: "HelmRelease",
      spec: {
        valuesFrom: [{ kind: "Secret", name: "db", valuesKey: "values.yaml" }],
        values: { existingSecret: "db", secretName: "tls", passwordKey: "password", token: "${TOKEN}", auth: true },
        patch: "- op: add\n  path: /spec/replicas\n  value: 2 # two\n",
        url: "ssh://git@git.example.com:22/fleet.git",
        image: "oci://registry.example.com:5000/web@sha256:abc",
      },
    };
    expect(maskManifest(manifest)).toEqual(manifest);
  });
});

it.each([
  ["https://bot:tulip@git.example.com/a", "https://***@git.example.com/a"],
  ["https://tulip@git.example.com/a", "https://***@git.example.com/a"],
  ["https://bot:tu/lip@git.example.com/a", "https://***@git.example.com/a"],
  ["https://bot:tu@lip@git.example.com/a", "https://***@git.example.com/a"],
  [
    "https://example.com/a.yaml?ref=v1&private_token=tulip&b=c",
    "https://example.com/a.yaml?ref=v1&private_token=***&b=c",
  ],
])("maskCredentials masks %s", (text, masked) => {
  expect(maskCredentials(text)).toBe(masked);
});

it("maskCredentials masks a private key", () => {
  expect(maskCredentials(`key ${freshAgeKey()}`)).toBe("key AGE-SECRET-KEY-***");
});
