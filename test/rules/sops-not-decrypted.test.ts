import { describe, expect, it } from "vitest";
import { application, bootstrap, fluxKustomization, kustomization } from "../support/manifests.js";
import { lintFiles } from "../support/repository.js";
import { ENC, encryptedSecret, secretWith, sopsBlock } from "../support/sops.js";

const DECRYPTS = { decryption: { provider: "sops" } };
const DOTENV = `A=${ENC}\nsops_mac=${ENC}\n`;
const VALUES = `a: ${ENC}\n${sopsBlock()}`;

const flux = (files, spec = {}) => ({
  ...bootstrap(),
  "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", spec),
  ...files,
});
const argocd = (files) => ({ "argocd/shop.yaml": application("shop", "apps"), ...files });
const errors = (files) =>
  lintFiles(files)
    .findings.filter(({ severity }) => severity === "error")
    .map(({ rule, file }) => `${rule} ${file}`);
const generator = (kind, entry) => ({
  "apps/kustomization.yaml": kustomization([], { namespace: "shop", [kind]: [{ name: "db", ...entry }] }),
});

describe.each([
  ["a Secret", "apps/a.yaml", { "apps/a.yaml": encryptedSecret() }],
  [
    "two Secrets",
    "apps/a.yaml",
    { "apps/a.yaml": encryptedSecret(), "apps/b.yaml": encryptedSecret().replace("db", "b") },
  ],
  [
    "a ConfigMap",
    "apps/a.yaml",
    { "apps/a.yaml": encryptedSecret().replace("Secret", "ConfigMap").replace("stringData:", "data:") },
  ],
  [
    "a generator's dotenv file",
    "apps/a.env",
    { ...generator("secretGenerator", { envs: ["a.env"] }), "apps/a.env": DOTENV },
  ],
  [
    "a generator's file",
    "apps/v.yaml",
    { ...generator("secretGenerator", { files: ["v.yaml"] }), "apps/v.yaml": VALUES },
  ],
  ["a file inside a Secret", "apps/a.yaml", { "apps/a.yaml": secretWith(`data: {v.yaml: ${btoa(VALUES)}}`) }],
  [
    "a patch",
    "apps/patch.yaml",
    {
      "apps/kustomization.yaml": kustomization(["a.yaml"], { patches: [{ path: "patch.yaml" }] }),
      "apps/a.yaml": secretWith("type: Opaque"),
      "apps/patch.yaml": encryptedSecret(),
    },
  ],
])("%s", (_, file, files) => {
  it("gives one error where nothing decrypts", () => {
    expect(errors(flux(files))).toEqual([`sops-not-decrypted ${file}`]);
    expect(errors(argocd(files))).toEqual([`sops-not-decrypted ${file}`]);
  });

  it("gives none where Flux decrypts, or where nothing deploys it", () => {
    expect(errors(flux(files, DECRYPTS))).toEqual([]);
    expect(errors(files)).toEqual([]);
  });
});

it.each([
  [
    "a ConfigMap's input",
    "apps/a.env",
    { ...generator("configMapGenerator", { envs: ["a.env"] }), "apps/a.env": DOTENV },
  ],
  ["a Secret that lost its metadata", "apps/a.yaml", { "apps/a.yaml": secretWith(`stringData:\n  a: ${ENC}`) }],
  [
    "ciphertext outside the scope",
    "apps/a.yaml",
    { "apps/a.yaml": encryptedSecret(undefined, "encrypted_regex: ^data$") },
  ],
])("flags %s even where Flux decrypts", (_, file, files) => {
  expect(errors(flux(files, DECRYPTS))).toEqual([`sops-not-decrypted ${file}`]);
});

it("passes what an operator decrypts, and what opts out", () => {
  const operator = `apiVersion: isindir.github.com/v1alpha3\nkind: SopsSecret\nmetadata: {name: db, namespace: shop}\nspec:\n  a: ${ENC}\n${sopsBlock()}`;
  const optOut = encryptedSecret().replace(
    "shop}",
    "shop, annotations: {kustomize.toolkit.fluxcd.io/decrypt: disabled}}",
  );
  expect(errors(flux({ "apps/a.yaml": operator, "apps/b.yaml": optOut }))).toEqual([]);
  expect(errors(argocd({ "apps/a.yaml": operator }))).toEqual([]);
});

it("passes a generator that opts out", () => {
  const options = { annotations: { "kustomize.toolkit.fluxcd.io/decrypt": "disabled" } };
  expect(
    errors(flux({ ...generator("configMapGenerator", { files: ["v.yaml"], options }), "apps/v.yaml": VALUES })),
  ).toEqual([]);
});

it("flags a file that KSOPS does not take, beside one that it does", () => {
  const files = {
    "apps/kustomization.yaml": kustomization([], { generators: ["ksops.yaml"] }),
    "apps/ksops.yaml": "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: secrets}\nfiles: [a.yaml]",
    "apps/a.yaml": encryptedSecret(),
    "apps/b.yaml": encryptedSecret().replace("db", "b"),
  };
  expect(errors(argocd(files))).toEqual([]);
  const listed = kustomization(["b.yaml"], { generators: ["ksops.yaml"] });
  expect(errors(argocd({ ...files, "apps/kustomization.yaml": listed }))).toEqual(["sops-not-decrypted apps/b.yaml"]);
});

it("warns a root against a second Kustomization", () => {
  const [finding] = lintFiles({ ...bootstrap(), "clusters/prod/a.yaml": encryptedSecret() }).findings;
  expect(finding.rule).toBe("sops-not-decrypted");
  expect(finding.remedy).toContain("Never add a second Kustomization");
});

it("passes an Application whose sync is handed to Flux", () => {
  const app = application("shop", "apps", { syncPolicy: { syncOptions: ["FluxSubsystem=true"] } });
  expect(errors({ "argocd/shop.yaml": app, "apps/a.yaml": encryptedSecret() })).toEqual([]);
});
