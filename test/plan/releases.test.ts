import { describe, expect, test } from "vitest";
import { isTransientHook } from "../../src/helm/hooks.js";
import { chartFiles, cluster, localRelease } from "../helm/support.js";
import { application, claim, helmRelease, manifest, namespace } from "../support/manifests.js";
import { contentOf, entriesOf, findingsOf, lintFiles, planOf, treeOf } from "../support/repository.js";

const object = (kind, name, rest = "", annotations = "") =>
  `apiVersion: ${/Deployment|Set/.test(kind) ? "apps/v1" : kind === "Job" ? "batch/v1" : "v1"}\nkind: ${kind}\nmetadata:\n  name: ${name}\n  annotations: {${annotations}}\n${rest}\n`;
const pvc = (annotations = "") => object("PersistentVolumeClaim", "data", "", annotations);
const when = (condition, text) => `{{- if ${condition} }}\n${text}{{- end }}\n`;
const SELECTOR = object("Deployment", "web", "spec:\n  selector:\n    matchLabels:\n      app: {{ .Values.app }}");
const KEEP = "helm.sh/resource-policy: keep";
const DATA = "PersistentVolumeClaim/shop/data";

const release = (values, spec = {}) => cluster(localRelease({ values, ...spec }, { reconcileStrategy: "Revision" }));
const version = (number) => ({ "chart/Chart.yaml": { apiVersion: "v2", name: "web", version: number } });
const rulesOf = ({ findings }) => findings.map(({ severity, rule }) => `${severity} ${rule}`);
const lineOf = (files, { file, line }) => contentOf(files[file]).split("\n")[line - 1].trim();

describe("an upgrade", () => {
  const chart = chartFiles({ "claim.yaml": when(".Values.persistence.enabled", pvc()), "web.yaml": SELECTOR });
  const base = { ...chart, ...release({ app: "a", replicas: 1, persistence: { size: 1, enabled: true } }) };

  test("is reported on the one value that deletes, with the template beside it", () => {
    const head = release({ app: "a", replicas: 2, persistence: { size: 2, enabled: false } });
    const { findings } = planOf(base, head);
    expect(findings.map(({ rule }) => rule)).toEqual(["change-deletes-data"]);
    expect(lineOf(head, findings[0])).toBe("enabled: false");
    expect(findings[0].related).toMatchObject([{ file: "chart/templates/claim.yaml", line: 2, revision: "base" }]);
  });

  test("is reported on the template if that deletes, though a value changes too", () => {
    const values = release({ app: "a", replicas: 2, persistence: { enabled: true } });
    const result = planOf(base, { ...values, "chart/templates/claim.yaml": when(".Values.storage", pvc()) });
    expect(findingsOf(result)).toEqual(["error change-deletes-data chart/templates/claim.yaml:1"]);
  });

  test("that is refused leaves its deletions pending", () => {
    const head = release({ persistence: { enabled: false }, app: "b" });
    const result = planOf(base, head);
    const refusal = result.findings.find(({ rule }) => rule === "change-immutable-field");
    expect(entriesOf(result)).toEqual([`delete manual ${DATA}`]);
    expect(lineOf(head, refusal)).toBe("app: b");
    expect(refusal.message).toContain(`it deletes ${DATA}, and data is lost`);
  });

  test.each([
    [{ remediation: { strategy: "uninstall", retries: 3 } }, "error change-deletes-data"],
    [{ remediation: { strategy: "uninstall" } }, "warning change-immutable-field"],
    [{ remediation: { retries: 3 } }, "warning change-immutable-field"],
  ])("that is refused under %j gives %s", (upgrade, finding) => {
    const head = release({ app: "b", persistence: { enabled: true } }, { upgrade });
    expect(rulesOf(planOf(base, head))).toEqual([finding]);
  });

  test("is not refused for a field that holds a stand-in", () => {
    const encrypted = (text) => release({ app: `ENC[AES256_GCM,data:${text},iv:aa,tag:bb,type:str]`, persistence: {} });
    const only = ["change-immutable-field"];
    expect(planOf({ ...chart, ...encrypted("one") }, encrypted("two"), { only }).findings).toEqual([]);
  });

  test("under a new release name is an uninstall", () => {
    const head = release({ app: "a", persistence: { enabled: true } }, { releaseName: "site" });
    const result = planOf(base, head);
    expect(entriesOf(result)).toEqual([
      "delete certain Deployment/shop/web",
      `delete certain ${DATA}`,
      "replace certain HelmRelease/shop/web",
    ]);
    expect(result.findings).toMatchObject([
      { rule: "change-deletes-data", remedy: expect.stringMatching(/releaseName: web/) },
    ]);
  });
});

