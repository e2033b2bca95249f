// A parent removes or renames a child, or objects move between Applications.
import { claim, deployment } from "../manifests.mjs";
import { application, CASCADE, source, syncOptions } from "./manifests.mjs";

const shop = (metadata, claimMetadata) => ({
  "argocd/shop.yaml": application("shop", { metadata }),
  "apps/shop/web.yaml": deployment(),
  "apps/shop/data.yaml": claim("data", claimMetadata),
});

const removesChild = (name, outcome, metadata, claimMetadata) => ({
  name,
  outcome,
  before: shop(metadata, claimMetadata),
  changes: [{ "argocd/shop.yaml": null, "apps/shop": null }],
});

const renamesChild = (name, outcome, metadata) => ({
  name,
  outcome,
  before: shop(metadata),
  changes: [{ "argocd/shop.yaml": application("store", { metadata, source: source("apps/shop") }) }],
});

const movesClaim = (name, outcome, order, metadata) => ({
  name,
  outcome,
  order,
  before: { ...shop({}, metadata), "argocd/db.yaml": application("db"), "apps/db/server.yaml": deployment("db") },
  changes: [{ "apps/shop/data.yaml": null, "apps/db/data.yaml": claim("data", metadata) }],
});

const cascading = { finalizers: CASCADE };
const guarded = syncOptions("Prune=false,Delete=false");

export default [
  removesChild("a child with the finalizer takes its objects", "deletes", cascading),
  removesChild("a child without the finalizer goes alone", "deletes", {}),
  removesChild("Prune=false does not stop a cascade", "deletes", cascading, syncOptions("Prune=false")),
  removesChild("Delete=false saves a claim from a cascade", "deletes", cascading, syncOptions("Delete=false")),
  removesChild("a child with Prune=false stays", "preserves", { ...cascading, ...syncOptions("Prune=false") }),
  renamesChild("a renamed child with the finalizer races its successor", "races", cascading),
  renamesChild("a renamed child without the finalizer hands its objects over", "renames", {}),
  movesClaim("a moved claim is lost if its old Application syncs first", "races", ["shop", "db"]),
  movesClaim("a moved claim may survive if its new Application syncs first", "races", ["db", "shop"]),
  movesClaim(
    "a moved claim with Prune=false survives either order",
    "preserves",
    ["shop", "db"],
    syncOptions("Prune=false"),
  ),
  {
    name: "recipe: an Application whose finalizer was removed earlier is renamed with no loss",
    outcome: "renames",
    before: shop(cascading),
    changes: [
      { "argocd/shop.yaml": application("shop") },
      { "argocd/shop.yaml": application("store", { metadata: cascading, source: source("apps/shop") }) },
    ],
  },
  {
    name: "recipe: a claim that was guarded earlier moves to another Application",
    outcome: "preserves",
    order: ["shop", "db"],
    before: { ...shop(cascading), "argocd/db.yaml": application("db"), "apps/db/server.yaml": deployment("db") },
    changes: [
      { "apps/shop/data.yaml": claim("data", guarded) },
      { "apps/shop/data.yaml": null, "apps/db/data.yaml": claim("data", guarded) },
    ],
  },
];
