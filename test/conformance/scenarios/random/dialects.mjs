// How a random repository is written for each controller, and which settings and markers it draws from.
import { application, CASCADE, source, syncOptions } from "../argocd/manifests.mjs";
import { GUARD, helmRelease, kustomization, marker, placed } from "../flux/manifests.mjs";
import { chart, claim, deployment, namespace, settings, statefulSet, withFields } from "../manifests.mjs";

/** `edited` is an update that the API server accepts, and `reshaped` one that it refuses or that reinstalls. */
const MANIFESTS = {
  namespace: ({ name, edited }) => namespace({ name, labels: edited && { tier: "front" } }),
  claim: ({ name, edited, reshaped }) =>
    claim(name, { labels: edited && { tier: "front" } }, { storageClassName: reshaped ? "fast" : "slow" }),
  settings: ({ name, edited }) => settings(name, { colour: edited ? "red" : "green" }),
  deployment: ({ name, edited, reshaped }) =>
    withFields(deployment(reshaped ? "other" : name), { metadata: { name }, spec: { replicas: edited ? 2 : 1 } }),
  statefulSet: ({ name, edited, reshaped }) =>
    statefulSet(name, {
      replicas: edited ? 1 : 2,
      serviceName: reshaped ? "other" : name,
      persistentVolumeClaimRetentionPolicy: { whenScaled: "Delete", whenDeleted: "Delete" },
    }),
  release: ({ name, edited, reshaped }) =>
    helmRelease(name, { releaseName: reshaped && `${name}-new`, values: { persistence: !edited } }),
};

function filesOf({ owners, objects }, rootDirectory, manifestOf) {
  const files = objects.some(({ kind }) => kind === "release") ? chart("charts/store") : {};
  for (const owner of owners)
    files[`${owner.parent ? `apps/${owner.parent}` : rootDirectory}/${owner.name}.yaml`] = manifestOf(owner);
  for (const object of objects) {
    const manifest = withFields(MANIFESTS[object.kind](object), { metadata: object.marks });
    const file = `apps/${object.directory}/${object.namespace ? object.name : "namespace"}.yaml`;
    files[file] = object.namespace ? placed(manifest, object.namespace) : manifest;
  }
  for (const { directory, listed, readme } of owners) {
    const prefix = `apps/${directory}/`;
    const resources = Object.keys(files)
      .filter((path) => path.startsWith(prefix))
      .map((path) => path.slice(prefix.length));
    if (listed) files[`${prefix}kustomization.yaml`] = { resources };
    if (readme) files[`${prefix}README.md`] = "An app.\n";
  }
  return files;
}

export const FLUX = {
  orders: true,
  extraKind: "release",
  force: marker("force", "enabled"),
  marks: [GUARD, GUARD, marker("prune", "false"), marker("force", "enabled"), marker("ssa", "IfNotPresent")],
  suspend: { suspend: true },
  settings: [
    { prune: false },
    { force: true },
    { deletionPolicy: "Orphan" },
    { deletionPolicy: "Delete" },
    { commonMetadata: GUARD },
  ],
  files: (repository) =>
    filesOf(repository, "clusters/prod", ({ name, directory, settings, after }) =>
      kustomization(name, { path: `./apps/${directory}`, dependsOn: after && [{ name: after }], ...settings }),
    ),
};

export const ARGOCD = {
  extraKind: "statefulSet",
  force: syncOptions("Force=true"),
  marks: ["Prune=false", "Delete=false", "Prune=false,Delete=false", "Force=true", "Force=true,Replace=true"].map(
    syncOptions,
  ),
  suspend: { automated: { enabled: false, prune: true } },
  settings: [
    { metadata: {} },
    { automated: {} },
    { automated: { prune: true, allowEmpty: true } },
    { options: ["Prune=false"] },
    { options: ["Delete=false"] },
  ],
  files: (repository) =>
    filesOf(repository, "argocd", ({ name, directory, settings }) =>
      application(name, { source: source(`apps/${directory}`), metadata: { finalizers: CASCADE }, ...settings }),
    ),
};
