import { expect, test } from "vitest";
import { applicationSet, encryptedSecret, ksops, list, source, webApp } from "../engines/argocd/support.js";
import { configMap, kustomization } from "../support/manifests.js";
import { lintFiles } from "../support/repository.js";

const directory = { recurse: true };
const files = {
  "app.yaml": webApp({ directory }),
  "web/kustomization.yaml": kustomization([], { generators: ["ksops.yaml"] }),
  "web/ksops.yaml": ksops(["db.yaml"]),
  "web/db.yaml": encryptedSecret("db"),
};
const errors = (edits = {}) =>
  lintFiles({ ...files, ...edits }).findings.filter(({ severity }) => severity === "error");

test("it is the only error, and its fix drops the block", () => {
  expect(errors()).toMatchObject([
    {
      rule: "argocd-recurse-with-ksops",
      fix: { edits: [{ op: "remove", at: { path: ["spec", "source", "directory"] } }] },
    },
  ]);
});

test("there is no fix without a kustomization", () => {
  expect(errors({ "web/kustomization.yaml": null })).toMatchObject([
    { rule: "argocd-recurse-with-ksops", fix: undefined },
  ]);
});

test("there is no fix for a template whose other Applications need the block", () => {
  const set = applicationSet([list({ name: "web" }, { name: "plain" })], {
    app: { source: source("{{name}}", { directory }) },
  });
  expect(errors({ "app.yaml": set, "plain/sub/a.yaml": configMap("a") })).toMatchObject([{ fix: undefined }]);
});

test("a block that a patch brings is reported in the patch", () => {
  const patch = { ...webApp(), spec: { source: { directory } } };
  const overlay = kustomization(["app.yaml"], { patches: [{ path: "patch.yaml" }] });
  const edits = { "app.yaml": webApp(), "patch.yaml": patch, "kustomization.yaml": overlay };
  expect(errors(edits)).toMatchObject([{ rule: "argocd-recurse-with-ksops", file: "patch.yaml" }]);
});

test("a generator outside the scan is not flagged", () => {
  expect(errors({ "app.yaml": webApp({ directory: { include: "a.yaml" } }), "web/a.yaml": configMap("a") })).toEqual(
    [],
  );
});
