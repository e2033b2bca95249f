import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { EXPRESSIONS, MALFORMED, VARIABLES } from "../engines/flux/expressions.js";
import { ownerIn, withApps } from "../engines/flux/support.js";
import { annotated, configMap, deployment, kustomization, manifest, namespace } from "../support/manifests.js";
import { graphOf } from "../support/repository.js";
import { objectsIn, runProgram, withDirectory } from "./programs.js";

const STOPS = "Flux stops";
const TRACKING = /^kustomize\.toolkit\.fluxcd\.io\/name(space)?$/;

/** Without the tracking labels, in one order. */
function comparable(objects) {
  const key = ({ kind, metadata }) => `${kind}/${metadata.namespace}/${metadata.name}`;
  return objects
    .map(({ metadata: { labels, ...metadata }, ...object }) => ({
      ...object,
      metadata: {
        ...metadata,
        labels: Object.fromEntries(Object.entries(labels ?? {}).filter(([name]) => !TRACKING.test(name))),
      },
    }))
    .sort((a, b) => key(a).localeCompare(key(b)));
}

/** What the Kustomization `apps` renders here, and what `flux build` makes of it. */
function both(own, spec = {}) {
  const files = withApps(own, spec);
  const real = withDirectory(files, (cwd) => {
    const args = [
      "build",
      "kustomization",
      "apps",
      "--path",
      "apps",
      "--kustomization-file",
      "clusters/prod/apps.yaml",
      "--dry-run",
    ];
    const { status, stdout } = runProgram("flux", args, { cwd });
    return status === 0 ? comparable(objectsIn(stdout)) : STOPS;
  });
  const { failure, details, objects } = ownerIn(graphOf(files), "apps");
  const stops = failure || details.variables.some(({ cause }) => cause !== "undefined");
  return { real, ours: stops ? STOPS : comparable(objects.map((object) => object.manifest)) };
}

function expectSame(files, spec = {}) {
  const { real, ours } = both(files, spec);
  expect(ours).toEqual(real);
  return real;
}

const containers = [{ name: "web", image: "registry.example.com/web:1.0" }];
const web = deployment("shop/web", { spec: { template: { spec: { containers } } } });
const example = (spec, name = "example") => manifest("example.com/v1", "Example", `shop/${name}`, { spec });
const listed = (fields = {}) => ({
  "apps/web.yaml": web,
  "apps/kustomization.yaml": kustomization(["web.yaml"], fields),
});
const scale = (replicas) => ({
  target: { kind: "Deployment" },
  patch: `- {op: add, path: /spec/replicas, value: ${replicas}}`,
});
const component = {
  "extra/kustomization.yaml": {
    apiVersion: "kustomize.config.k8s.io/v1alpha1",
    kind: "Component",
    resources: ["site.yaml"],
    patches: [scale(7)],
  },
  "extra/site.yaml": configMap("shop/site", { a: "b" }),
};

describe("a path", () => {
  it.each([
    ["nested and hidden files", { "apps/a/b/web.yml": web, "apps/.site.yaml": configMap("shop/site", { a: "b" }) }, 2],
    ["other extensions", { "apps/web.json": JSON.stringify(web), "apps/web.YAML": web, "apps/web.yaml.off": web }, 0],
    [
      "a directory with a kustomization",
      { "apps/a/kustomization.yml": kustomization(["web.yaml"]), "apps/a/web.yaml": web, "apps/a/stray.yaml": "a: b" },
      1,
    ],
    ["only a README and comments", { "apps/README.md": "Moved.", "apps/web.yaml": "# off\n---\n" }, 0],
    ["a List", { "apps/all.yaml": { apiVersion: "v1", kind: "List", items: [web, namespace("shop")] } }, 2],
    ["a local-config object", { "apps/web.yaml": annotated(web, { "config.kubernetes.io/local-config": "true" }) }, 0],
    [
      "a kustomization with no resources",
      { "apps/kustomization.yaml": "resources:\n# - web.yaml\n", "apps/web.yaml": web },
      0,
    ],
    ["a kustomization of no bytes", { "apps/kustomization.yaml": "", "apps/web.yaml": web }, 0],
    ["a misspelt key", { "apps/kustomization.yaml": "resource: [web.yaml]", "apps/web.yaml": web }, 0],
    ["a repeated key", { ...listed(), "apps/kustomization.yaml": "resources: [gone.yaml]\nresources: [web.yaml]" }, 1],
  ])("builds with %s", (_, files, count) => {
    expect(expectSame(files)).toHaveLength(count);
  });

  it.each([
    ["stray YAML", { "apps/values.yaml": "replicas: 2" }],
    ["broken YAML", { "apps/web.yaml": "kind: [" }],
    ["one object twice", { "apps/a.yaml": web, "apps/b.yaml": web }],
    [
      "a Component in a scan",
      { "apps/extra/kustomization.yaml": component["extra/kustomization.yaml"], "apps/extra/site.yaml": web },
    ],
    ["two kustomizations", { ...listed(), "apps/kustomization.yml": kustomization(["web.yaml"]) }],
    ["an empty nested kustomization", { "apps/a/kustomization.yaml": "resources:\n" }],
  ])("stops at %s", (_, files) => {
    expect(expectSame(files)).toBe(STOPS);
  });
});

