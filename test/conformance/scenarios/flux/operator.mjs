// Flux Operator's ResourceSets and FluxInstance.
import { chart, claim, settings } from "../manifests.mjs";
import { BOOTSTRAP, bootstrapFiles, GUARD, helmRelease, placed, SYSTEM, shop } from "./manifests.mjs";

const apiVersion = "fluxcd.controlplane.io/v1";
const marker = (key, value) => ({ annotations: { [`fluxcd.controlplane.io/${key}`]: value } });
const SET = "apps/shop/set.yaml";

const data = (metadata, storageClassName = "slow") => placed(claim("data", metadata, { storageClassName }));

function resourceSet(resources, metadata, spec) {
  const own = { name: "stores", namespace: SYSTEM, ...metadata };
  return { [SET]: { apiVersion, kind: "ResourceSet", metadata: own, spec: { resources, ...spec } } };
}

const set = (name, outcome, before, ...changes) => ({ name, outcome, before: shop(before), changes });
const withClaim = (metadata, own, storageClass) => resourceSet([placed(settings()), data(metadata, storageClass)], own);
const withoutClaim = resourceSet([placed(settings())]);
const FORCE = marker("force", "enabled");

const tenant = { tier: "tenant" };
const provider = (name) => ({
  [`apps/shop/${name}.yaml`]: {
    apiVersion,
    kind: "ResourceSetInputProvider",
    metadata: { name, namespace: SYSTEM, labels: tenant },
    spec: { type: "Static", defaultValues: { name } },
  },
});
const perTenant = resourceSet(
  [placed(claim("<< inputs.name >>"))],
  {},
  { inputsFrom: [{ selector: { matchLabels: tenant } }] },
);

const sync = {
  kind: "GitRepository",
  name: "flux-system",
  url: "$REPO",
  ref: "refs/heads/main",
  path: "clusters/prod",
  interval: "24h",
};

/** It does not wait for the Deployments that it makes, since no pod runs. */
function instance(spec) {
  const distribution = { version: "2.9.x", registry: "registry.example.com/flux" };
  const metadata = { name: "flux", namespace: SYSTEM };
  return {
    "clusters/prod/instance.yaml": {
      apiVersion,
      kind: "FluxInstance",
      metadata,
      spec: { distribution, wait: false, sync, ...spec },
    },
  };
}

const underInstance = (name, outcome, files, ...changes) => ({
  name,
  outcome,
  alone: true,
  before: shop({ "apps/shop/data.yaml": data(), ...files }),
  changes,
});
const NO_BOOTSTRAP = { [BOOTSTRAP]: null };
const WITHOUT_HELM = { components: ["source-controller", "kustomize-controller"] };

export default [
  set("a claim that leaves a ResourceSet is pruned", "deletes", withClaim(), withoutClaim),
  set("the operator's prune marker stops that", "preserves", withClaim(marker("prune", "disabled")), withoutClaim),
  set("Flux's own prune marker does not", "deletes", withClaim(GUARD), withoutClaim),
  set("a removed ResourceSet takes its objects", "deletes", withClaim(), { [SET]: null }),
  set("a removed ResourceSet leaves a guarded claim", "deletes", withClaim(marker("prune", "disabled")), {
    [SET]: null,
  }),
  set("a paused ResourceSet goes alone", "deletes", withClaim(), withClaim({}, marker("reconcile", "disabled")), {
    [SET]: null,
  }),
  set("the force marker on a set's claim recreates it", "deletes", withClaim(FORCE), withClaim(FORCE, {}, "fast")),
  set(
    "the force marker on a ResourceSet covers its claim",
    "deletes",
    withClaim({}, FORCE),
    withClaim({}, FORCE, "fast"),
  ),
  set(
    "a removed provider takes its inputs' objects",
    "deletes",
    { ...perTenant, ...provider("north"), ...provider("south") },
    { "apps/shop/north.yaml": null },
  ),
  set(
    "a ResourceSet that loses its last provider prunes everything",
    "deletes",
    { ...perTenant, ...provider("north") },
    { "apps/shop/north.yaml": null },
  ),
  underInstance(
    "a FluxInstance guards bootstrap's objects, so that their files can go",
    "preserves",
    {},
    instance(),
    NO_BOOTSTRAP,
  ),
  underInstance(
    "a FluxInstance that loses its sync takes the root",
    "deletes",
    instance(),
    NO_BOOTSTRAP,
    instance({ sync: undefined }),
  ),
  underInstance(
    "a FluxInstance re-points the live root",
    "deletes",
    {},
    instance({ sync: { ...sync, path: BOOTSTRAP } }),
  ),
  underInstance(
    "a FluxInstance that drops helm-controller takes every HelmRelease",
    "deletes",
    { ...instance(), ...chart("charts/store"), "apps/shop/release.yaml": helmRelease("store") },
    instance(WITHOUT_HELM),
  ),
  underInstance(
    "a FluxInstance does not guard a component that it lacks",
    "deletes",
    { ...bootstrapFiles(BOOTSTRAP, {}, ["kustomize-controller", "image-reflector-controller"]), ...instance() },
    NO_BOOTSTRAP,
  ),
];
