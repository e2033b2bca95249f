// Flux repositories of any size, for the benchmark. Each function gives the files of two commits.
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
    interval: "1m",
    url: "https://git.example.com/fleet",
  });
  const postBuild = { substitute: { CLUSTER: cluster } };
  return [
    [`clusters/${cluster}/flux-system/gotk-sync.yaml`, [source, owner("flux-system", `./clusters/${cluster}`)]],
    ...apps.map((app) => [`clusters/${cluster}/${app}.yaml`, [owner(app, `./apps/${app}/${overlays}`, { postBuild })]]),
  ];
}

const written = (files) =>
  Object.fromEntries(files.map(([file, documents]) => [file, documents.map((it) => stringify(it)).join("---\n")]));

/** Each cluster takes each app through a chain of overlays. The change is to one image. */
export function overlayFleet({ apps, clusters, overlays }) {
  const names = times(apps, (index) => `app-${index}`);
  const files = [
    ...names.flatMap((app) => appFiles(app, overlays, "1.0.0")),
    ...times(clusters, (index) => clusterFiles(`cluster-${index}`, names, overlays)).flat(),
  ];
  return [written(files), written(appFiles(names[0], overlays, "1.0.1"))];
}

/** The change renames every owner, so a migration has a guard to write for each. */
export function renamedFleet({ renames }) {
  const [base] = overlayFleet({ apps: renames, clusters: 1, overlays: 1 });
  const owners = Object.entries(base).filter(([file]) => /^clusters\/[^/]+\/app-/.test(file));
  return [base, Object.fromEntries(owners.map(([file, text]) => [file, text.replace("name: app-", "name: new-")]))];
}

const TEMPLATE = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-{{ .Template.Name | base | trimSuffix ".yaml" }}
  labels: {{- include "labels" . | nindent 4 }}
spec:
  template:
    spec:
      containers:
        - name: web
          image: registry.example.com/web:{{ .Values.tag }}
          env:
            {{- range $name, $value := .Values.env }}
            - {name: {{ $name }}, value: {{ $value | quote }}}
            {{- end }}
`;

export function chartFiles(name, templates) {
  return {
    "Chart.yaml": stringify({ apiVersion: "v2", name, version: "1.0.0" }),
    "values.yaml": stringify({ tag: "1.0.0", env: { A: 1, B: 2, C: 3 } }),
    "templates/_labels.tpl": '{{ define "labels" }}{{ dict "app" .Release.Name | toYaml }}{{ end }}',
    ...Object.fromEntries(times(templates, (index) => [`templates/web-${index}.yaml`, TEMPLATE])),
  };
}

/** Releases of one chart of the repository or, given a `url`, each of its own chart there. The change is to one value. */
export function releaseFleet({ releases, templates }, url) {
  const sourceRef = url ? { kind: "HelmRepository", name: "charts" } : { kind: "GitRepository", name: "flux-system" };
  const release = (index, tag) => {
    const chart = { spec: { chart: url ? `web-${index}` : "./chart", version: "1.0.0", sourceRef } };
    const spec = { interval: "1h", chart, values: { tag } };
    return [
      `apps/all/0/web-${index}.yaml`,
      [inFluxSystem("helm.toolkit.fluxcd.io/v2", "HelmRelease", `web-${index}`, spec)],
    ];
  };
  const charts = inFluxSystem("source.toolkit.fluxcd.io/v1", "HelmRepository", "charts", { url });
  const files = [
    ...clusterFiles("prod", ["all"], 0),
    ...times(releases, (index) => release(index, "1.0.0")),
    ...(url ? [["apps/all/0/charts.yaml", [charts]]] : []),
  ];
  const chart = Object.entries(url ? {} : chartFiles("web", templates)).map(([file, text]) => [`chart/${file}`, text]);
  return [{ ...written(files), ...Object.fromEntries(chart) }, written([release(0, "1.0.1")])];
}
