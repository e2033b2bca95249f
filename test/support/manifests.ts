import { REMOTE } from "./repository.js";

/** `id` is `name` or `namespace/name`. `metadata` in `fields` is merged with it. */
export function manifest(apiVersion, kind, id, { metadata = {}, ...fields } = {}) {
  const [name, namespace] = id.split("/").reverse();
  return { apiVersion, kind, metadata: { name, ...(namespace && { namespace }), ...metadata }, ...fields };
}

export const namespace = (name, fields = {}) => manifest("v1", "Namespace", name, fields);
export const deployment = (id, fields = {}) => manifest("apps/v1", "Deployment", id, fields);
export const claim = (id, fields = {}) => manifest("v1", "PersistentVolumeClaim", id, fields);
export const configMap = (id, data = {}) => manifest("v1", "ConfigMap", id, { data });
export const annotated = (object, annotations) => ({ ...object, metadata: { ...object.metadata, annotations } });

export const kustomization = (resources, fields = {}) => ({
  apiVersion: "kustomize.config.k8s.io/v1beta1",
  kind: "Kustomization",
  resources,
  ...fields,
});

export const fluxKustomization = (name, path, spec = {}) =>
  manifest("kustomize.toolkit.fluxcd.io/v1", "Kustomization", `flux-system/${name}`, {
    spec: { interval: "10m", path, prune: true, sourceRef: { kind: "GitRepository", name: "flux-system" }, ...spec },
  });

export const helmRelease = (id, chart, spec = {}) =>
  manifest("helm.toolkit.fluxcd.io/v2", "HelmRelease", id, {
    spec: {
      interval: "1h",
      chart: { spec: { chart, sourceRef: { kind: "HelmRepository", name: "charts" } } },
      ...spec,
    },
  });

export const helmRepository = (id) =>
  manifest("source.toolkit.fluxcd.io/v1", "HelmRepository", id, { spec: { url: "https://charts.example.com" } });

/** The files of a bootstrapped Flux cluster whose root applies `directory`. */
export function bootstrap(directory = "clusters/prod") {
  const source = manifest("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system/flux-system", {
    spec: { interval: "1m", url: REMOTE, ref: { branch: "main" } },
  });
  return {
    [`${directory}/flux-system/gotk-sync.yaml`]: [source, fluxKustomization("flux-system", `./${directory}`)],
    [`${directory}/flux-system/kustomization.yaml`]: kustomization(["gotk-sync.yaml"]),
  };
}

/** An Application that syncs and prunes by itself. */
export const application = (name, path, { finalizer = false, ...spec } = {}) =>
  manifest("argoproj.io/v1alpha1", "Application", `argocd/${name}`, {
    metadata: finalizer ? { finalizers: ["resources-finalizer.argocd.argoproj.io"] } : {},
    spec: {
      project: "default",
      source: { repoURL: REMOTE, path, targetRevision: "main" },
      destination: { server: "https://kubernetes.default.svc", namespace: "default" },
      syncPolicy: { automated: { prune: true } },
      ...spec,
    },
  });

/** The `Chart.yaml` of a chart that cannot be rendered until its dependency is fetched. */
export const unfetchedChart = (name) => ({
  apiVersion: "v2",
  name,
  version: "1.0.0",
  dependencies: [{ name: "base", version: "1.0.0", repository: "https://charts.example.com" }],
});
