import { tgz } from "../tree/tgz.js";

/** A chart's files. `shows` becomes a template whose one object holds that pipeline's value. */
export function chart(name, { shows = undefined, values = undefined, files = {}, ...metadata } = {}, directory = "") {
  const all = {
    "Chart.yaml": JSON.stringify({ apiVersion: "v2", name, version: "1.0.0", ...metadata }),
    "values.yaml": values && JSON.stringify(values),
    "templates/out.yaml": shows && `kind: Output\nfrom: {{ .Chart.Name }}\nvalue: {{ ${shows} | toJson }}\n`,
    ...files,
  };
  return Object.fromEntries(Object.entries(all).flatMap(([path, file]) => (file ? [[directory + path, file]] : [])));
}

const subchart = (name, options) => chart(name, options, `charts/${name}/`);
const needs = (name, more = {}) => ({ name, version: "1.x", ...more });
const template = (text) => chart("app", { files: { "templates/a.yaml": text } });

/** What a chart's `Output` objects hold, by the chart that gave them. */
export const shownBy = (objects) => Object.fromEntries(objects.map(({ from, value }) => [from, value]));

/** Charts with the values that they are given, and what Helm shows for release ns/rel on Kubernetes 1.33. */
export const CHARTS = {
  "values are coalesced, and a null deletes a default": {
    files: chart("app", { shows: ".Values", values: { a: { b: 1, c: 2 }, list: [1, 2], gone: 1, unset: null } }),
    values: { a: { c: null, d: 3 }, list: [3], gone: null },
    shown: { app: { a: { b: 1, d: 3 }, list: [3] } },
  },
  "a subchart gets its own key and the globals": {
    files: {
      ...chart("app", { values: { db: { size: 2 }, global: { env: { tier: "a" } } }, dependencies: [needs("db")] }),
      ...subchart("db", { shows: ".Values", values: { size: 1, port: 1, global: { env: { tier: "b", zone: "z" } } } }),
    },
    values: { db: { port: null } },
    shown: { db: { size: 2, global: { env: { tier: "a", zone: "z" } } } },
  },
  "a merge key may have the tag that yq gives it": {
    files: chart("app", {
      shows: ".Values.c",
      files: { "values.yaml": "a: &a {x: 1}\nb: &b\n  !!merge <<: *a\n  w: 2\nc:\n  z: 3\n  !!merge <<: *b\n" },
    }),
    shown: { app: { x: 1, w: 2, z: 3 } },
  },
  "an unknown tag with no value is an empty string": {
    files: chart("app", { shows: ".Values", files: { "values.yaml": "operator: !=\n" } }),
    shown: { app: { operator: "" } },
  },
  "an alias is a subchart of its own": {
    files: {
      ...chart("app", { dependencies: [needs("db", { alias: "one" }), needs("db", { alias: "two" })] }),
      ...subchart("db", { shows: "list .Values.size .Template.Name", values: { size: 1 } }),
    },
    values: { two: { size: 2 } },
    shown: { one: [1, "app/charts/one/templates/out.yaml"], two: [2, "app/charts/two/templates/out.yaml"] },
  },
  "a condition beats tags, and one true tag beats false ones": {
    files: {
      ...chart("app", {
        dependencies: [
          needs("a", { condition: "absent,a.enabled", tags: ["on"] }),
          needs("b", { tags: ["on", "off"] }),
          needs("c", { condition: "absent", tags: ["off"] }),
        ],
      }),
      ...subchart("a", { shows: "1", values: { enabled: false } }),
      ...subchart("b", { shows: "2" }),
      ...subchart("c", { shows: "3" }),
    },
    values: { tags: { on: true, off: false } },
    shown: { b: 2 },
  },
  "import-values go under the parent's own": {
    files: {
      ...chart("app", {
        shows: "list .Values.port .Values.copy",
        values: { copy: { a: "own" } },
        dependencies: [needs("db", { "import-values": ["data", { child: "table", parent: "copy" }] })],
      }),
      ...subchart("db", { values: { exports: { data: { port: 5 } }, table: { a: "theirs", b: "theirs" } } }),
    },
    shown: { app: [5, { a: "own", b: "theirs" }] },
  },
  "a library only defines, and the parent's definition wins": {
    files: {
      ...chart("app", {
        shows: 'list (include "a" .) (include "b" .)',
        files: { "templates/_own.tpl": '{{ define "b" }}app{{ end }}' },
      }),
      ...subchart("lib", {
        type: "library",
        shows: "1",
        files: { "templates/_lib.tpl": '{{ define "a" }}lib{{ end }}{{ define "b" }}lib{{ end }}' },
      }),
    },
    shown: { app: ["lib", "app"] },
  },
  "a subchart may be an archive": {
    files: {
      ...chart("app", { shows: ".Subcharts.db.Values.size", dependencies: [needs("db")] }),
      "charts/db-1.0.0.tgz": tgz(chart("db", { shows: ".Chart.IsRoot", values: { size: 4 } }, "db/")),
    },
    shown: { app: 4, db: false },
  },
  ".helmignore hides files and templates": {
    files: chart("app", {
      shows: '(.Files.Glob "conf/**" | len | list (.Files.Get "conf/b.bak"))',
      files: {
        ".helmignore": "*.bak\nold/\n",
        "conf/a.txt": "a",
        "conf/b.bak": "b",
        "conf/old/c.txt": "c",
        "templates/broken.bak": "{{",
      },
    }),
    shown: { app: ["", 1] },
  },
  "files are text, lines, bytes and config": {
    files: chart("app", {
      shows:
        'list (.Files.Lines "a.txt") (.Files.Glob "*.txt").AsConfig (.Files.GetBytes "a.txt" | len) (.Files.GetBytes "a.txt" | not)',
      files: { "a.txt": "x\ny\n" },
    }),
    shown: { app: [["x", "y"], "a.txt: |\n  x\n  y", 4, false] },
  },
  "the built-in objects survive a copy": {
    files: chart("app", {
      appVersion: "2.0",
      values: { a: { b: 1 } },
      shows: `$c := deepCopy . }}{{ list $c.Release.Name $c.Release.Namespace $c.Release.Revision $c.Chart.AppVersion
        $c.Capabilities.KubeVersion.Minor ($c.Capabilities.APIVersions.Has "apps/v1") ($c.Values.PathValue "a.b")
        ($c.Values.Table "a") (has "apps/v1" .Capabilities.APIVersions)`,
    }),
    shown: { app: ["rel", "ns", 1, "2.0", "33", true, 1, { b: 1 }, true] },
  },
  "fromYaml reads one document, and gives an error as a value": {
    files: chart("app", {
      shows: `list (fromYaml "  a: 1\\nb: 2") (fromYaml "a: 1\\n---\\n[") (fromYaml "a: 1\\n...\\n}") (hasKey (fromYaml "[") "Error")`,
    }),
    shown: { app: [{ a: 1 }, { a: 1 }, { a: 1 }, true] },
  },
  "durations are written and rounded": {
    files: chart("app", {
      shows: 'list (duration "95") (durationRound "2h10m") (durationRound "60s") (durationRound "2400h")',
    }),
    shown: { app: ["1m35s", "2h", "60s", "3mo"] },
  },
  "documents are split at any three dashes": {
    files: template(
      "\n---\n# only a comment\n---kind: Output\nfrom: a\nvalue: 1\n--- # b\nkind: Output\nfrom: b\nvalue: 2",
    ),
    shown: { a: 1, b: 2 },
  },
  "a document with a hook that Helm does not know is dropped": {
    files: template("kind: Output\nfrom: a\nmetadata: {annotations: {helm.sh/hook: crd-install}}\n"),
    shown: {},
  },
};

