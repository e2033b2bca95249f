// Scenarios share one cluster. `$ID` in a name keeps them apart, and `$REPO` is each one's own repository.

export const CASCADE = ["resources-finalizer.argocd.argoproj.io"];

export const syncOptions = (options) => ({ annotations: { "argocd.argoproj.io/sync-options": options } });

export function namespace(metadata = {}) {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name: "$ID", ...metadata } };
}

export function settings(name = "settings", data = { colour: "green" }) {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data };
}

export function claim(name = "data", metadata = {}, spec = {}) {
  return {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name, ...metadata },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, ...spec },
  };
}

export function deployment(name = "web") {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image: `registry.example.com/${name}:1` }] } };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template },
  };
}

/** A CRD that takes any fields. */
export function definition(group, kind, version = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name: "v1alpha1", served: true, storage: true, schema, ...version }],
    },
  };
}

export function source(path, fields = {}) {
  return { repoURL: "$REPO", targetRevision: "HEAD", path, ...fields };
}

/** Builds `apps/<name>` into the scenario's namespace, and prunes. */
export function application(name, { metadata = {}, automated = { prune: true }, options = [], ...spec } = {}) {
  return {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name: `$ID-${name}`, namespace: "argocd", ...metadata },
    spec: {
      project: "default",
      destination: { server: "https://kubernetes.default.svc", namespace: "$ID" },
      // With an empty `retry`, a failed sync is final at once.
      syncPolicy: { automated, syncOptions: ["CreateNamespace=true", ...options], retry: {} },
      ...(!spec.sources && { source: source(`apps/${name}`) }),
      ...spec,
    },
  };
}

/** One Application for each directory under `apps`. */
export function applicationSet({ finalizers, ...spec } = {}) {
  const generated = application("{{path.basename}}");
  return {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "ApplicationSet",
    metadata: { name: "$ID-set", namespace: "argocd" },
    spec: {
      generators: [{ git: { repoURL: "$REPO", revision: "HEAD", directories: [{ path: "apps/*" }] } }],
      template: { metadata: { name: generated.metadata.name, finalizers }, spec: generated.spec },
      ...spec,
    },
  };
}