describe("a template's edit", () => {
  const edit = (before, after) =>
    planOf({ ...chartFiles({ "a.yaml": before }), ...release({}) }, { "chart/templates/a.yaml": after });
  const job = (image, annotations) => object("Job", "migrate", `spec:\n  template: ${image}`, annotations);
  const served = '(.Capabilities.APIVersions.Has "example.com/v1")';

  test.each([
    ["drops a kept claim", pvc(KEEP), "", [`orphan certain ${DATA}`]],
    ["drops a claim with another policy", pvc("helm.sh/resource-policy: Keep"), "", [`delete certain ${DATA}`]],
    ["makes a claim a hook", pvc(), pvc("helm.sh/hook: pre-install"), [`delete certain ${DATA}`]],
    ["drops a hook", pvc("helm.sh/hook: pre-install"), "", [`orphan certain ${DATA}`]],
    ["drops a test", job("a", "helm.sh/hook: test"), "", []],
    ["puts a claim behind an API", pvc(), when(served, pvc()), [`delete possible ${DATA}`]],
    ["puts a claim behind the lack of an API", pvc(), when(`not ${served}`, pvc()), [`delete possible ${DATA}`]],
    [
      "puts a claim behind a lookup",
      pvc(),
      when('not (lookup "v1" "Secret" "a" "b")', pvc()),
      [`delete possible ${DATA}`],
    ],
    [
      "upgrades beside a claim that is an upgrade hook",
      `${pvc("helm.sh/hook: pre-upgrade")}---\n${object("ConfigMap", "a")}`,
      `${pvc("helm.sh/hook: pre-upgrade")}---\n${object("ConfigMap", "a", "data: {a: b}")}`,
      [`replace certain ${DATA}`],
    ],
  ])("that %s", (_, before, after, entries) => {
    expect(entriesOf(edit(before, after))).toEqual(entries);
  });

  test("to a hook is not refused", () => {
    const [before, after] = ["{a: 1}", "{a: 2}"].map((template) => job(template, "helm.sh/hook: pre-upgrade"));
    expect(edit(before, after).findings).toEqual([]);
  });
});

test.each([
  ["", "warning change-immutable-field"],
  [", updateStrategy: reinstallIfForbidden", "error change-deletes-data"],
])("a refused StatefulSet in a helmfile's release%s gives %s", (setting, finding) => {
  const helmfile = (app) => ({
    "helmfile.yaml": `releases:\n  - {name: web, chart: ./chart, values: [{app: ${app}}]${setting}}\n`,
  });
  const chart = chartFiles({ "claim.yaml": pvc(), "web.yaml": SELECTOR.replace("Deployment", "StatefulSet") });
  expect(rulesOf(planOf({ ...chart, ...helmfile("a") }, helmfile("b")))).toEqual([finding]);
});

test("under kustomize's helmCharts, a chart that comes to render nothing is blamed on its value", () => {
  const inflated = (valuesInline) => ({
    "kustomization.yaml": {
      helmGlobals: { chartHome: "." },
      helmCharts: [{ name: "chart", valuesInline }],
      resources: ["a.yaml"],
    },
  });
  const base = {
    ...chartFiles({ "claim.yaml": when(".Values.enabled", pvc()) }),
    "a.yaml": object("ConfigMap", "a"),
    "app.yaml": application("web", "."),
  };
  const head = inflated({ a: 2, enabled: false });
  const { findings } = planOf({ ...base, ...inflated({ a: 1, enabled: true }) }, head);
  expect(findings.map((finding) => [finding.rule, lineOf(head, finding)])).toEqual([
    ["change-deletes-data", "enabled: false"],
  ]);
});

