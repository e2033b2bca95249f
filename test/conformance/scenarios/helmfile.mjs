// `helmfile sync` runs on each commit.
import { chart, namespace } from "./manifests.mjs";

const FILE = "helmfile.yaml.gotmpl";

const release = (lines = "", above = "") => `${above}releases:
- name: store
  namespace: $ID
  chart: ./charts/store
  ${lines}
`;

const edits = (name, outcome, before, after) => ({
  name,
  outcome,
  engine: "Helmfile",
  byHand: [namespace()],
  before: { ...chart("charts/store"), [FILE]: before },
  changes: [{ [FILE]: after }],
});

const inherits = (installed, own = "") =>
  release(`inherit: [{template: common}]\n  ${own}`, `templates:\n  common: {installed: ${installed}}\n`);

const layered = (value) =>
  release(
    "installed: {{ if .Values.store }}true{{ else }}false{{ end }}",
    `values: [{store: true}]\nenvironments:\n  default:\n    values: [{store: ${value}}]\n---\n`,
  );

export default [
  edits("installed: false uninstalls", "deletes", release(), release("installed: false")),
  edits("installed: n uninstalls", "deletes", release(), release("installed: n")),
  edits(
    "a release that leaves the file stays",
    "preserves",
    release(),
    release().replace("name: store", "name: depot"),
  ),
  edits(
    "an upgrade deletes a claim that a value turns off",
    "deletes",
    release(),
    release("values: [{persistence: false}]"),
  ),
  edits("an inherited installed: false uninstalls", "deletes", inherits(true), inherits(false)),
  edits(
    "an inherited installed: true beats the release's false",
    "preserves",
    inherits(true),
    inherits(true, "installed: false"),
  ),
  edits("false in an environment overrides a default", "deletes", layered(true), layered(false)),
  edits("null in an environment does not", "preserves", layered(true), layered(null)),
];
