import { expect, it } from "vitest";
import { generated, reportsOf, withApps } from "../engines/flux/support.js";
import { claim, deployment, fluxKustomization, helmRelease, manifest } from "../support/manifests.js";
import { entriesOf, planOf } from "../support/repository.js";

const check = (files) => reportsOf("flux-root-holds-workloads", files).findings;
const held = [deployment("shop/web"), claim("shop/data")];
const pruneOff = [
  { target: { kind: "Kustomization", name: "flux-system" }, patch: "- {op: replace, path: /spec/prune, value: false}" },
];

it("gives one finding a root, with data first", () => {
  const findings = check({ ...generated(), "clusters/prod/shop.yaml": held });
  expect(findings).toHaveLength(1);
  expect(findings[0].message).toContain("PersistentVolumeClaim/shop/data and Deployment/shop/web");
  expect(findings[0].remedy).toContain("1. Annotate all that moves");
});

it("has no step for pruning if the root does not prune", () => {
  const [finding] = check({ ...generated({ patches: pruneOff }), "clusters/prod/shop.yaml": held });
  expect(finding.remedy).toMatch(/^Move them out/);
});

it("passes over Flux itself: controllers, their volume and their charts", () => {
  const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "artifacts" } }];
  const flux = [
    manifest("apps/v1", "Deployment", "flux-system/source-controller", { spec: { template: { spec: { volumes } } } }),
    claim("flux-system/artifacts"),
    helmRelease("flux-system/operator", "flux-operator"),
  ];
  expect(check({ ...generated(), "clusters/prod/flux.yaml": flux })).toEqual([]);
});

it("passes over a volume that whatever installs Flux gives to a controller", () => {
  const patchFor = (name) => ({
    target: { kind: "Deployment", name },
    patch: "volumes:\n- persistentVolumeClaim:\n    claimName: artifacts\n",
  });
  const patches = [patchFor("source-controller")];
  const beside = (installer) =>
    check({ ...generated(), "clusters/prod/flux.yaml": [claim("flux-system/artifacts"), installer] });
  expect(beside(fluxKustomization("flux", "./flux", { patches }))).toEqual([]);
  expect(
    beside(helmRelease("flux-system/flux", "flux-instance", { values: { instance: { kustomize: { patches } } } })),
  ).toEqual([]);
  expect(beside(fluxKustomization("web", "./web", { patches: [patchFor("web")] }))).toHaveLength(1);
});

it("passes over a child, also one whose parent is outside the repository", () => {
  expect(check(withApps({ "apps/shop.yaml": held }))).toEqual([]);
  expect(check({ "sync/shop.yaml": fluxKustomization("shop", "./apps/shop"), "apps/shop/all.yaml": held })).toEqual([]);
});

it("gives steps that delete nothing, where one commit would", () => {
  const move = { "clusters/prod/shop.yaml": fluxKustomization("shop", "./apps"), "apps/shop.yaml": held };
  const deletions = (base, edits) => entriesOf(planOf(base, edits)).filter((entry) => entry.startsWith("delete"));
  const start = { ...generated(), "clusters/prod/shop.yaml": held };
  const guarded = { ...start, ...generated({ patches: pruneOff }) };
  expect(deletions(start, move)).toHaveLength(2);
  expect([
    deletions(start, guarded),
    deletions(guarded, move),
    deletions({ ...guarded, ...move }, generated()),
  ]).toEqual([[], [], []]);
});
