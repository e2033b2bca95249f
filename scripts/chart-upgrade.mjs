// The change that the README's pictures show.
const SOURCE = "sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}";

const cluster = (name) => `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1m, url: "https://git.example.com/platform/fleet.git"}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 10m, path: ./clusters/${name}, prune: true, ${SOURCE}}
`;

/** A wiki on two clusters. The chart's next version has a new key for its claim. */
const repository = (version, image, key) => ({
  ...Object.fromEntries(
    ["prod", "staging"].flatMap((name) => [
      [`clusters/${name}/flux-system/gotk-sync.yaml`, cluster(name)],
      [
        `clusters/${name}/apps.yaml`,
        cluster("").split("---\n")[1].replace("flux-system", "apps").replace("clusters/", "apps"),
      ],
    ]),
  ),
  "apps/wiki.yaml": `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: wiki, namespace: wiki}
spec:
  interval: 1h
  chart: {spec: {chart: ./charts/wiki, ${SOURCE}}}
  values:
    persistence: true
`,
  "charts/wiki/Chart.yaml": `apiVersion: v2\nname: wiki\nversion: ${version}\nappVersion: ${image}\n`,
  "charts/wiki/templates/claim.yaml": `{{- if .Values.${key} }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: pages}
spec: {resources: {requests: {storage: 20Gi}}}
{{- end }}
`,
  "charts/wiki/templates/wiki.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: wiki}
spec:
  template:
    spec:
      containers:
        - {name: wiki, image: "registry.example.com/wiki:{{ .Chart.AppVersion }}"}
`,
});

export const CHART_UPGRADE = [repository("1.4.0", "2.4.0", "persistence"), repository("2.0.0", "2.5.1", "storage")];
