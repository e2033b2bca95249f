import { describe, expect, test } from "vitest";
import { annotated, claim, configMap, manifest, namespace } from "../../support/manifests.js";
import { applicationSet, list, ownerIn, webApp } from "./support.js";

const FINALIZER = "resources-finalizer.argocd.argoproj.io";
const withOptions = (options, object = claim("data")) =>
  annotated(object, { "argocd.argoproj.io/sync-options": options });
const policyOf = (syncPolicy = {}, argocd = undefined) =>
  ownerIn({ "app.yaml": webApp({}, { syncPolicy }) }, "web", { versions: { argocd } }).policy;
const routes = (policy, object) => [policy.guard(object, "prune"), policy.guard(object, "cascade")];
const crd = (id = "as.example.com") => manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", id);

describe("an Application", () => {
  test.each([
    [{ automated: { prune: true } }, undefined, "automatic"],
    [{ automated: {} }, undefined, "manual"],
    [{ automated: null }, undefined, "manual"],
    [{ automated: { prune: true, enabled: false } }, undefined, "manual"],
    [{ automated: { prune: true, enabled: false } }, "3.0", "automatic"],
  ])("with %j on %s prunes: %s", (syncPolicy, version, expected) => {
    expect(policyOf(syncPolicy, version).prune).toBe(expected);
  });

  test("empties itself only with allowEmpty", () => {
    expect(policyOf({ automated: { prune: true } }).allowEmpty).toBe(false);
    expect(policyOf({ automated: { prune: true, allowEmpty: true } }).allowEmpty).toBe(true);
  });

  test.each([
    [[FINALIZER], "always"],
    [[`${FINALIZER}/background`], "always"],
    [["post-delete-finalizer.argocd.argoproj.io"], "never"],
    [[], "never"],
  ])("with the finalizers %j cascades: %s", (finalizers, expected) => {
    const app = { ...webApp(), metadata: { name: "web", finalizers } };
    expect(ownerIn({ "app.yaml": app }).policy.cascade).toBe(expected);
  });
});

describe("guards, on prune and on cascade", () => {
  test.each([
    ["nothing", claim("data"), [undefined, undefined]],
    ["Prune=false", withOptions("Prune=false"), ["keep", undefined]],
    ["Delete=false", withOptions("Delete=false"), [undefined, "keep"]],
    ["both", withOptions("Prune=false, Delete=false"), ["keep", "keep"]],
    ["a misspelling", withOptions("prune=false"), [undefined, undefined]],
    ["Prune=confirm", withOptions("Prune=confirm"), ["confirm", "confirm"]],
    ["Delete=confirm", withOptions("Delete=confirm"), [undefined, "confirm"]],
    ["Helm's keep", annotated(claim("data"), { "helm.sh/resource-policy": "keep" }), [undefined, "keep"]],
    ["a hook", annotated(claim("data"), { "helm.sh/hook": "pre-install" }), ["keep", undefined]],
    ["an owner reference", claim("data", { metadata: { ownerReferences: [{ kind: "Database" }] } }), ["keep", "keep"]],
    ["a CRD", crd(), ["keep", "keep"]],
    ["a CRD with a namespace", crd("stray/as.example.com"), [undefined, "keep"]],
  ])("%s", (_, object, expected) => {
    expect(routes(policyOf(), object)).toEqual(expected);
  });

  test("the Application's options are defaults from 3.4, one to an item", () => {
    const syncOptions = ["Prune=false", "Delete=false"];
    expect(routes(policyOf({ syncOptions }), claim("data"))).toEqual(["keep", "keep"]);
    expect(routes(policyOf({ syncOptions }), withOptions("Prune=true"))).toEqual([undefined, "keep"]);
    expect(routes(policyOf({ syncOptions }, "3.3"), claim("data"))).toEqual([undefined, undefined]);
    expect(routes(policyOf({ syncOptions: [syncOptions.join()] }), claim("data"))).toEqual([undefined, undefined]);
  });

  test("the version is read from the install manifests", () => {
    const install = "resources: [https://raw.githubusercontent.com/argoproj/argo-cd/v3.2.1/manifests/install.yaml]\n";
    const app = webApp({}, { syncPolicy: { syncOptions: ["Prune=false"] } });
    expect(
      ownerIn({ "app.yaml": app, "install/kustomization.yaml": install }).policy.guard(claim("a"), "prune"),
    ).toBeUndefined();
  });

  test("only the destination's Namespace is kept by managedNamespaceMetadata", () => {
    const policy = policyOf({ syncOptions: ["CreateNamespace=true"], managedNamespaceMetadata: {} });
    expect(policy.guard(namespace("default"), "prune")).toBe("keep");
    expect(policy.guard(namespace("shop"), "prune")).toBeUndefined();
    expect(policyOf({ syncOptions: ["CreateNamespace=true"] }).guard(namespace("default"), "prune")).toBeUndefined();
  });
});

