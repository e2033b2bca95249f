import { namespace, settings } from "../manifests.mjs";

export const CASCADE = ["resources-finalizer.argocd.argoproj.io"];

export const syncOptions = (options) => ({ annotations: { "argocd.argoproj.io/sync-options": options } });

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

/** Puts a scenario under a root that applies `argocd`. A ConfigMap keeps the root from being empty, when it would not prune. */
export function underRoot(scenario) {
  const root = application("root", { source: source("argocd") });
  const before = { "root.yaml": root, "argocd/anchor.yaml": settings("anchor"), ...scenario.before };
  return { engine: "Argo CD", ...scenario, before, byHand: [namespace({ name: "$ID-other" }), root] };
}
