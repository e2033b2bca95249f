import { describe, expect, test } from "vitest";
import { placeOf } from "../../../src/model/index.js";
import { claim, configMap, kustomization, manifest } from "../../support/manifests.js";
import { entriesOf, graphOf, planOf } from "../../support/repository.js";
import { applicationSet, clusterSecret, git, list, ownerIn, reasonsOf } from "./support.js";

const expand = (generators, spec = {}, files = {}) =>
  ownerIn({ "set.yaml": applicationSet(generators, spec), "web/a.yaml": configMap("a"), ...files }, "set");
const names = (...args) => expand(...args).objects.map(({ id }) => id.name);
const go = (name, spec = {}) => ({ goTemplate: true, name, ...spec });

describe("templates", () => {
  test("a generated field is placed in the template, and the namespace is the set's", () => {
    const [app] = expand([list({ name: "a" })], { metadata: { namespace: "other" } }).objects;
    expect(app.id.namespace).toBe("argocd");
    expect(placeOf(app, "spec", "source", "path").path).toEqual(["spec", "template", "spec", "source", "path"]);
  });

  test("both syntaxes", () => {
    expect(names([list({ a: "x", values: { b: "z" } })], { name: "{{ a }}-{{values.b}}" })).toEqual(["x-z"]);
    expect(names([list({ a: "My_App", b: { c: 2 } })], go("{{ normalize .a }}-{{ .b.c }}"))).toEqual(["my-app-2"]);
    expect(names([list({ a: "one two three" })], go("{{ .a | slugify 8 }}"))).toEqual(["one-two"]);
  });

  test.each([
    ["a missing key under missingkey=error", go("{{ .absent }}", { goTemplateOptions: ["missingkey=error"] })],
    ["the other syntax", go("{{name}}")],
    ["an empty name", go('{{ "" }}')],
    ["a patch that is not YAML", { templatePatch: "a: [" }],
  ])("%s freezes the set", (_, spec) => {
    const set = expand([list({ name: "a" })], spec);
    expect(set).toMatchObject({ objects: [], failure: { place: { file: "set.yaml" } } });
  });

  test("what depends on chance is unknown", () => {
    expect(expand([list({ name: "a" })], go("{{ randAlpha 4 }}"))).toMatchObject({
      objects: [],
      unknowns: [{ reason: "template" }],
    });
  });

  test("a generator's own template comes first", () => {
    const own = {
      list: { elements: [{ name: "a" }], template: { metadata: { name: "own-{{name}}" }, spec: { project: "" } } },
    };
    expect(expand([own, list({ name: "b" })]).objects).toMatchObject([
      { id: { name: "own-a" }, manifest: { spec: { project: "default" } } },
      { id: { name: "b" } },
    ]);
  });

  test("templatePatch is merged last, and cannot change the project", () => {
    const templatePatch = "spec:\n  project: other\n{{- if .manual }}\n  syncPolicy: null\n{{- end }}\n";
    const { children } = expand(
      [list({ name: "a", manual: true }, { name: "b" })],
      go("{{ .name }}", { templatePatch }),
    );
    expect(children.map(({ policy }) => policy.prune)).toEqual(["manual", "automatic"]);
    expect(children[0].resource.manifest.spec.project).toBe("default");
  });
});

describe("list", () => {
  test("a selector filters the rows", () => {
    const selector = { matchExpressions: [{ key: "env", operator: "NotIn", values: ["dev"] }] };
    expect(names([{ ...list({ name: "a", env: "dev" }, { name: "b", env: "prod" }), selector }])).toEqual(["b"]);
  });

  test("a number needs goTemplate", () => {
    expect(expand([list({ name: "a", replicas: 2 })]).failure.message).toContain("not a string");
  });
});

