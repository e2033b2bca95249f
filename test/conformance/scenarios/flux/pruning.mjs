// A Kustomization stays, and objects leave its build or change.
import { claim, definition, deployment, namespace, settings, statefulSet, withFields } from "../manifests.mjs";
import { BOOTSTRAP, bootstrapKustomization, GUARD, kustomization, marker, placed, shop } from "./manifests.mjs";

const DATA = "apps/shop/data.yaml";
const data = (metadata, spec) => placed(claim("data", metadata, spec));
const IF_NOT_PRESENT = marker("ssa", "IfNotPresent");

const removesClaim = (name, outcome, metadata, spec) => ({
  name,
  outcome,
  before: shop({ [DATA]: data(metadata) }, spec),
  changes: [{ [DATA]: null }],
});

const marksThenRemoves = (name, outcome, metadata, original = {}) => ({
  name,
  outcome,
  before: shop({ [DATA]: data(original) }),
  changes: [{ [DATA]: data(withFields(original, metadata)) }, { [DATA]: null }],
});

const edits = (name, outcome, change, spec) => ({
  name,
  outcome,
  before: shop({ [DATA]: data() }, spec),
  changes: [change],
});

const retains = (name, outcome, persistentVolumeClaimRetentionPolicy, replicas) => {
  const logs = (spec) => placed(statefulSet("logs", { persistentVolumeClaimRetentionPolicy, ...spec }));
  const change = { "apps/shop/logs.yaml": replicas === undefined ? null : logs({ replicas }) };
  return { name, outcome, before: shop({ "apps/shop/logs.yaml": logs() }), changes: [change] };
};

export default [
  removesClaim("a claim that leaves the build is pruned", "deletes"),
  removesClaim("prune: false stops a prune", "preserves", {}, { prune: false }),
  removesClaim("the prune annotation stops a prune", "preserves", GUARD),
  removesClaim("the prune marker works as a label, in any case", "preserves", {
    labels: marker("prune", "Disabled").annotations,
  }),
  removesClaim("commonMetadata can carry the marker", "preserves", {}, { commonMetadata: GUARD }),
  removesClaim('a marker of "false" does not stop a prune', "deletes", marker("prune", "false")),
  removesClaim("Helm's keep does not stop a prune", "deletes", { annotations: { "helm.sh/resource-policy": "keep" } }),
  removesClaim("deletionPolicy: Orphan does not stop a prune", "deletes", {}, { deletionPolicy: "Orphan" }),
  removesClaim("ssa: IfNotPresent does not stop a prune", "deletes", IF_NOT_PRESENT),
  marksThenRemoves("a marker that was merged earlier stops a prune", "preserves", GUARD),
  marksThenRemoves("reconcile: disabled in git is no guard", "deletes", marker("reconcile", "disabled")),
  marksThenRemoves("ssa: Ignore in git is no guard", "deletes", marker("ssa", "Ignore")),
  marksThenRemoves("a marker never reaches an IfNotPresent claim", "deletes", GUARD, IF_NOT_PRESENT),
  edits("a missing path prunes nothing", "preserves", { "apps/shop": null }),
  edits("a build that fails prunes nothing", "preserves", { [DATA]: null, "apps/shop/notes.yaml": "owner: billing\n" }),
  edits("a new kustomization.yaml drops what it does not list", "deletes", {
    "apps/shop/kustomization.yaml": { resources: ["web.yaml"] },
  }),
  edits("a misspelt resources key empties the build", "deletes", {
    "apps/shop/kustomization.yaml": { resource: ["web.yaml"] },
  }),
  edits("a manifest that becomes JSON is pruned", "deletes", {
    [DATA]: null,
    "apps/shop/data.json": JSON.stringify(data()),
  }),
  edits("a manifest that loses its apiVersion fails the build", "preserves", {
    [DATA]: { ...data(), apiVersion: undefined },
  }),
  edits("an ignored file is pruned", "deletes", { ".sourceignore": "data.yaml\n" }),
  edits("a new target namespace replaces every object", "deletes", {
    "clusters/prod/shop.yaml": kustomization("shop", { targetNamespace: "$ID-other" }),
  }),
  edits("a file that moves within one build keeps its object", "preserves", {
    [DATA]: null,
    "apps/shop/storage/data.yaml": data(),
  }),
  edits("prune: false beside a removal is a race", "races", {
    [DATA]: null,
    "clusters/prod/shop.yaml": kustomization("shop", { prune: false }),
  }),
  {
    name: "a suspended Kustomization prunes when it is resumed",
    outcome: "deletes",
    before: shop({ [DATA]: data() }),
    changes: [
      { "clusters/prod/shop.yaml": kustomization("shop", { suspend: true }) },
      { [DATA]: null, "clusters/prod/shop.yaml": kustomization("shop") },
    ],
  },
  {
    name: "a root that turns its own pruning on forgets what leaves with that commit",
    outcome: "preserves",
    before: { "clusters/prod/settings.yaml": placed(settings()) },
    changes: [
      { [`${BOOTSTRAP}/kustomization.yaml`]: bootstrapKustomization({ prune: false }) },
      { [`${BOOTSTRAP}/kustomization.yaml`]: bootstrapKustomization(), "clusters/prod/settings.yaml": null },
    ],
  },
  {
    name: "a pruned CRD takes another Kustomization's guarded instance",
    outcome: "deletes",
    before: shop({
      "clusters/prod/definition.yaml": definition("$ID.example.com", "Widget"),
      "apps/shop/widget.yaml": placed({
        apiVersion: "$ID.example.com/v1alpha1",
        kind: "Widget",
        metadata: { name: "first", ...GUARD },
      }),
    }),
    changes: [{ "clusters/prod/definition.yaml": null }],
  },
  {
    name: "a guarded Namespace stays",
    outcome: "deletes",
    before: shop({ "apps/shop/blog.yaml": [namespace(GUARD), placed(deployment("blog"))] }),
    changes: [{ "apps/shop/blog.yaml": null }],
  },
  retains("a removed StatefulSet leaves its claims", "deletes", {}),
  retains("whenDeleted: Delete takes a StatefulSet's claims", "deletes", { whenDeleted: "Delete" }),
  retains("whenScaled: Delete takes the claims of the pods that go", "deletes", { whenScaled: "Delete" }, 1),
  retains("whenDeleted: Delete keeps the claims on a scale-down", "preserves", { whenDeleted: "Delete" }, 0),
];