describe("the Kustomization's own fields", () => {
  it("merge into the path's, in any combination", () => {
    const optional = (fields) =>
      fc.record(Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, fc.constant(value)])), {
        requiredKeys: [],
        noNullPrototype: true,
      });
    const inFile = optional({
      namespace: "file",
      namePrefix: "f-",
      nameSuffix: "-f",
      patches: [scale(2)],
      commonAnnotations: { team: "file" },
    });
    const inSpec = optional({
      targetNamespace: "spec",
      namePrefix: "s-",
      nameSuffix: "-s",
      patches: [scale(3)],
      components: ["../extra"],
      images: [{ name: "registry.example.com/web", newTag: "2.0" }],
      commonMetadata: { labels: { tier: "web" }, annotations: { team: "spec" } },
      postBuild: { substitute: { site: "north" } },
    });
    const objects = [web, namespace("shop"), configMap("shop/at-${site:=south}", { a: "b" })];
    fc.assert(
      fc.property(fc.option(inFile, { freq: 3 }), inSpec, (fields, spec) => {
        const files = { ...component, ...(fields && listed(fields)), "apps/web.yaml": objects };
        expect(expectSame(files, spec)).not.toBe(STOPS);
      }),
      { seed: 11, numRuns: 40 },
    );
  });

  it("stop at a missing component, unless told to skip it", () => {
    expect(expectSame(listed(), { components: ["../gone"] })).toBe(STOPS);
    expect(expectSame(listed(), { components: ["../gone"], ignoreMissingComponents: true })).toHaveLength(1);
  });
});

describe("substitution", () => {
  const postBuild = { substitute: VARIABLES };

  it("gives the values that the unit tests expect", () => {
    const [{ spec }] = expectSame(
      { "apps/all.yaml": example(EXPRESSIONS.map(([text]) => ({ value: text }))) },
      { postBuild },
    );
    expect(spec.map(({ value }) => value)).toEqual(EXPRESSIONS.map(([, value]) => value));
  });

  it.each(MALFORMED)("stops at %j", (text) => {
    expect(expectSame({ "apps/all.yaml": example({ text }) }, { postBuild })).toBe(STOPS);
  });

  it.each([
    ["an invalid name", { "not-a-name": "a" }],
    ["a value that breaks the YAML", { host: "*.example.com" }],
  ])("stops at %s", (_, substitute) => {
    expect(expectSame({ "apps/all.yaml": example({ host: "${host}" }) }, { postBuild: { substitute } })).toBe(STOPS);
  });

  it("reaches names, keys and items, and spares an object that opts out", () => {
    const spec = { "${word}": ["${pair}", "${five}"] };
    const spared = annotated(example(spec, "spared"), { "kustomize.toolkit.fluxcd.io/substitute": "disabled" });
    const substitute = { ...VARIABLES, pair: "a: b" };
    expect(
      expectSame({ "apps/all.yaml": [example(spec, "${word,,}"), spared] }, { postBuild: { substitute } }),
    ).toHaveLength(2);
  });

  it("agrees on random strings", () => {
    const names = fc.constantFrom(...Object.keys(VARIABLES), "none");
    const operators = fc.constantFrom(
      "",
      "",
      ":=x",
      ":-a b",
      ":1",
      ":0:2",
      "^^",
      ",",
      "#*/",
      "%%.*",
      "//./-",
      "/#a/z",
      ":=${five}",
    );
    const expression = fc.tuple(names, operators).map(([name, operator]) => `\${${name}${operator}}`);
    const literal = fc.constantFrom("a", "0", ".", "-", " ", "$$", "$", "'", '"', ": ", " #", "*", "/", "é", "\t");
    const texts = fc
      .array(fc.oneof(expression, literal), { minLength: 1, maxLength: 4 })
      .map((parts) => parts.join(""));
    fc.assert(
      fc.property(fc.array(texts, { minLength: 1, maxLength: 6 }), (values) => {
        const files = { "apps/all.yaml": JSON.stringify(example(values.map((value) => ({ value })))) };
        expectSame(files, { postBuild: { substitute: { ...VARIABLES, none: "" } } });
      }),
      { seed: 5, numRuns: 120 },
    );
  });
});
