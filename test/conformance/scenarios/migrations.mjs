// `migrate` writes the merges, and the controllers then sync them one by one. Nothing but a renamed owner may vanish.
import { application, applicationSet, CASCADE } from "./argocd/manifests.mjs";
import { bootstrapFiles, helmRelease, kustomization, placed, shop } from "./flux/manifests.mjs";
import { chart, claim, deployment, namespace, settings } from "./manifests.mjs";

const DATA = { "apps/shop/data.yaml": placed(claim()) };
const RELEASE = "apps/shop/release.yaml";
const RENAMED = kustomization("store", { path: "./apps/shop" });
const many = Array.from({ length: 11 }, (_, index) => placed(claim(`data-${index}`)));
const generated = { namespace: "$ID", configMapGenerator: [{ name: "flags", literals: ["colour=green"] }] };
const alwaysPrune = { target: { kind: "Kustomization" }, patch: "- {op: add, path: /spec/prune, value: true}" };

const scenario = (name, outcome, before, migration) => ({ name, outcome, before, migration });

export const fluxMigrations = [
  scenario("a renamed Kustomization", "renames", shop(DATA), { change: { "clusters/prod/shop.yaml": RENAMED } }),
  scenario("a renamed Kustomization that sets a deletionPolicy", "renames", shop(DATA, { deletionPolicy: "Delete" }), {
    change: { "clusters/prod/shop.yaml": RENAMED },
  }),
  scenario(
    "a renamed Kustomization behind its parent's patch",
    "renames",
    {
      ...DATA,
      "clusters/prod/all.yaml": kustomization("all", { patches: [alwaysPrune] }),
      "apps/all/shop.yaml": kustomization("shop"),
    },
    { change: { "apps/all/shop.yaml": RENAMED } },
  ),
  scenario("a split Kustomization", "preserves", shop({ ...DATA, "apps/shop/namespace.yaml": namespace() }), {
    change: {
      "apps/shop/data.yaml": null,
      "apps/shop/namespace.yaml": null,
      "apps/db/data.yaml": placed(claim()),
      "apps/base/namespace.yaml": namespace(),
      "clusters/prod/more.yaml": [kustomization("db"), kustomization("base")],
    },
  }),
  scenario(
    "many objects, and a generated one, that move between Kustomizations",
    "preserves",
    shop({
      "apps/shop/data.yaml": many,
      "apps/shop/flags/kustomization.yaml": generated,
      "apps/db/settings.yaml": placed(settings()),
      "clusters/prod/db.yaml": kustomization("db"),
    }),
    {
      change: {
        "apps/shop/data.yaml": null,
        "apps/shop/flags": null,
        "apps/db/data.yaml": many,
        "apps/db/flags/kustomization.yaml": generated,
      },
    },
  ),
  scenario("a moved bootstrap directory", "preserves", shop(DATA), {
    change: {
      "clusters/prod": null,
      ...bootstrapFiles("clusters/eu/flux-system", { path: "./clusters/eu" }),
      "clusters/eu/shop.yaml": kustomization("shop"),
    },
  }),
  scenario("a renamed HelmRelease", "renames", shop({ ...chart("charts/store"), [RELEASE]: helmRelease("store") }), {
    change: { [RELEASE]: helmRelease("depot", { releaseName: "store" }) },
  }),
  scenario(
    "a claim that leaves a chart",
    "preserves",
    shop({ ...chart("charts/store"), [RELEASE]: helmRelease("store") }),
    {
      change: { [RELEASE]: helmRelease("store", { values: { persistence: false } }) },
    },
  ),
  scenario(
    "workloads out of the root",
    "preserves",
    { "clusters/prod/shop/web.yaml": [namespace(), placed(deployment()), placed(claim())] },
    { rule: "flux-root-holds-workloads" },
  ),
  scenario("a Namespace out of an app", "preserves", shop({ "apps/shop/data.yaml": [namespace(), placed(claim())] }), {
    rule: "namespace-bundled-with-workloads",
  }),
];

const APP = { "apps/shop/web.yaml": deployment(), "apps/shop/data.yaml": claim() };
const cascading = (name, spec) => application(name, { metadata: { finalizers: CASCADE }, ...spec });

export const argocdMigrations = [
  scenario(
    "a renamed Application",
    "renames",
    { ...APP, "argocd/shop.yaml": cascading("shop") },
    { change: { "argocd/shop.yaml": cascading("store", { source: application("shop").spec.source }) } },
  ),
  scenario(
    "a claim that moves between Applications",
    "preserves",
    { ...APP, "apps/db/settings.yaml": settings(), "argocd/apps.yaml": [application("shop"), application("db")] },
    { change: { "apps/shop/data.yaml": null, "apps/db/data.yaml": claim() } },
  ),
  scenario(
    "a renamed directory under a set",
    "renames",
    { ...APP, "argocd/set.yaml": applicationSet({ finalizers: CASCADE }) },
    { change: { "apps/shop": null, "apps/store/web.yaml": deployment(), "apps/store/data.yaml": claim() } },
  ),
  {
    ...scenario(
      "a Namespace out of an Application",
      "preserves",
      { ...APP, "apps/shop/namespace.yaml": namespace(), "argocd/shop.yaml": application("shop") },
      { rule: "namespace-bundled-with-workloads" },
    ),
    // The new Application's name does not hold the scenario's id.
    alone: true,
  },
];