/** Charts that Helm refuses, with the file and the line at fault. */
export const REFUSED_CHARTS = {
  fail: [template('\n{{ fail "no" }}'), "templates/a.yaml:2"],
  required: [template('\n\n{{ required "set it" .Values.host }}'), "templates/a.yaml:3"],
  "a parse error": [template("a: b\n{{ if }}"), "templates/a.yaml:2"],
  "an unknown function": [template('\n{{ if false }}{{ env "HOME" }}{{ end }}'), "templates/a.yaml:2"],
  "a field of nil": [template("{{ .Values.a.b }}"), "templates/a.yaml:1"],
  "invalid YAML": [template('kind: A\n---\n{{ "\\n\\n" }}\nkind: B\n  c: d\n'), "templates/a.yaml:5"],
  "failing notes": [chart("app", { files: { "templates/NOTES.txt": '{{ fail "no" }}' } }), "templates/NOTES.txt:1"],
  "defaults that are not YAML": [{ ...chart("app"), "values.yaml": "a: 1\nb: c: d\n" }, "values.yaml:2"],
  "a library": [chart("app", { type: "library" }), "Chart.yaml:1"],
  "another Kubernetes": [chart("app", { kubeVersion: "<1.20" }), "Chart.yaml:1"],
  "a schema that is not JSON": [chart("app", { files: { "values.schema.json": "{" } }), "values.schema.json:1"],
  "a subchart's schema": [
    { ...chart("app"), ...subchart("db", { files: { "values.schema.json": '{"required":["size"]}' } }) },
    "charts/db/values.schema.json:1",
  ],
};

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";