describe("a cascade", () => {
  const CRD = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com");
  const base = { ...chartFiles({ "claim.yaml": pvc() }), "chart/crds/crd.yaml": CRD, ...release({}) };

  test("runs from a Kustomization through its release, and spares crds/", () => {
    expect(entriesOf(planOf(base, { "clusters/prod/apps.yaml": null }))).toEqual([
      "delete certain HelmRelease/shop/web",
      "delete certain Kustomization/flux-system/apps",
      `delete certain ${DATA}`,
      "orphan certain CustomResourceDefinition/widgets.example.com",
    ]);
  });

  test("runs from a chart's Namespace to another owner's objects", () => {
    const files = { ...base, "chart/templates/ns.yaml": namespace("wiki"), "apps/wiki.yaml": claim("wiki/pages") };
    expect(entriesOf(planOf(files, { "chart/templates/ns.yaml": null }))).toEqual([
      "delete certain Namespace/wiki",
      "delete certain PersistentVolumeClaim/wiki/pages",
    ]);
  });

  test("takes an object that the release's own Kustomization takes over", () => {
    expect(entriesOf(planOf(base, { "apps/all.yaml": claim("shop/data") }))).toContain(`delete certain ${DATA}`);
  });
});

describe("a chart that ships by its version", () => {
  const values = (given) => cluster(localRelease({ values: given }));
  const base = {
    ...chartFiles({ "claim.yaml": when(".Values.persistence", pvc()) }),
    ...values({ persistence: true }),
  };
  const dropped = { "chart/templates/claim.yaml": "" };

  test("deletes at the next bump", () => {
    const result = planOf(base, dropped);
    expect(entriesOf(result)).toEqual([`delete manual ${DATA}`]);
    expect(rulesOf(result).sort()).toEqual(["warning change-chart-not-released", "warning change-deletes-data"]);
  });

  test("deletes with a bump what an earlier commit took out", () => {
    const comparison = { ancestors: () => [treeOf(base)] };
    const result = planOf({ ...base, ...dropped }, version("1.0.1"), { comparison });
    expect(findingsOf(result)).toEqual(["error change-deletes-data chart/Chart.yaml:3"]);
  });

  test("gets new values before its new templates", () => {
    const head = { "chart/templates/claim.yaml": when(".Values.storage", pvc()), ...values({ storage: true }) };
    expect(entriesOf(planOf(base, head))).toEqual([`delete certain ${DATA}`]);
  });
});

describe("a downloaded chart", () => {
  const source = manifest("source.toolkit.fluxcd.io/v1", "HelmRepository", "shop/charts", {
    spec: { url: "https://charts.example.com" },
  });
  const at = (number, values) => {
    const { spec, ...rest } = helmRelease("shop/web", "web", { values });
    return cluster(source, { ...rest, spec: { ...spec, chart: { spec: { ...spec.chart.spec, version: number } } } });
  };
  const settings = (templates) => {
    const find = ({ version: number }) =>
      number in templates
        ? {
            tree: treeOf({
              "Chart.yaml": version(number)["chart/Chart.yaml"],
              "templates/claim.yaml": templates[number],
            }),
          }
        : { hint: "Fetch it." };
    return { settings: { artifacts: { find } } };
  };

  test("is blamed at its version, and its template is named", () => {
    const head = at("2.0.0", { replicas: 2 });
    const [finding] = planOf(at("1.0.0", { replicas: 1 }), head, settings({ "1.0.0": pvc(), "2.0.0": "" })).findings;
    expect(lineOf(head, finding)).toBe("version: 2.0.0");
    expect(finding.related[0].label).toContain("web/templates/claim.yaml");
  });

  test.each([
    [{ "1.0.0": pvc() }, ["warning change-deletes-data"]],
    [{ "2.0.0": pvc() }, ["warning change-deletes-data"]],
    [{ "1.0.0": pvc(), "2.0.0": pvc() }, []],
  ])("is judged by the usual keys unless both versions are seen", (templates, rules) => {
    const [base, head] = [
      at("1.0.0", { persistence: { enabled: true } }),
      at("2.0.0", { persistence: { enabled: false } }),
    ];
    expect(rulesOf(planOf(base, head, settings(templates)))).toEqual(rules);
  });
});

