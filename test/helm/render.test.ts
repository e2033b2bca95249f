import { describe, expect, test } from "vitest";
import { standIn } from "../../src/helm/render/index.js";
import { LIMITS } from "../../src/model/index.js";
import { treeOf } from "../support/repository.js";
import { tgz } from "../tree/tgz.js";
import { CHARTS, chart, REFUSED_CHARTS, SCHEMAS, shownBy } from "./examples.js";
import { render } from "./support.js";

const templates = (...texts) =>
  chart("app", { files: Object.fromEntries(texts.map((text, index) => [`templates/${index}.yaml`, text])) });
const withSchema = (schema) => chart("app", { files: { "values.schema.json": JSON.stringify(schema) } });
const bodies = ({ objects }) => objects.map(({ body }) => body);

test.each(Object.entries(CHARTS))("%s", (_, { files, values = {}, shown }) => {
  expect(shownBy(bodies(render(files, { values })))).toEqual(shown);
});

test.each(Object.entries(REFUSED_CHARTS))("Helm refuses a chart for %s", (_, [files, where]) => {
  const { state, place } = render(files);
  expect([state, `${place.file}:${place.line}`]).toEqual(["failed", where]);
});

test("an object has its template's line and its role", () => {
  const hook = "metadata: {annotations: {helm.sh/hook: pre-install}}";
  const files = { ...templates(`{{/* a */}}\n---\n# b\nkind: A\n---\n\nkind: B\n${hook}`), "crds/c.yaml": "kind: C" };
  expect(render(files).objects.map(({ body, role, place }) => [body.kind, role, place.line])).toEqual([
    ["C", "crd", 1],
    ["A", "manifest", 4],
    ["B", "hook", 7],
  ]);
});

test("a chart's crds/ come before those of its subcharts", () => {
  const files = {
    ...chart("app"),
    ...chart("db", {}, "charts/db/"),
    "charts/db/crds/a.yaml": "kind: A",
    "crds/b.yaml": "kind: B",
  };
  expect(bodies(render(files))).toEqual([{ kind: "B" }, { kind: "A" }]);
});

test("a file:// dependency is read from the repository, and any other is missing", () => {
  const needing = (repository) => ({
    chart: {
      tree: treeOf({
        ...chart("app", { dependencies: [{ name: "db", version: "*", repository }] }, "app/"),
        ...chart("db", { shows: "1" }, "db/"),
      }),
      path: "app",
    },
  });
  expect(shownBy(bodies(render({}, needing("file://../db"))))).toEqual({ db: 1 });
  for (const repository of ["file://../../db", "https://charts.example.com"])
    expect(render({}, needing(repository))).toMatchObject({
      state: "unknown",
      message: "the dependency db is not in charts/",
    });
});

describe("a schema", () => {
  test.each(SCHEMAS)("$name", ({ files, isAccepted }) => {
    expect(render(files).state).toBe(isAccepted ? "rendered" : "failed");
  });

  test("names the value at fault, and does not quote it", () => {
    const files = withSchema({ properties: { db: { properties: { key: { enum: ["a"] } } } } });
    expect(render(files, { values: { db: { key: "correct-horse" } } })).toMatchObject({
      message: "the value db.key is none of those that are allowed",
      value: ["db", "key"],
    });
  });

  const REMOTE = { $ref: "https://schemas.example.com/values.json" };
  const NUMBER = { properties: { a: { type: "number" } } };
  test.each([
    ["a remote reference", REMOTE, {}],
    ["the opposite of a remote reference", { not: REMOTE }, {}],
    ["a choice with a remote reference", { oneOf: [REMOTE, true] }, {}],
    ["a stand-in", NUMBER, { values: { a: standIn("ENC[a]") } }],
    ["values that cannot be seen", { required: ["a"] }, { hasUnseenValues: true }],
    ["a caller that skips it", { required: ["a"] }, { skipSchemaValidation: true }],
  ])("refuses nothing for %s", (_, schema, request) => {
    expect(render(withSchema(schema), request).state).toBe("rendered");
  });
});