describe("force", () => {
  const hook = (phase, more = {}) => annotated(claim("data"), { "argocd.argoproj.io/hook": phase, ...more });

  test.each([
    ["Force with Replace", [], withOptions("Force=true,Replace=true"), "every-sync"],
    ["Force under the Application's Replace", ["Replace=true"], withOptions("Force=true"), "every-sync"],
    ["Force alone", [], withOptions("Force=true"), "refused"],
    ["Force under server-side apply", ["ServerSideApply=true"], withOptions("Force=true"), undefined],
    ["Replace alone", [], withOptions("Replace=true"), undefined],
    ["the Application's Force", ["Force=true", "Replace=true"], claim("data"), undefined],
    ["a Namespace", [], withOptions("Force=true,Replace=true", namespace("shop")), undefined],
    ["a hook", [], hook("PreSync"), "every-sync"],
    [
      "a hook deleted only on failure",
      [],
      hook("Sync", { "argocd.argoproj.io/hook-delete-policy": "HookFailed" }),
      undefined,
    ],
    ["Skip", [], hook("Skip"), undefined],
  ])("%s", (_, syncOptions, object, when) => {
    expect(policyOf({ syncOptions }).force(object)?.when).toBe(when);
  });
});

describe("an ApplicationSet", () => {
  const setOf = (spec, files = {}) =>
    ownerIn({ "set.yaml": applicationSet([list({ name: "a" })], spec), ...files }, "set");
  const preserving = { syncPolicy: { preserveResourcesOnDeletion: true } };
  const keeping = { syncPolicy: { applicationsSync: "create-update" } };

  test.each([
    ["by default", {}, "always", false],
    ["with preservation", preserving, "never", true],
    [
      "with preservation and a template finalizer",
      { ...preserving, metadata: { finalizers: [FINALIZER] } },
      "always",
      false,
    ],
    ["with an unrelated finalizer", { metadata: { finalizers: ["example.com/audit"] } }, "never", false],
  ])("its Applications cascade %s", (_, spec, cascade, preservesResources) => {
    expect(setOf(spec)).toMatchObject({ policy: { preservesResources }, children: [{ policy: { cascade } }] });
  });

  test("deletes Applications unless applicationsSync forbids it", () => {
    expect(setOf({}).policy).toMatchObject({ prune: "automatic", allowEmpty: true, cascade: "always" });
    expect(setOf(keeping).policy).toMatchObject({ prune: "never", cascade: "race" });
  });

  test("the controller's policy overrides the set's, unless it lets sets choose", () => {
    const under = (data) => setOf(keeping, { "params.yaml": configMap("argocd-cmd-params-cm", data) }).policy.prune;
    const imposed = { "applicationsetcontroller.policy": "sync" };
    expect(under(imposed)).toBe("automatic");
    expect(under({ ...imposed, "applicationsetcontroller.enable.policy.override": "true" })).toBe("never");
  });

  const dependency = (version) => ({ "argocd/Chart.yaml": { dependencies: [{ name: "argo-cd", version }] } });
  const values = (params) => ({ "argocd/values.yaml": { "argo-cd": { configs: { params } } } });
  test.each([
    ["8 as a dependency", dependency("8.6.4"), "automatic"],
    ["7 as a range", dependency("7.x"), "automatic"],
    [
      "8 in helmCharts",
      { "a/kustomization.yaml": { helmCharts: [{ name: "argo-cd", version: "8.0.0" }] } },
      "automatic",
    ],
    ["8 as a source", { "a.yaml": { source: { chart: "argo-cd", targetRevision: "8.0.0" } } }, "automatic"],
    ["9", dependency("9.0.0"), "never"],
    ["an open range", dependency(">=7.0.0"), "never"],
    ["8 beside 9", { ...dependency("8.0.0"), "a.yaml": { chart: "argo/argo-cd", version: "9.1.0" } }, "never"],
    [
      "8 with the policy unset",
      { ...dependency("8.0.0"), ...values({ "applicationsetcontroller.policy": "" }) },
      "never",
    ],
    [
      "8 with the override",
      { ...dependency("8.0.0"), ...values({ "applicationsetcontroller.enable.policy.override": true }) },
      "never",
    ],
  ])("the argo-cd chart's own policy, for %s", (_, files, prune) => {
    expect(setOf(keeping, files).policy.prune).toBe(prune);
  });
});
