// A Kustomization is removed or renamed, or objects move between Kustomizations.
import { claim, deployment } from "../manifests.mjs";
import { GUARD, gitRepository, kustomization, marker, placed, shop } from "./manifests.mjs";

const SHOP = "clusters/prod/shop.yaml";
const data = (metadata) => placed(claim("data", metadata));
const IF_NOT_PRESENT = marker("ssa", "IfNotPresent");

const removesShop = (name, outcome, spec, metadata) => ({
  name,
  outcome,
  before: shop({ "apps/shop/data.yaml": data(metadata) }, spec),
  changes: [{ [SHOP]: null }],
});

const movesClaim = (name, outcome, { from, to, metadata, afterwards = [] }) => ({
  name,
  outcome,
  before: shop(
    {
      "apps/shop/data.yaml": data(metadata),
      "clusters/prod/db.yaml": kustomization("db", to),
      "apps/db/server.yaml": placed(deployment("db")),
    },
    from,
  ),
  changes: [{ "apps/shop/data.yaml": null, "apps/db/data.yaml": data(metadata) }, ...afterwards],
});

const after = (name) => ({ dependsOn: [{ name }] });

const overrides = {
  target: { kind: "Kustomization" },
  patch: '[{"op": "add", "path": "/spec/deletionPolicy", "value": "Delete"}]',
};

export default [
  removesShop("a removed Kustomization takes its objects", "deletes"),
  removesShop("the prune marker saves a claim from its Kustomization's removal", "deletes", {}, GUARD),
  removesShop("one with prune: false goes alone", "renames", { prune: false }),
  removesShop("one with deletionPolicy: Orphan goes alone", "renames", { deletionPolicy: "Orphan" }),
  removesShop("deletionPolicy: Delete beats prune: false", "deletes", { prune: false, deletionPolicy: "Delete" }),
  removesShop("WaitForTermination beats prune: false", "deletes", {
    prune: false,
    deletionPolicy: "WaitForTermination",
  }),
  {
    ...removesShop("a suspended one goes alone", "renames"),
    changes: [{ [SHOP]: kustomization("shop", { suspend: true }) }, { [SHOP]: null }],
  },
  {
    ...removesShop("a renamed Kustomization races its successor", "races"),
    changes: [{ [SHOP]: kustomization("store", { path: "./apps/shop" }) }],
  },
  {
    ...removesShop("Orphan in the commit that renames comes too late", "races"),
    changes: [{ [SHOP]: kustomization("store", { path: "./apps/shop", deletionPolicy: "Orphan" }) }],
  },
  {
    name: "a removed parent takes its children's objects",
    outcome: "deletes",
    before: shop({ "apps/shop/db.yaml": kustomization("db"), "apps/db/data.yaml": data() }),
    changes: [{ [SHOP]: null }],
  },
  {
    name: "a parent's patch overrides Orphan",
    outcome: "deletes",
    before: shop(
      { "apps/shop/db.yaml": kustomization("db", { deletionPolicy: "Orphan" }), "apps/db/data.yaml": data() },
      { patches: [overrides] },
    ),
    changes: [{ "apps/shop/db.yaml": null }],
  },
  {
    name: "a removed source deletes nothing else",
    outcome: "deletes",
    before: shop(
      { "clusters/prod/source.yaml": gitRepository("apps"), "apps/shop/data.yaml": data() },
      { sourceRef: { kind: "GitRepository", name: "apps" } },
    ),
    changes: [{ "clusters/prod/source.yaml": null }],
  },
  movesClaim("a moved claim is a race", "races", {}),
  movesClaim("a moved claim is lost if its new owner waits for the old", "deletes", { to: after("shop") }),
  movesClaim("a moved claim survives if its old owner waits for the new", "preserves", { from: after("db") }),
  movesClaim("a moved IfNotPresent claim never gets its new owner's labels, so the old one prunes it", "deletes", {
    from: after("db"),
    metadata: IF_NOT_PRESENT,
  }),
  movesClaim("a moved claim belongs to its new owner", "deletes", {
    from: after("db"),
    afterwards: [{ "apps/db/data.yaml": null }],
  }),
];
