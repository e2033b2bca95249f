// The API server refuses an update.
import { claim, definition, deployment, settings, withFields } from "../manifests.mjs";
import { GUARD, kustomization, marker, placed, shop } from "./manifests.mjs";

const FORCE = { force: true };
const data = (storageClassName, metadata) => placed(claim("data", metadata, { storageClassName }));

const updates = (name, outcome, spec, before, after) => ({
  name,
  outcome,
  before: shop({ "apps/shop/object.yaml": before }, spec),
  changes: [{ "apps/shop/object.yaml": after }],
});

const changesClass = (name, outcome, spec, metadata, earlier = metadata) =>
  updates(name, outcome, spec, data("slow", earlier), data("fast", metadata));

const widgets = (version) => definition("$ID.example.com", "Widget", { name: version });
const widget = placed({ apiVersion: "$ID.example.com/v1", kind: "Widget", metadata: { name: "first" } });

function volume(node) {
  const matchExpressions = [{ key: "kubernetes.io/hostname", operator: "In", values: [node] }];
  const spec = { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" }, local: { path: "/mnt/data" } };
  const nodeAffinity = { required: { nodeSelectorTerms: [{ matchExpressions }] } };
  return { apiVersion: "v1", kind: "PersistentVolume", metadata: { name: "$ID" }, spec: { ...spec, nodeAffinity } };
}

export default [
  changesClass("a refused update deletes nothing without force", "preserves", {}),
  changesClass("force recreates a claim whose class changes", "deletes", FORCE),
  changesClass("the force marker does too", "deletes", {}, marker("force", "enabled")),
  changesClass("the force marker works in the commit that adds it", "deletes", {}, marker("force", "enabled"), {}),
  changesClass("the force marker works in the commit that drops it", "deletes", {}, {}, marker("force", "enabled")),
  ...[{}, { ...FORCE, suspend: true }].map((spec) => ({
    name: `force races a commit that ${spec.suspend ? "suspends" : "turns it off"}`,
    outcome: "races",
    before: shop({ "apps/shop/object.yaml": data("slow") }, FORCE),
    changes: [{ "apps/shop/object.yaml": data("fast"), "clusters/prod/shop.yaml": kustomization("shop", spec) }],
  })),
  changesClass("force ignores the prune marker and prune: false", "deletes", { ...FORCE, prune: false }, GUARD),
  changesClass("force spares ssa: IfNotPresent", "preserves", FORCE, marker("ssa", "IfNotPresent")),
  changesClass("force spares ssa: Ignore", "preserves", FORCE, marker("ssa", "Ignore"), {}),
  changesClass("force spares reconcile: disabled", "preserves", FORCE, marker("reconcile", "disabled"), {}),
  updates("force recreates a claim that loses its class", "deletes", FORCE, data("slow"), data()),
  updates("force recreates a claim that gains a class other than the default", "deletes", FORCE, data(), data("fast")),
  updates("force keeps a claim that gains the default class", "depends", FORCE, data(), data("standard")),
  updates("force recreates a volume whose node changes", "deletes", FORCE, volume("north"), volume("south")),
  updates(
    "force leaves an update that is accepted",
    "preserves",
    FORCE,
    placed(settings()),
    placed(settings("settings", {})),
  ),
  updates(
    "force recreates a Deployment whose selector changes",
    "deletes",
    FORCE,
    placed(deployment("blog")),
    withFields(placed(deployment("news")), { metadata: { name: "blog" } }),
  ),
  {
    name: "force recreates a CRD that drops its stored version, and its instances go",
    outcome: "deletes",
    before: shop({ "apps/shop/definition.yaml": widgets("v1"), "apps/shop/widget.yaml": widget }, FORCE),
    changes: [
      {
        "apps/shop/definition.yaml": widgets("v2"),
        "apps/shop/widget.yaml": { ...widget, apiVersion: "$ID.example.com/v2" },
      },
    ],
  },
];
