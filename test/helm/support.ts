import { mergeLayers } from "../../src/helm/index.js";
import { renderChart } from "../../src/helm/render/index.js";
import { bootstrap, fluxKustomization, helmRelease } from "../support/manifests.js";
import { graphOf, treeOf } from "../support/repository.js";

export const THIS_REPOSITORY = { kind: "GitRepository", name: "flux-system", namespace: "flux-system" };

/** A Flux cluster that applies these objects. */
export const cluster = (...objects) => ({
  ...bootstrap(),
  "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps"),
  "apps/all.yaml": objects,
});

/** The release shop/web of the chart in `chart`. */
export const localRelease = (spec = {}, chart = {}) =>
  helmRelease("shop/web", "web", {
    chart: { spec: { chart: "./chart", sourceRef: THIS_REPOSITORY, ...chart } },
    ...spec,
  });

export const chartFiles = (templates, values = "") => ({
  "chart/Chart.yaml": { apiVersion: "v2", name: "web", version: "1.0.0" },
  "chart/values.yaml": values,
  ...Object.fromEntries(Object.entries(templates).map(([name, text]) => [`chart/templates/${name}`, text])),
});

export const ownerNamed = (files, name = "web", settings = {}) =>
  graphOf(files, settings).owners.find(({ id }) => id.name === name);

export const valuesOf = (owner) => mergeLayers(owner.unknowns[0].values);

/** Renders the chart at the top of `files` as `helm template rel -n ns --kube-version 1.33.0` does. */
export const render = (files, request = {}) =>
  renderChart({
    chart: { tree: treeOf(files), path: "." },
    values: {},
    release: { name: "rel", namespace: "ns" },
    capabilities: { kubeVersion: "1.33.0", apiVersions: [] },
    ...request,
  });
