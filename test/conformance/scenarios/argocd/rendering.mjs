// An edit changes what Argo CD takes for an Application's objects.
import { chart, claim, deployment, settings, withFields } from "../manifests.mjs";
import { application, applicationSet, CASCADE, source } from "./manifests.mjs";

const shop = (files, options) => ({
  "argocd/shop.yaml": application("shop", options),
  "apps/shop/web.yaml": deployment(),
  ...files,
});

const hook = (type) => ({ "apps/shop/data.yaml": claim("data", { annotations: { "argocd.argoproj.io/hook": type } }) });
const editsClaim = (name, outcome, ...changes) => ({
  name,
  outcome,
  before: shop({ "apps/shop/data.yaml": claim() }),
  changes,
});

const fromChart = (helm) => ({ "argocd/shop.yaml": application("shop", { source: source("charts/store", { helm }) }) });
const editsValues = (name, outcome, helm, options) => ({
  name,
  outcome,
  before: { ...chart("charts/store", options), ...fromChart() },
  changes: [fromChart(helm)],
});

// The garbage collector leaves an object alone if it cannot look its owner up.
const OWNER = {
  apiVersion: "example.com/v1",
  kind: "Database",
  name: "shop",
  uid: "00000000-0000-0000-0000-000000000001",
};

const ksops = {
  apiVersion: "viaduct.ai/v1",
  kind: "ksops",
  metadata: { name: "secrets" },
  files: ["token.sops.yaml"],
};

const cluster = (name) => ({
  "argocd/cluster.yaml": {
    apiVersion: "v1",
    kind: "Secret",
    metadata: {
      name: "$ID-edge",
      namespace: "argocd",
      labels: { "argocd.argoproj.io/secret-type": "cluster", tier: "edge" },
    },
    stringData: { name, server: "https://kubernetes.default.svc" },
  },
});
const perCluster = withFields(
  applicationSet({ generators: [{ clusters: { selector: { matchLabels: { tier: "edge" } } } }] }),
  {
    spec: {
      template: {
        metadata: { name: "$ID-shop-{{name}}" },
        spec: { destination: { server: "{{server}}" }, source: source("apps/shop") },
      },
    },
  },
);

export default [
  editsClaim("a claim that becomes a PostDelete hook is pruned", "deletes", hook("PostDelete")),
  editsClaim("a claim that becomes a misspelt hook is pruned", "deletes", hook("Presync")),
  editsClaim("Skip in git is no guard", "deletes", hook("Skip"), { "apps/shop/data.yaml": null }),
  editsValues("a value that turns a claim off prunes it", "deletes", { values: "persistence: false" }),
  editsValues("resource-policy: keep does not stop that", "deletes", { values: "persistence: false" }, { keep: true }),
  editsValues("an empty valuesObject suppresses values", "preserves", {
    values: "persistence: false",
    valuesObject: {},
  }),
  editsValues("a new release name replaces a chart's objects", "deletes", { releaseName: "depot" }),
  {
    name: "a cascade spares an object that has an owner reference",
    outcome: "deletes",
    before: shop(
      { "apps/shop/data.yaml": claim("data", { ownerReferences: [OWNER] }) },
      { metadata: { finalizers: CASCADE } },
    ),
    changes: [{ "argocd/shop.yaml": null }],
  },
  {
    name: "footgun: recurse beside a KSOPS generator skips Kustomize, and the sync fails",
    outcome: "preserves",
    before: shop({ "apps/shop/settings.yaml": settings() }),
    changes: [
      {
        "argocd/shop.yaml": application("shop", { source: source("apps/shop", { directory: { recurse: true } }) }),
        "apps/shop/secrets.yaml": ksops,
        "apps/shop/kustomization.yaml": { resources: ["web.yaml", "settings.yaml"], generators: ["secrets.yaml"] },
      },
    ],
  },
  {
    name: "a renamed cluster renames its Application, which races its successor",
    outcome: "races",
    alone: true,
    before: { ...cluster("north"), "argocd/set.yaml": perCluster, "apps/shop/data.yaml": claim() },
    changes: [cluster("north-1")],
  },
];