describe("git", () => {
  const directories = Object.fromEntries(
    ["apps/A_1", "apps/b", "apps/b/deep", "apps/.hidden"].map((path) => [`${path}/a.yaml`, "{}"]),
  );

  test("directories: a star stops at a slash, and an exclusion wins in any order", () => {
    const name = "{{path[0]}}-{{path.basenameNormalized}}";
    expect(names([git({ directories: [{ path: "apps/*" }] })], { name }, directories)).toEqual(["apps-a-1", "apps-b"]);
    const patterns = [{ path: "apps/b", exclude: true }, { path: "apps/*" }, { path: "apps/*/*" }];
    expect(names([git({ directories: patterns })], { name }, directories)).toEqual(["apps-a-1", "apps-deep"]);
  });

  const files = { "teams/a.yaml": "team: {name: a}", "teams/more/b.yaml": "- team: {name: b}\n- team: {name: c}" };
  const teams = (fields = {}) => git({ files: [{ path: "teams/*.yaml" }], ...fields });

  test("files: a star crosses slashes, and a list gives several rows", () => {
    expect(names([teams()], { name: "{{path.basename}}-{{team.name}}" }, files)).toEqual([
      "teams-a",
      "more-b",
      "more-c",
    ]);
  });

  test("files: not with the new globbing", () => {
    const params = configMap("argocd-cmd-params-cm", {
      "applicationsetcontroller.enable.new.git.file.globbing": "true",
    });
    expect(names([teams()], { name: "{{team.name}}" }, { ...files, "params.yaml": params })).toEqual(["a"]);
  });

  test("values and a prefix", () => {
    const generator = teams({
      pathParamPrefix: "p",
      values: { id: "{{ .team.name }}-{{ index .p.path.segments 0 }}" },
    });
    expect(names([generator], go("{{ .values.id }}"), files)).toEqual(["a-teams", "b-teams", "c-teams"]);
  });

  test("a broken file freezes the set", () => {
    expect(expand([teams()], {}, { "teams/a.yaml": "a: [" }).failure.place.file).toBe("teams/a.yaml");
  });

  test("another repository is unknown", () => {
    expect(reasonsOf(expand([teams({ repoURL: "https://git.example.com/other/teams" })]))).toEqual(["external-source"]);
  });
});

describe("clusters", () => {
  const secrets = {
    "clusters.yaml": [clusterSecret("north", { env: "prod" }), clusterSecret("south", { env: "dev" })],
  };
  const prod = { clusters: { selector: { matchLabels: { env: "prod" } }, values: { dir: "base" } } };
  const spec = {
    name: "{{name}}-{{metadata.labels.env}}-{{values.dir}}",
    app: { destination: { server: "{{server}}" } },
  };

  test("Secrets give rows, and only an empty selector adds the local cluster", () => {
    expect(names([{ clusters: {} }], {}, secrets)).toEqual(["north", "south", "in-cluster"]);
    expect(expand([prod], spec, secrets)).toMatchObject({
      unknowns: [],
      children: [{ id: { name: "north-prod-base" }, assumed: false, cluster: { name: "north" } }],
    });
  });

  test("a SealedSecret gives an assumed row", () => {
    const spec = { template: { metadata: clusterSecret("east", { env: "prod" }).metadata } };
    const sealed = manifest("bitnami.com/v1alpha1", "SealedSecret", "argocd/east", { spec });
    expect(expand([prod], {}, { ...secrets, "east.yaml": sealed }).children).toMatchObject([
      { id: { name: "north" }, assumed: false },
      { id: { name: "east" }, assumed: true },
    ]);
  });

  test("a missing label is an empty string to index", () => {
    expect(names([prod], go('{{ .name }}{{ index .metadata.labels "zone" }}'), secrets)).toEqual(["north"]);
  });

  test("without Secrets, the defaults and each merged row are assumed", () => {
    const merge = { mergeKeys: ["name"], generators: [prod, list({ name: "north", "values.dir": "own" })] };
    expect(expand([{ merge }], spec)).toMatchObject({
      unknowns: [{ reason: "generator", reference: "clusters" }],
      children: [
        { id: { name: "${cluster:env=prod}-prod-base" }, assumed: true },
        { id: { name: "north-prod-own" }, assumed: true, cluster: { name: "north" } },
      ],
    });
  });

  test("two installations do not share the clusters that they assume", () => {
    const overlay = kustomization(["../set.yaml"]);
    const files = {
      "set.yaml": applicationSet([prod], spec),
      "a/kustomization.yaml": overlay,
      "b/kustomization.yaml": overlay,
    };
    const clusters = graphOf(files).roots.map(({ children }) => children[0].cluster.name);
    expect(clusters).toEqual(["a/${cluster:env=prod}", "b/${cluster:env=prod}"]);
  });

  test("a label that is not known leaves a path unresolved", () => {
    const strict = go("{{ .name }}", {
      goTemplateOptions: ["missingkey=error"],
      path: "web/{{ .metadata.labels.zone }}",
    });
    expect(expand([prod], strict).children[0].unknowns).toMatchObject([{ reason: "unresolved-path", paths: ["web"] }]);
  });
});

