// helm-controller upgrades, reinstalls or uninstalls a chart of the repository.
import { chart } from "../manifests.mjs";
import { helmRelease, shop } from "./manifests.mjs";

const RELEASE = "apps/shop/release.yaml";
const store = (spec) => ({ [RELEASE]: helmRelease("store", spec) });
const NO_CLAIM = { values: { persistence: false } };

const release = (name, outcome, changes, { spec, keep } = {}) => ({
  name,
  outcome,
  before: shop({ ...chart("charts/store", { keep }), ...store(spec) }),
  changes: [changes].flat(),
});

const renamedChart = chart("charts/store", { name: "warehouse" });
const uninstalls = { remediation: { strategy: "uninstall", retries: 1, remediateLastFailure: false } };
const keep = [{ op: "add", path: "/metadata/annotations", value: { "helm.sh/resource-policy": "keep" } }];
const keepsClaim = {
  kustomize: { patches: [{ target: { kind: "PersistentVolumeClaim" }, patch: JSON.stringify(keep) }] },
};

export default [
  release("a removed HelmRelease is uninstalled", "deletes", { [RELEASE]: null }),
  release("an uninstall leaves what has resource-policy: keep", "deletes", { [RELEASE]: null }, { keep: true }),
  release("a suspended HelmRelease goes alone", "deletes", [store({ suspend: true }), { [RELEASE]: null }]),
  release("a renamed HelmRelease is uninstalled", "deletes", { [RELEASE]: helmRelease("depot") }),
  release("a HelmRelease goes with its Kustomization", "deletes", { "clusters/prod/shop.yaml": null }),
  release("a new release name reinstalls", "deletes", store({ releaseName: "depot" })),
  release(
    "a new target namespace reinstalls, and leaves behind what names no namespace",
    "deletes",
    store({ releaseName: "store", targetNamespace: "$ID-other" }),
  ),
  release("a target namespace that is spelt out renames the release", "deletes", store({ targetNamespace: "$ID" })),
  release("a new storage namespace reinstalls", "deletes", store({ storageNamespace: "$ID-other" })),
  release("a release name that is spelt out changes nothing", "preserves", store({ releaseName: "store" })),
  release("a new chart name reinstalls", "deletes", renamedChart),
  release("a reinstall leaves what has resource-policy: keep", "deletes", store({ releaseName: "depot" }), {
    keep: true,
  }),
  release("InPlaceUpdate upgrades across chart names", "preserves", renamedChart, {
    spec: { upgrade: { chartNameChangeStrategy: "InPlaceUpdate" } },
  }),
  release("a new chart version upgrades in place", "preserves", chart("charts/store", { version: "1.1.0" })),
  release("an edited value upgrades in place", "preserves", store({ values: { colour: "red" } })),
  release("an upgrade deletes a claim that a value turns off", "deletes", store(NO_CLAIM)),
  release("an upgrade leaves such a claim under resource-policy: keep", "preserves", store(NO_CLAIM), { keep: true }),
  release("an upgrade deletes a claim whose template goes", "deletes", { "charts/store/templates/data.yaml": null }),
  release(
    "an edited chart is not applied until its version changes",
    "preserves",
    { "charts/store/templates/data.yaml": null },
    { spec: { chart: { spec: { reconcileStrategy: "ChartVersion" } } } },
  ),
  release("recipe: renaming a suspended HelmRelease under its old release name", "renames", [
    store({ suspend: true }),
    { [RELEASE]: helmRelease("depot", { releaseName: "store" }) },
  ]),
  release("recipe: keeping a claim that leaves a chart, by a post-renderer", "preserves", [
    store({ postRenderers: [keepsClaim] }),
    store({ postRenderers: [keepsClaim], ...NO_CLAIM }),
    store(NO_CLAIM),
  ]),
  release("an upgrade that is refused deletes nothing", "preserves", store({ values: { class: "fast" } })),
  release(
    "an upgrade that is refused uninstalls under that remediation",
    "deletes",
    store({ upgrade: uninstalls, values: { class: "fast" } }),
    {
      spec: { upgrade: uninstalls },
    },
  ),
];
