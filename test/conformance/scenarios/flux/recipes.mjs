// The recipes of docs/restructuring.md, merge by merge.
import { claim, deployment, namespace } from "../manifests.mjs";
import { BOOTSTRAP, bootstrapFiles, bootstrapKustomization, GUARD, kustomization, placed, shop } from "./manifests.mjs";

const workloads = [placed(deployment()), placed(claim())];
const REMOTE_BASE = "$REPO.git//base?ref=main";
const moved = { path: "./clusters/eu" };

export default [
  {
    name: "recipe: out of a root that holds workloads",
    outcome: "preserves",
    before: { "clusters/prod/web.yaml": workloads },
    changes: [
      { [`${BOOTSTRAP}/kustomization.yaml`]: bootstrapKustomization({ prune: false }) },
      {
        "clusters/prod/web.yaml": null,
        "apps/shop/web.yaml": workloads,
        "clusters/prod/shop.yaml": kustomization("shop"),
      },
      { [`${BOOTSTRAP}/kustomization.yaml`]: bootstrapKustomization() },
    ],
  },
  {
    name: "recipe: a Namespace out of an app",
    outcome: "preserves",
    before: shop({ "apps/shop/namespace.yaml": namespace(), "apps/shop/data.yaml": placed(claim()) }),
    changes: [
      { "apps/shop/namespace.yaml": namespace(GUARD) },
      {
        "apps/shop/namespace.yaml": null,
        "apps/namespaces/shop.yaml": namespace(GUARD),
        "clusters/prod/namespaces.yaml": kustomization("namespaces"),
      },
    ],
  },
  ...[{ deletionPolicy: "Orphan" }, { prune: false }].map((setting) => ({
    name: `recipe: renaming a Kustomization after setting ${Object.keys(setting)}`,
    outcome: "renames",
    before: shop({ "apps/shop/data.yaml": placed(claim()) }),
    changes: [
      { "clusters/prod/shop.yaml": kustomization("shop", setting) },
      { "clusters/prod/shop.yaml": kustomization("store", { path: "./apps/shop" }) },
    ],
  })),
  {
    name: "recipe: moving guarded objects between Kustomizations",
    outcome: "preserves",
    before: shop({ "apps/shop/data.yaml": placed(claim()) }),
    changes: [
      { "apps/shop/data.yaml": placed(claim("data", GUARD)) },
      {
        "apps/shop/data.yaml": null,
        "apps/db/data.yaml": placed(claim("data", GUARD)),
        "clusters/prod/db.yaml": kustomization("db"),
      },
    ],
  },
  {
    name: "recipe: moving a remote base between Kustomizations",
    outcome: "preserves",
    before: shop({
      "base/kustomization.yaml": { resources: ["data.yaml"] },
      "base/data.yaml": placed(claim()),
      "apps/shop/kustomization.yaml": { resources: ["web.yaml", REMOTE_BASE] },
    }),
    changes: [
      { "clusters/prod/shop.yaml": kustomization("shop", { prune: false }) },
      {
        "apps/shop/kustomization.yaml": { resources: ["web.yaml"] },
        "apps/db/kustomization.yaml": { resources: [REMOTE_BASE] },
        "clusters/prod/db.yaml": kustomization("db"),
      },
      { "clusters/prod/shop.yaml": kustomization("shop") },
    ],
  },
  {
    name: "recipe: moving the bootstrap directory",
    outcome: "preserves",
    before: shop({ "apps/shop/data.yaml": placed(claim()) }),
    changes: [
      {
        ...bootstrapFiles(BOOTSTRAP, moved),
        ...bootstrapFiles("clusters/eu/flux-system", moved),
        "clusters/eu/shop.yaml": kustomization("shop"),
      },
      { "clusters/prod": null },
    ],
  },
  {
    name: "a bootstrap directory that moves in one commit stops its root",
    outcome: "preserves",
    before: shop(),
    changes: [
      {
        "clusters/prod": null,
        ...bootstrapFiles("clusters/eu/flux-system", moved),
        "clusters/eu/shop.yaml": kustomization("shop"),
      },
    ],
  },
];