describe("rules about layout", () => {
  const app = { "app.yaml": application("web", "chart") };
  const SYNC = "argocd.argoproj.io/sync-options: Prune=false";
  const MARKER = "kustomize.toolkit.fluxcd.io/prune: disabled";

  test.each([
    [
      "a Namespace beside workloads",
      app,
      `${object("Namespace", "default2")}---\n${object("Deployment", "web\n  namespace: default2")}`,
    ],
    ["Helm's guard under Argo CD", app, pvc(KEEP)],
    ["Argo CD's guard under Helm", release({}), pvc(SYNC)],
    ["nothing at all", app, ""],
  ])("pass a chart that renders %s", (_, owner, template) => {
    expect(findingsOf(lintFiles({ ...chartFiles({ "a.yaml": template }), ...owner }))).toEqual([]);
  });

  test("pass two releases with the same crds/", () => {
    const crd = manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com");
    const second = { ...localRelease(), metadata: { name: "other", namespace: "shop" } };
    const files = { ...chartFiles({}), "chart/crds/crd.yaml": crd, ...cluster(localRelease(), second) };
    expect(findingsOf(lintFiles(files))).toEqual([]);
  });

  test("do not take a release for another owner in its Namespace", () => {
    const files = { ...chartFiles({ "a.yaml": SELECTOR }), ...cluster(namespace("shop"), localRelease()) };
    expect(rulesOf(lintFiles(files))).toEqual(["warning namespace-bundled-with-workloads"]);
  });

  test.each([
    ["template", pvc(MARKER), {}],
    [
      "values",
      pvc().replace("{}", "{{ toJson .Values.annotations }}"),
      { annotations: { "kustomize.toolkit.fluxcd.io/prune": "disabled" } },
    ],
  ])("flag Flux's marker in a chart's %s", (_, template, values) => {
    const files = { ...chartFiles({ "a.yaml": template }), ...release(values) };
    const { findings } = lintFiles(files);
    expect(findings.map((finding) => [finding.rule, lineOf(files, finding)])).toEqual([
      ["ineffective-guard", expect.stringContaining(MARKER)],
    ]);
  });
});

test.each([
  { commonMetadata: { annotations: { "kustomize.toolkit.fluxcd.io/prune": "disabled" } } },
  { postRenderers: [{ kustomize: { patches: [{ patch: pvc("kustomize.toolkit.fluxcd.io/prune: disabled") }] } }] },
])("Flux's marker is flagged in %j, though the chart is not rendered", (spec) => {
  const files = cluster(helmRelease("shop/web", "web", spec));
  const { findings } = lintFiles(files, { only: ["ineffective-guard"] });
  expect(findings.map((finding) => lineOf(files, finding))).toEqual([expect.stringContaining("prune: disabled")]);
});

test("a Secret that an operator goes on making is not missed", () => {
  const web = manifest("apps/v1", "Deployment", "shop/web", {
    spec: { template: { spec: { containers: [], volumes: [{ secret: { secretName: "login" } }] } } },
  });
  const external = manifest("external-secrets.io/v1", "ExternalSecret", "shop/vault", {
    spec: { target: { name: "login" } },
  });
  const base = cluster(web, manifest("v1", "Secret", "shop/login"));
  expect(rulesOf(planOf(base, cluster(web)))).toEqual(["warning change-deletes-used-object"]);
  expect(rulesOf(planOf(base, cluster(web, external)))).toEqual([]);
  const annotations = { "reflector.v1.k8s.emberstack.com/reflection-auto-enabled": "true" };
  const original = manifest("v1", "Secret", "vault/login", { metadata: { annotations } });
  expect(rulesOf(planOf(base, cluster(web, original)))).toEqual([]);
  const monitor = manifest("monitoring.coreos.com/v1", "ServiceMonitor", "shop/login");
  expect(rulesOf(planOf(base, cluster(web, monitor)))).toEqual(["warning change-deletes-used-object"]);
});

test("a hook that has succeeded is gone, unless it is a CRD", () => {
  const annotations = { "helm.sh/hook": "pre-install", "helm.sh/hook-delete-policy": "hook-succeeded" };
  const kinds = ["Job", "CustomResourceDefinition"];
  expect(kinds.map((kind) => isTransientHook({ kind, metadata: { annotations } }))).toEqual([true, false]);
});
