import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { objectsOf, ownerIn, source, webApp } from "../engines/argocd/support.js";
import { application, claim, configMap } from "../support/manifests.js";
import { contentOf, entriesOf, planOf, REMOTE } from "../support/repository.js";
import { objectsIn, runProgram, TOOLS_PATH, withDirectory } from "./programs.js";

const metadata = (name, fields = {}) => ({ apiVersion: "v2", name, version: "1.0.0", ...fields });
const template = (name, data) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata: ${data}\n`;
const chart = {
  "web/Chart.yaml": metadata("web"),
  "web/values.yaml": { a: "chart", b: "chart", c: "chart", d: "chart" },
  "web/templates/all.yaml": template("{{ .Release.Name }}-{{ .Release.Namespace }}", "{{ toJson .Values }}"),
};
const render = (files, helm = {}) =>
  ownerIn({ ...chart, "app.yaml": webApp({ helm }), ...files }, "web", { helm: true });

const realHelm = (files, args) =>
  withDirectory(files, (cwd) => objectsIn(runProgram("helm", ["template", ...args], { cwd }).stdout));

vi.stubEnv("PATH", TOOLS_PATH);

test("value files, values and parameters apply in helm's order", () => {
  const files = {
    "env/prod.yaml": { b: "file", c: "file", d: "file" },
    "inline.yaml": { c: "inline", d: "inline" },
    "web/motd.txt": "hello",
    "web/crds/crd.yaml": {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "as.example.com" },
    },
  };
  const helm = {
    valueFiles: ["$env/env/prod.yaml"],
    valuesObject: files["inline.yaml"],
    parameters: [
      { name: "d", value: "$ARGOCD_APP_NAME,2" },
      { name: "e", value: "1", forceString: true },
    ],
    fileParameters: [{ name: "f", path: "motd.txt" }],
  };
  const app = webApp({}, { sources: [source("web", { helm }), { repoURL: REMOTE, ref: "env" }] });
  const flags =
    "-n default --include-crds -f env/prod.yaml -f inline.yaml --set d=web\\,2 --set-string e=1 --set-file f=web/motd.txt";
  const owner = render({ ...files, "app.yaml": app });
  expect(owner.objects.map(({ manifest }) => manifest)).toEqual(
    realHelm({ ...chart, ...files }, ["web", "./web", ...flags.split(" ")]),
  );
  expect(owner).toMatchObject({
    unknowns: [],
    objects: [{}, { assumed: false, origin: { place: { file: "web/templates/all.yaml" } } }],
  });
});

test("a local dependency is rendered, and a remote one is an unknown", () => {
  const dependencies = [
    { name: "common", version: "1.0.0", repository: "file://../common" },
    { name: "db", version: "2.0.0", repository: "https://charts.example.com" },
  ];
  const common = { "common/Chart.yaml": metadata("common"), "common/templates/a.yaml": configMap("common") };
  const owner = render({ ...common, "web/Chart.yaml": metadata("web", { dependencies }) });
  expect(objectsOf(owner)).toEqual(["ConfigMap/default/common", "ConfigMap/default/web-default"]);
  expect(owner).toMatchObject({
    unknowns: [{ reason: "helm-chart", hint: expect.stringContaining("Its dependency db") }],
    objects: [{ assumed: true }, { assumed: true }],
  });
});

test("a template that fails is placed, and its message is not repeated", () => {
  const { failure } = render({ "web/templates/bad.yaml": '\n{{ fail "hunter2" }}' });
  expect(failure).toMatchObject({ place: { file: "app.yaml" }, template: { file: "web/templates/bad.yaml", line: 2 } });
  expect(failure.message).not.toContain("hunter2");
});

test("a failure that the cluster's capabilities may explain is an unknown", () => {
  const asking = '{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}{{ fail "no" }}{{ end }}';
  expect(render({ "web/templates/bad.yaml": asking })).toMatchObject({
    failure: undefined,
    unknowns: [{ reason: "helm-chart" }],
  });
});

test("no file outside the repository reaches helm", () => {
  withDirectory({ "private.txt": "private" }, (outside) => {
    const file = join(outside, "private.txt");
    const files = {
      "web/link.txt": { symlink: file },
      "web/templates/all.yaml": template("a", '{ text: "{{ .Files.Get "link.txt" }}" }'),
    };
    expect(render(files).objects[0].manifest.data).toEqual({ text: "" });
    const fileParameters = [{ name: `a=${file},b`, path: "values.yaml" }];
    expect(render({}, { fileParameters }).objects[0].manifest.data.a).toMatch(/^\S+private\.txt,b=a: chart/);
  });
});

test("an app-of-apps chart is planned through", () => {
  const child = contentOf(application("child", "data", { finalizer: true }));
  const base = {
    ...chart,
    "app.yaml": webApp(),
    "web/values.yaml": { child: true },
    "web/templates/child.yaml": `{{- if .Values.child }}\n${child}{{- end }}\n`,
    "data/claim.yaml": claim("data"),
  };
  expect(entriesOf(planOf(base, { "web/values.yaml": { child: false } }, { settings: { helm: true } }))).toEqual([
    "delete certain Application/argocd/child",
    "delete certain PersistentVolumeClaim/default/data",
  ]);
});
