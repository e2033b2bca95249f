// A Flux repository of any size, for the benchmark: each cluster takes each app through a chain of overlays.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const object = (apiVersion, kind, name, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});
const inFluxSystem = (apiVersion, kind, name, spec) =>
  object(apiVersion, kind, name, { spec }, { namespace: "flux-system" });

function owner(name, path, spec = {}) {
  const sourceRef = { kind: "GitRepository", name: "flux-system" };
  return inFluxSystem("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, {
    interval: "10m",
    path,
    prune: true,
    sourceRef,
    ...spec,
  });
}

function appFiles(app, overlays, version) {
  const container = {
    name: "web",
    image: `registry.example.com/${app}:${version}`,
    env: [{ name: "CLUSTER", value: "${CLUSTER}" }],
    envFrom: [{ configMapRef: { name: "settings" } }],
  };
  const annotations = { "kustomize.toolkit.fluxcd.io/prune": "disabled" };
  const objects = [
    object("v1", "Namespace", app, {}, { annotations }),
    object("apps/v1", "Deployment", "web", { spec: { template: { spec: { containers: [container] } } } }),
    object("v1", "Service", "web", { spec: { ports: [{ port: 80 }] } }),
    object("v1", "PersistentVolumeClaim", "data", { spec: { resources: { requests: { storage: "1Gi" } } } }),
  ];
  const overlay = (level) => {
    const patch = stringify(object("apps/v1", "Deployment", "web", { spec: { replicas: level + 1 } }));
    return [`apps/${app}/${level + 1}/kustomization.yaml`, [{ resources: [`../${level}`], patches: [{ patch }] }]];
  };
  const configMapGenerator = [{ name: "settings", literals: [`app=${app}`] }];
  return [
    [`apps/${app}/0/objects.yaml`, objects],
    [`apps/${app}/0/kustomization.yaml`, [{ namespace: app, resources: ["objects.yaml"], configMapGenerator }]],
    ...times(overlays, overlay),
  ];
}

function clusterFiles(cluster, apps, overlays) {
  const source = inFluxSystem("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system", {
    url: "https://git.example.com/fleet",
  });
  const postBuild = { substitute: { CLUSTER: cluster } };
  return [
    [`clusters/${cluster}/flux-system/gotk-sync.yaml`, [source, owner("flux-system", `./clusters/${cluster}`)]],
    ...apps.map((app) => [`clusters/${cluster}/${app}.yaml`, [owner(app, `./apps/${app}/${overlays}`, { postBuild })]]),
  ];
}

/** `version` is that of the first app. */
export function generateFleet(directory, { apps, clusters, overlays }, version) {
  const names = times(apps, (index) => `app-${index}`);
  const files = [
    ...names.flatMap((app, index) => appFiles(app, overlays, index === 0 ? version : "1.0.0")),
    ...times(clusters, (index) => clusterFiles(`cluster-${index}`, names, overlays)).flat(),
  ];
  for (const [file, documents] of files) {
    mkdirSync(dirname(join(directory, file)), { recursive: true });
    writeFileSync(join(directory, file), documents.map((document) => stringify(document)).join("---\n"));
  }
}
