import { expect, test } from "vitest";
import { encryptedSecret, ksops, objectsOf, ownerIn, webApp } from "../engines/argocd/support.js";
import { application, bootstrap, configMap, fluxKustomization, kustomization, manifest } from "../support/manifests.js";
import { lintFiles } from "../support/repository.js";

const files = {
  "app.yaml": webApp(),
  "web/kustomization.yaml": kustomization(["a.yaml"], { generators: ["ksops.yaml"] }),
  "web/a.yaml": configMap("a"),
  "web/ksops.yaml": ksops(["db.yaml"]),
  "web/db.yaml": encryptedSecret("db"),
};
const errors = (edits) => lintFiles({ ...files, ...edits }).findings.filter(({ severity }) => severity === "error");
const one = (file, text) => [{ rule: "ksops-misconfigured", file, message: expect.stringContaining(text) }];
const KEY = "kustomize.buildOptions";
const ALPHA = "--enable-alpha-plugins";

test.each([
  ["a ConfigMap", configMap("argocd-cm", { [KEY]: ALPHA })],
  ["Helm values", { "argo-cd": { configs: { cm: { [KEY]: ALPHA } } } }],
  ["values in a string", { spec: { helm: { values: `configs:\n  cm:\n    ${KEY}: ${ALPHA}\n` } } }],
  ["a generator's literal", { configMapGenerator: [{ name: "argocd-cm", literals: [`${KEY}=${ALPHA}`] }] }],
  ["a JSON patch", `- {op: add, path: /data/${KEY}, value: ${ALPHA}}`],
  [
    "the operator's resource",
    manifest("argoproj.io/v1beta1", "ArgoCD", "argocd", { spec: { kustomizeBuildOptions: ALPHA } }),
  ],
])("build options are read from %s", (_, options) => {
  expect(errors({ "install/options.yaml": options })).toMatchObject(
    one("install/options.yaml", "Without --enable-exec"),
  );
});

test("without exec, only the Secrets of generators in that form are left out", () => {
  const owner = ownerIn({
    ...files,
    "options.yaml": configMap("argocd-cm", { [KEY]: ALPHA }),
    "web/ksops.yaml": [ksops(["db.yaml"]), ksops(["old.yaml"], { exec: false, name: "legacy" })],
    "web/old.yaml": encryptedSecret("old"),
  });
  expect(objectsOf(owner)).toEqual(["ConfigMap/default/a", "Secret/default/old"]);
});

test("a deployed argocd-cm with no options has none, unless they are set in a form that is not read", () => {
  const install = { "argocd.yaml": application("argocd", "install"), "install/cm.yaml": configMap("argocd-cm") };
  expect(errors(install)).toMatchObject(one("install/cm.yaml", `${ALPHA} and --enable-exec`));
  expect(errors({ ...install, "main.tf": `"${KEY}" = var.options` })).toEqual([]);
});

test("a deployed argocd-cm may be generated from an env file", () => {
  const install = {
    "argocd.yaml": application("argocd", "install"),
    "install/kustomization.yaml": kustomization([], {
      configMapGenerator: [{ name: "argocd-cm", envs: ["settings"], options: { disableNameSuffixHash: true } }],
    }),
    "install/settings": `${KEY}=${ALPHA} --enable-exec\n`,
  };
  expect(errors(install)).toEqual([]);
});

test("options that are not in the repository, and a generator that nothing deploys, are not flagged", () => {
  expect(errors({ "unused/ksops.yaml": ksops(["absent.yaml"]) })).toEqual([]);
});

test("a missing file", () => {
  expect(errors({ "web/db.yaml": null })).toMatchObject(one("web/ksops.yaml", "names web/db.yaml"));
});

test("a generator in a directory with no kustomization", () => {
  expect(errors({ "web/kustomization.yaml": null })).toMatchObject(one("web/ksops.yaml", "applied as an object"));
});

test("a generator under Flux", () => {
  const flux = {
    ...bootstrap(),
    "clusters/prod/web.yaml": fluxKustomization("web", "./web", { targetNamespace: "web" }),
    "app.yaml": null,
  };
  expect(errors(flux)).toMatchObject(one("web/kustomization.yaml", "Flux runs no kustomize plugin"));
});