/** A schema for one value, values that it accepts, and values that it refuses. `root` goes into the top of the schema. */
export const SCHEMAS = [
  [{ type: "integer", minimum: 1, exclusiveMaximum: 3 }, [1, 2], [0, 3, 1.5, "1"]],
  [{ type: ["string", "number"], minLength: 2, pattern: "^[[:alpha:]]+$" }, ["ab", 1], ["a", "a1", true]],
  [{ enum: ["a", 1] }, ["a", 1], ["1", {}]],
  [{ items: { const: 1 }, maxItems: 2, uniqueItems: true }, [[1], "a"], [[2], [1, 1]]],
  [{ prefixItems: [{ type: "string" }], items: false }, [["a"]], [[1], ["a", "b"]]],
  [
    {
      required: ["a"],
      properties: { a: true },
      patternProperties: { "^x": { type: "string" } },
      additionalProperties: false,
    },
    [{ a: 1, xy: "z" }],
    [{}, { a: 1, b: 1 }, { a: 1, x: 1 }],
  ],
  [{ propertyNames: { maxLength: 1 }, dependencies: { a: ["b"] } }, [{ a: 1, b: 1 }], [{ cc: 1 }, { a: 1 }]],
  [{ oneOf: [{ type: "number" }, { type: "integer" }] }, [1.5], [1, "a"]],
  [{ anyOf: [{ type: "string" }, { type: "boolean" }], not: { const: "no" } }, ["a", true], [1, "no"]],
  [JSON.parse('{"if":{"type":"string"},"then":{"minLength":2},"else":{"type":"array"}}'), ["ab", []], ["a", 1]],
  [{ not: { multipleOf: 2 } }, [1], []],
  [{ $ref: "#/$defs/a~1b", minimum: 2 }, [2], [1, "a"], { $defs: { "a/b": { type: "number" } } }],
  [{ $ref: "#/definitions/a", minimum: 2 }, [1], ["a"], { $schema: DRAFT_7, definitions: { a: { type: "number" } } }],
].flatMap(([schema, accepted, refused, root = {}]) =>
  [...accepted, ...refused].map((value, index) => ({
    name: `${JSON.stringify(schema)} and ${JSON.stringify(value)}`,
    files: chart("app", {
      values: { value },
      files: { "values.schema.json": JSON.stringify({ ...root, properties: { value: schema } }) },
    }),
    isAccepted: index < accepted.length,
  })),
);