describe("matrix and merge", () => {
  const matrix = (...generators) => ({ matrix: { generators } });
  const merge = (...generators) => ({ merge: { mergeKeys: ["name"], generators } });

  test("the second generator is filled from the first", () => {
    const generator = matrix(list({ env: "dev" }, { env: "prod" }), git({ directories: [{ path: "envs/{{env}}/*" }] }));
    const files = { "envs/dev/a/x.yaml": "{}", "envs/prod/b/x.yaml": "{}" };
    expect(names([generator], { name: "{{env}}-{{path.basename}}" }, files)).toEqual(["dev-a", "prod-b"]);
  });

  test("elementsYaml", () => {
    const generator = matrix(list({ apps: [{ name: "a" }, { name: "b" }] }), {
      list: { elementsYaml: "{{ .apps | toJson }}" },
    });
    expect(names([generator], go("{{ .name }}"))).toEqual(["a", "b"]);
  });

  test("on a conflict the first wins with goTemplate, and the set freezes without", () => {
    const generator = matrix(list({ name: "a" }), list({ name: "b" }));
    expect(names([generator], go("{{ .name }}"))).toEqual(["a"]);
    expect(expand([generator]).failure.message).toBe("both generators of a matrix give the parameter name");
  });

  test("a merge keeps only the first generator's rows", () => {
    const generator = merge(
      list({ name: "a", size: "s" }, { name: "b", size: "s" }),
      list({ name: "b", size: "l" }, { name: "c" }),
    );
    expect(names([generator], { name: "{{name}}-{{size}}" })).toEqual(["a-s", "b-l"]);
  });

  test("a repeated merge key freezes the set", () => {
    expect(expand([merge(list({ name: "a" }), list({ name: "a" }, { name: "a" }))]).failure.message).toContain(
      "same merge keys",
    );
  });

  test("a generator that needs the network is unknown, and the others still expand", () => {
    const set = expand([matrix(list({ a: "1" }, { a: "2" }), { pullRequest: {} }), list({ name: "a" })]);
    expect(set).toMatchObject({
      objects: [{ id: { name: "a" } }],
      unknowns: [{ reference: "pullRequest", paths: ["web"] }],
    });
  });

  test("too many rows end the run", () => {
    const many = (key) => list(...Array.from({ length: 101 }, (_, index) => ({ [key]: String(index) })));
    expect(() => expand([matrix(many("a"), many("b"))])).toThrow("set.yaml is over the limit of 10,000 rows");
  });
});

describe("refused names in a plan", () => {
  const rows = [{ name: "a" }, { name: "b" }];
  const setOf = (elements, name) => applicationSet([list(...elements)], { name, path: "{{name}}" });
  const base = { "set.yaml": setOf(rows), "a/data.yaml": claim("a"), "b/data.yaml": claim("b") };
  const lost = (name) => [
    `delete certain Application/argocd/${name}`,
    `delete certain PersistentVolumeClaim/default/${name}`,
  ];

  test("the live Application of a repeated name stays as it is, and the others go", () => {
    expect(entriesOf(planOf(base, { "set.yaml": setOf(rows, "b") }))).toEqual(lost("a"));
  });

  test("rows that collapse onto a tag delete everything, but a single one deletes nothing", () => {
    expect(entriesOf(planOf(base, { "set.yaml": setOf(rows, "{{.name}}") }))).toEqual(
      [...lost("a"), ...lost("b")].sort(),
    );
    expect(entriesOf(planOf(base, { "set.yaml": setOf(rows.slice(1), "{{.name}}") }))).toEqual([]);
  });
});

test.each([
  ["web", [{ name: "Application/argocd/web", assumed: true }]],
  ["web-{{name}}", []],
])("under an unknown generator, the name %s shows an Application only if it is fixed", (name, children) => {
  const set = applicationSet([{ plugin: { configMapRef: { name: "rows" } } }], { name });
  expect(ownerIn({ "set.yaml": set }, "set")).toMatchObject({ children, unknowns: [{ reason: "generator" }] });
});
