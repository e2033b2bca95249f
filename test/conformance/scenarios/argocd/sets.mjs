// An ApplicationSet makes one Application for each directory.
import { claim, deployment } from "../manifests.mjs";
import { applicationSet, CASCADE } from "./manifests.mjs";

const PRESERVE = { syncPolicy: { preserveResourcesOnDeletion: true } };

const fleet = (spec) => ({
  "argocd/set.yaml": applicationSet(spec),
  "apps/shop/data.yaml": claim(),
  "apps/blog/web.yaml": deployment(),
});

const renamesDirectory = (name, outcome, spec) => ({
  name,
  outcome,
  before: fleet(spec),
  changes: [{ "apps/shop": null, "apps/store/data.yaml": claim() }],
});

const removesDirectory = (name, outcome, spec, change) => ({
  name,
  outcome,
  before: fleet(spec),
  changes: [{ "apps/shop": null, ...change }],
});

export default [
  renamesDirectory("a renamed directory puts its Application's objects at risk", "races"),
  {
    name: "recipe: a renamed directory keeps its objects if preservation was merged earlier",
    outcome: "renames",
    before: fleet(),
    changes: [
      { "argocd/set.yaml": applicationSet(PRESERVE) },
      { "apps/shop": null, "apps/store/data.yaml": claim() },
      { "argocd/set.yaml": applicationSet() },
    ],
  },
  removesDirectory("a removed directory takes its Application and objects", "deletes"),
  removesDirectory(
    "preservation in the same commit comes too late",
    "deletes",
    {},
    { "argocd/set.yaml": applicationSet(PRESERVE) },
  ),
  removesDirectory("a template finalizer defeats preservation", "deletes", { ...PRESERVE, finalizers: CASCADE }),
  removesDirectory("a create-update set deletes no Application", "preserves", {
    syncPolicy: { applicationsSync: "create-update" },
  }),
  {
    name: "a removed set takes its Applications and their objects",
    outcome: "deletes",
    before: fleet(),
    changes: [{ "argocd/set.yaml": null }],
  },
];
