// An Application stays, and objects leave its render or change.
import { claim, definition, deployment, namespace, settings } from "../manifests.mjs";
import { application, source, syncOptions } from "./manifests.mjs";

const shop = (files, options) => ({
  "argocd/shop.yaml": application("shop", options),
  "apps/shop/web.yaml": deployment(),
  ...files,
});

const removesClaim = (name, outcome, metadata, options) => ({
  name,
  outcome,
  before: shop({ "apps/shop/data.yaml": claim("data", metadata) }, options),
  changes: [{ "apps/shop/data.yaml": null }],
});

const emptiesPath = (name, outcome, automated) => ({
  name,
  outcome,
  before: shop({ "apps/shop/data.yaml": claim(), "apps/shop/README.md": "The shop.\n" }, { automated }),
  changes: [{ "apps/shop/data.yaml": null, "apps/shop/web.yaml": null }],
});

const editsSibling = (name, outcome, metadata) => ({
  name,
  outcome,
  before: shop({ "apps/shop/data.yaml": claim("data", metadata), "apps/shop/settings.yaml": settings() }),
  changes: [{ "apps/shop/settings.yaml": settings("settings", { colour: "red" }) }],
});

const widgets = definition("$ID.example.com", "Widget");
const removesDefinition = (name, outcome, metadata) => ({
  name,
  outcome,
  before: shop({
    "apps/shop/definition.yaml": { ...widgets, metadata: { ...widgets.metadata, ...metadata } },
    "apps/shop/widget.yaml": { apiVersion: "$ID.example.com/v1alpha1", kind: "Widget", metadata: { name: "first" } },
  }),
  changes: [{ "apps/shop/definition.yaml": null }],
});

const kustomization = { resources: ["web.yaml", "data.yaml"] };

export default [
  {
    name: "a pruned Namespace takes another Application's guarded claim",
    outcome: "deletes",
    before: shop({
      "apps/shop/namespace.yaml": namespace({ name: "$ID-shared" }),
      "argocd/db.yaml": application("db", {
        destination: { server: "https://kubernetes.default.svc", namespace: "$ID-shared" },
      }),
      "apps/db/data.yaml": claim("data", syncOptions("Prune=false,Delete=false")),
    }),
    changes: [{ "apps/shop/namespace.yaml": null }],
  },
  {
    name: "a Namespace with Prune=false stays",
    outcome: "preserves",
    before: shop({ "apps/shop/namespace.yaml": namespace(syncOptions("Prune=false")), "apps/shop/data.yaml": claim() }),
    changes: [{ "apps/shop/namespace.yaml": null }],
  },
  removesClaim("a claim that leaves git is pruned", "deletes"),
  removesClaim("Prune=false stops a prune", "preserves", syncOptions("Prune=false")),
  removesClaim("Delete=false does not stop a prune", "deletes", syncOptions("Delete=false")),
  removesClaim("a misspelt guard does not stop a prune", "deletes", syncOptions("prune=false")),
  removesClaim("Helm's keep does not stop a prune", "deletes", { annotations: { "helm.sh/resource-policy": "keep" } }),
  removesClaim("Prune=false on the Application stops a prune", "preserves", {}, { options: ["Prune=false"] }),
  removesClaim("automated sync without prune deletes nothing", "preserves", {}, { automated: {} }),
  emptiesPath("an emptied path is refused", "preserves", { prune: true }),
  emptiesPath("an emptied path is pruned under allowEmpty", "deletes", { prune: true, allowEmpty: true }),
  {
    name: "an emptied path is pruned beside a source that renders",
    outcome: "deletes",
    before: shop(
      { "storage/data.yaml": claim(), "storage/README.md": "Claims.\n" },
      { sources: [source("apps/shop"), source("storage")] },
    ),
    changes: [{ "storage/data.yaml": null }],
  },
  {
    name: "a missing path prunes nothing, even under allowEmpty",
    outcome: "preserves",
    before: shop({ "apps/shop/data.yaml": claim() }, { automated: { prune: true, allowEmpty: true } }),
    changes: [{ "apps/shop": null }],
  },
  {
    name: "a build that fails prunes nothing",
    outcome: "preserves",
    before: shop({ "apps/shop/data.yaml": claim(), "apps/shop/kustomization.yaml": kustomization }),
    changes: [{ "apps/shop/data.yaml": null }],
  },
  {
    name: "a new name prefix replaces every object",
    outcome: "deletes",
    before: shop({ "apps/shop/data.yaml": claim(), "apps/shop/kustomization.yaml": kustomization }),
    changes: [{ "apps/shop/kustomization.yaml": { ...kustomization, namePrefix: "eu-" } }],
  },
  {
    name: "a file that Argo CD skips as broken loses its object",
    outcome: "deletes",
    before: shop({ "apps/shop/data.yaml": claim() }),
    changes: [{ "apps/shop/data.yaml": { ...claim(), kind: undefined, Kind: "PersistentVolumeClaim" } }],
  },
  removesDefinition("a CRD that leaves git stays", "preserves"),
  removesDefinition("a CRD that names a namespace is pruned with its instances", "deletes", { namespace: "$ID" }),
  editsSibling(
    "Force with Replace recreates a claim when a sibling changes",
    "deletes",
    syncOptions("Force=true,Replace=true"),
  ),
  editsSibling("Force alone leaves a claim when a sibling changes", "preserves", syncOptions("Force=true")),
  {
    name: "Force recreates a claim whose immutable field changes",
    outcome: "deletes",
    before: shop({ "apps/shop/data.yaml": claim("data", syncOptions("Force=true"), { storageClassName: "slow" }) }),
    changes: [{ "apps/shop/data.yaml": claim("data", syncOptions("Force=true"), { storageClassName: "fast" }) }],
  },
];
