import { expect, test } from "vitest";
import { encryptedSecret, webApp } from "../engines/argocd/support.js";
import { configMap, kustomization } from "../support/manifests.js";
import { lintFiles } from "../support/repository.js";

const RULE = "argocd-directory-hides-kustomize";
const lint = (files) => lintFiles({ "app.yaml": webApp({ directory: { recurse: true } }), ...files }).findings;

test.each([
  ["a kustomization with a kind", { "web/kustomization.yaml": kustomization([]) }, "every sync fails"],
  ["a nested one with a kind", { "web/base/kustomization.yaml": kustomization([]) }, "every sync fails"],
  ["an overlay with no manifest of its own", { "web/kustomization.yaml": "resources: [../base]" }, "no patch"],
  [
    "one without an extension",
    { "web/Kustomization": "resources: [a.yaml]", "web/a.yaml": configMap("a") },
    "no patch",
  ],
  [
    "a chart",
    {
      "web/Chart.yaml": "name: web",
      "web/templates/a.yaml": "apiVersion: v1\nkind: Pod\nmetadata:\n  {{- a }}\n b: c",
    },
    "without running helm",
  ],
])("%s gives one finding", (_, files, text) => {
  expect(lint(files)).toMatchObject([{ rule: RULE, severity: "error", message: expect.stringContaining(text) }]);
});

test("a nested kustomization that fails nothing is a warning", () => {
  const files = { "web/base/kustomization.yaml": "resources: [a.yaml]", "web/base/a.yaml": configMap("a") };
  expect(lint(files)).toMatchObject([{ rule: RULE, severity: "warning" }]);
});

test("ciphertext that is applied as it is has the same cause", () => {
  const files = { "web/kustomization.yaml": "resources: [db.yaml]", "web/db.yaml": encryptedSecret("db") };
  expect(lint(files).map(({ rule }) => rule)).toEqual([RULE]);
});
