import { describe, expect, it } from "vitest";
import { releaseOf } from "../../../src/engines/flux/helm-release/identity.js";
import { kustomizationPolicy, resourceSetPolicy } from "../../../src/engines/flux/policy.js";
import { kustomizationSpec } from "../../../src/engines/flux/spec.js";
import { annotated, claim, helmRelease } from "../../support/manifests.js";

const K = "kustomize.toolkit.fluxcd.io";
const policyOf = (spec) => kustomizationPolicy(kustomizationSpec({ spec }), []);
const data = claim("shop/data");

describe("a Kustomization", () => {
  it("prunes only with prune: true, and is frozen by suspend", () => {
    expect([{ prune: true }, { prune: false }, {}].map((spec) => policyOf(spec).prune)).toEqual([
      "automatic",
      "never",
      "never",
    ]);
    expect([{ suspend: true }, {}].map((spec) => policyOf(spec).suspended)).toEqual([true, false]);
  });

  it.each([
    [{ prune: true }, "always"],
    [{ prune: false }, "never"],
    [{ prune: true, deletionPolicy: "MirrorPrune" }, "always"],
    [{ prune: false, deletionPolicy: "Delete" }, "always"],
    [{ prune: false, deletionPolicy: "WaitForTermination" }, "always"],
    [{ prune: true, deletionPolicy: "Orphan" }, "never"],
    [{ prune: true, deletionPolicy: "Delete", suspend: true }, "never"],
  ])("with %j takes its objects along: %s", (spec, cascade) => {
    expect(policyOf(spec).cascade).toBe(cascade);
  });

  it.each([
    ["annotations", `${K}/prune`, "disabled", "keep"],
    ["labels", `${K}/prune`, "Disabled", "keep"],
    ["annotations", `${K}/prune`, "false", undefined],
    ["annotations", `${K}/reconcile`, "disabled", undefined],
    ["annotations", `${K}/ssa`, "Ignore", undefined],
    ["annotations", "helm.sh/resource-policy", "keep", undefined],
    ["annotations", "fluxcd.controlplane.io/prune", "disabled", undefined],
  ])("reads %s %s: %s as %s on both routes", (field, key, value, verdict) => {
    const live = claim("shop/data", { metadata: { [field]: { [key]: value } } });
    expect(["prune", "cascade"].map((route) => policyOf({ prune: true }).guard(live, route))).toEqual([
      verdict,
      verdict,
    ]);
  });

  it.each([
    [{ force: true }, {}, "owner"],
    [{ force: true }, { [`${K}/force`]: "disabled", [`${K}/prune`]: "disabled" }, "owner"],
    [{}, { [`${K}/force`]: "Enabled" }, "object"],
    [{}, {}, undefined],
    [{ force: true }, { [`${K}/ssa`]: "IfNotPresent" }, undefined],
    [{ force: true }, { [`${K}/reconcile`]: "disabled" }, undefined],
  ])("with %j and the markers %j forces by: %s", (spec, annotations, on) => {
    expect(policyOf(spec).force(annotated(data, annotations))?.on).toBe(on);
  });
});

describe("a ResourceSet", () => {
  it("always prunes, and takes its objects along unless it is disabled", () => {
    expect(resourceSetPolicy({})).toMatchObject({ prune: "automatic", cascade: "always", suspended: false });
    const disabled = { metadata: { annotations: { "fluxcd.controlplane.io/reconcile": "disabled" } } };
    expect(resourceSetPolicy(disabled)).toMatchObject({ cascade: "never", suspended: true });
  });

  it("honours the operator's marker, not kustomize-controller's", () => {
    const verdicts = ["fluxcd.controlplane.io", K].map((group) =>
      resourceSetPolicy({}).guard(annotated(data, { [`${group}/prune`]: "disabled" }), "prune"),
    );
    expect(verdicts).toEqual(["keep", undefined]);
  });
});

describe("a HelmRelease", () => {
  const sources = { "OCIRepository db": { url: "oci://registry.example.com/charts/postgres" } };
  const lookup = {
    find: (kind, _, name) => sources[`${kind} ${name}`] && { manifest: { spec: sources[`${kind} ${name}`] } },
  };
  const release = (spec, id = "shop/db") => releaseOf({ manifest: helmRelease(id, "postgres", spec) }, lookup);
  const identity = (spec, id) =>
    ["name", "targetNamespace", "storageNamespace", "chart"].map((field) => release(spec, id)[field]?.value).join(" ");

  it.each([
    [{}, "db shop shop postgres"],
    [{ releaseName: "db", storageNamespace: "shop" }, "db shop shop postgres"],
    [{ chart: undefined, chartRef: { kind: "OCIRepository", name: "db" } }, "db shop shop postgres"],
    [
      { chart: { spec: { chart: "./charts/postgres/", sourceRef: { kind: "GitRepository" } } } },
      "db shop shop postgres",
    ],
    [{ targetNamespace: "shop" }, "shop-db shop shop postgres"],
    [{ targetNamespace: "data", releaseName: "db" }, "db data shop postgres"],
    [{ storageNamespace: "helm" }, "db shop helm postgres"],
    [{ chart: undefined, chartRef: { kind: "OCIRepository", name: "elsewhere" } }, "db shop shop "],
  ])("with %j is the release %s", (spec, expected) => {
    expect(identity(spec, undefined)).toBe(expected);
  });

  it("shortens a long name with a hash", () => {
    expect(release({}, `shop/${"a".repeat(53)}`).name.value).toBe("a".repeat(53));
    expect(release({}, `shop/${"a".repeat(54)}`).name.value).toMatch(/^a{40}-[0-9a-f]{12}$/);
  });

  it("is sure of a chart's name only from a HelmRepository", () => {
    expect(release({}).chart.inferred).toBeUndefined();
    expect(release({ chartRef: { kind: "OCIRepository", name: "db" } }).chart.inferred).toBe(true);
  });

  it("uninstalls unless it is suspended, and reinstalls on a new chart unless told not to", () => {
    expect(release({})).toMatchObject({ uninstalls: true, upgradesAcrossCharts: false });
    const gentle = { suspend: true, upgrade: { chartNameChangeStrategy: "InPlaceUpdate" } };
    expect(release(gentle)).toMatchObject({ uninstalls: false, upgradesAcrossCharts: true });
  });
});