describe("stand-ins", () => {
  const taints = ({ objects }) =>
    objects.map(({ body, uncertain, tainted }) => [body.kind, uncertain, ...tainted.map(({ path }) => path.join("."))]);

  test.each([
    "randAlphaNum 8 | b64enc",
    'now | date "2006"',
    '(genCA "a" 1).Cert | sha256sum',
    'dig "data" "key" "new" (lookup "v1" "Secret" "a" "b")',
    ".Release.Revision",
    ".Values.hidden | upper",
  ])("%s taints its field alone, and is the same on every run", (pipeline) => {
    const run = () =>
      render(templates(`kind: A\nplain: 1\nfield: {{ ${pipeline} | quote }}`), {
        values: { hidden: standIn("ENC[a]") },
        hasCluster: true,
      });
    expect(taints(run())).toEqual([["A", undefined, "field"]]);
    expect(run()).toEqual(run());
  });

  test("an object whose name or existence rests on one is uncertain, and the rest is not", () => {
    const files = templates(
      "kind: A\nmetadata:\n  name: {{ uuidv4 }}",
      '{{ if not (lookup "v1" "Secret" "a" "b") }}\nkind: B\n{{ end }}',
      "kind: C",
    );
    const { objects, incomplete } = render(files, { hasCluster: true });
    expect(objects.map(({ uncertain }) => uncertain)).toEqual(["name", "existence", undefined]);
    expect(incomplete).toEqual([]);
  });

  test("a hidden template is plain text", () => {
    const values = { hidden: standIn("{{…}}") };
    expect(taints(render(templates("kind: A\nfield: {{ tpl .Values.hidden . }}"), { values }))).toEqual([
      ["A", undefined, "field"],
    ]);
  });

  test("a document that is all a stand-in is left out, and the rest is not", () => {
    const result = render(templates("{{ .Values.hidden }}", "kind: B"), { values: { hidden: standIn("ENC[a]") } });
    expect([taints(result), result.incomplete]).toMatchObject([[["B", undefined]], [{ file: "templates/0.yaml" }]]);
  });

  test("on a cluster, a release may be an upgrade", () => {
    const upgrading = (text) =>
      render(templates(`{{ if .Release.IsUpgrade }}\n${text}\n{{ end }}`), { hasCluster: true });
    expect(upgrading("kind: A").incomplete).toHaveLength(1);
    expect(upgrading("kind: A\nmetadata:\n  annotations:\n    helm.sh/hook: pre-upgrade").incomplete).toEqual([]);
    expect(upgrading('{{ fail "give the old password" }}').state).toBe("rendered");
    expect(render(templates('{{ if .Release.IsInstall }}{{ fail "no" }}{{ end }}'), { hasCluster: true }).state).toBe(
      "rendered",
    );
  });
});

describe("what we cannot tell is an unknown", () => {
  test.each([
    ["a function that we lack", '{{ fromToml "a = 1" }}'],
    ["a constant that Go converts", "{{ until 2.0 }}"],
    ["bytes as a list", '{{ first (.Files.GetBytes "a") }}'],
    ["YAML that only Go reads", '{{ fromYaml "a: >#\\n  b" }}'],
    ["endless recursion", '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}'],
    ["a long loop", "{{ range 100000000 }}{{ end }}"],
    ["a long text", '{{ repeat 100000000 "a" }}'],
  ])("%s", (_, text) => {
    expect(render(templates(text)).state).toBe("unknown");
  });

  test("an archive that names a path outside itself", () => {
    const files = { ...chart("app"), "charts/db.tgz": tgz({ "../a": "a" }) };
    expect(render(files)).toMatchObject({ state: "unknown", message: expect.stringContaining("outside itself") });
  });

  // Each level has ten aliases of the one before, so a few lines stand for over a million nodes.
  const levels = [0, 1, 2, 3, 4, 5].map((at) => `l${at}: &l${at} [${Array(10).fill(at ? `*l${at - 1}` : "1")}]`);
  const large = `kind: A\n${levels.join("\n")}\n`;

  test("a chart whose documents are too large together", () => {
    expect(render(templates(large)).state).toBe("rendered");
    expect(render(templates(large, large)).message).toContain("YAML nodes from a chart");
  });

  test("every chart after the run's limit", () => {
    const tree = treeOf(templates(large));
    const messages = Array.from(
      { length: LIMITS.runChartNodes.most / 1_000_000 },
      (_, index) => render({}, { chart: { tree, path: "." }, values: { index } }).message,
    );
    expect([messages[0], messages.at(-1)]).toEqual([undefined, expect.stringContaining("from all charts")]);
  });
});

test("a plain scalar that goes on between brackets is read in defaults and in output", () => {
  const files = templates("kind: {{ first .Values.a.b }}\nb:\n  c: [d\ne]");
  const result = render({ ...files, "values.yaml": "a:\n  b: [A\nB]\n" });
  expect(result).toMatchObject({ objects: [{ body: { kind: "A B", b: { c: ["d e"] } } }], incomplete: [] });
});
