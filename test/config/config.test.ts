import { describe, expect, it } from "vitest";
import { toJSONSchema } from "zod/mini";
import { parseConfig } from "../../src/config/config.js";
import { checkRuleIds } from "../../src/config/rule-ids.js";
import { configSchema } from "../../src/config/schema.js";

function parse(text) {
  const config = parseConfig({ file: "lint.yaml", directory: ".", text });
  checkRuleIds(config, [{ id: "empty-path" }, { id: "missing-path" }]);
  return config;
}

describe("the config", () => {
  it("reads every key", () => {
    const { source: _, ...config } = parse(`
rules: { empty-path: off, missing-path: { severity: warning, options: { a: 1 } } }
ignore: [{ paths: ["legacy/**"], rules: [empty-path], reason: old }]
sources: [{ url: "oci://registry.example.com/fleet", path: ./kubernetes/ }, { url: other, external: true }]
roots: [{ name: prod, engine: flux, path: ./clusters/prod, variables: { ENV: prod } }]
dataKinds: [example.com/Database]
versions: { flux: "2.10" }
protect: [Namespace/*]
plugins: [./rule.mjs]
`);
    expect(config).toEqual({
      rules: { "empty-path": { severity: "off" }, "missing-path": { severity: "warning", options: { a: 1 } } },
      ignore: [{ paths: ["legacy/**"], rules: ["empty-path"] }],
      plugins: ["./rule.mjs"],
      fetch: { allow: [], mirrors: {} },
      settings: {
        sources: [
          { url: "oci://registry.example.com/fleet", path: "kubernetes" },
          { url: "other", external: true },
        ],
        roots: [
          {
            name: "prod",
            engine: "flux",
            path: "clusters/prod",
            prune: true,
            variables: { ENV: "prod" },
            place: { file: "lint.yaml", path: ["roots", 0] },
          },
        ],
        clusters: [],
        kustomizePlugins: [],
        dataKinds: ["example.com/Database"],
        protect: ["Namespace/*"],
        versions: { flux: "2.10" },
      },
    });
  });

  it.each(["", "# nothing yet\n", "---\n", "rules:\r\n  # empty-path: off\r\nignore:\r\n"])(
    "takes %j for the defaults",
    (text) => {
      expect({ ...parse(text), source: undefined }).toEqual(parseConfig(undefined));
    },
  );

  it.each([
    ["\nrule: {}", "2:1: rule is not a known key: did you mean rules?"],
    ["versions:\n  helm: '3'", "2:3: versions.helm is not a known key: use one of flux, argocd or kubernetes."],
    ["ignore:\n  - path: [a]", "2:5: ignore[0].path is not a known key: did you mean paths?"],
    ["ignore:\n  - reason: old", "2:5: ignore[0].paths is missing."],
    ["ignore:\n  - paths: a", "2:5: ignore[0].paths must be a list."],
    ["rules:\n  empty-path: warnng", "2:3: rules.empty-path has no valid value: did you mean warning?"],
    ["rules:\n  empty-path: warn", "2:3: rules.empty-path has no valid value: did you mean warning?"],
    [
      "rules:\n  empty-path: false",
      "2:3: rules.empty-path has no valid value: use one of error, warning, info or off.",
    ],
    [
      "rules:\n  empty-path:\n    severty: info",
      "3:5: rules.empty-path.severty is not a known key: did you mean severity?",
    ],
    ["rules:\n  empty-paths: info", "2:3: rules.empty-paths is not a rule: did you mean empty-path?"],
    [
      "ignore:\n  - paths: [a]\n    rules: [nothing]",
      "3:13: ignore[0].rules[0] is not a rule: gitops-lint rules lists them.",
    ],
    ["versions: { flux: 2.10 }", "1:13: versions.flux must be text: put it in quotes."],
    ["versions: { flux: latest }", '1:13: versions.flux must be a version such as "2.9".'],
    ["dataKinds: [Database]", "1:13: dataKinds[0] must be group/Kind, as in example.com/Database."],
    ["sources: [{ url: a, path: ../b }]", "1:21: sources[0].path must be a path inside the root."],
    ["sources: [{ url: a, path: b, external: true }]", "1:11: sources[0] cannot have both path and external: true."],
    ["roots: [{ name: a, engine: flux }]", "1:9: roots[0].path is missing."],
    [
      "roots: [{ name: a, engine: flux, path: b, values: { a: 1 } }]",
      "1:43: roots[0].values is only for engine: argocd.",
    ],
    ["roots: [{ path: a, manifest: {} }]", "1:11: roots[0].path cannot stand beside manifest, which says it all."],
    ["clusters: [{ name: a }, { name: a }]", "1:27: clusters[1].name is the name of an earlier cluster."],
    ["clusters: [{ name: a, apis: [Foo] }]", "1:30: clusters[0].apis[0] must be group/version or group/version/Kind."],
    ["roots: [{ name: a, engine: argo, path: b }]", "1:20: roots[0].engine has no valid value: did you mean argocd?"],
    [
      "roots:\n- { name: a, engine: flux, path: b }\n- { name: a, engine: flux, path: c }",
      "3:5: roots[1].name is the name of an earlier root.",
    ],
    ["- rules", "1:1: the config must be a mapping."],
    ["rules: {}\nrules: {}", "2:1: this key is given twice."],
    ["rules: {}\n---\nignore: []", "3:1: the config must be one YAML document."],
    ["rules: [", "2:1: the config cannot be read: unexpected end of the stream within a flow collection."],
  ])("refuses %j", (text, message) => {
    expect(() => parse(text)).toThrow(`lint.yaml:${message}`);
  });

  it("has a current JSON Schema (vitest --update writes it)", async () => {
    const schema = toJSONSchema(configSchema(), { target: "draft-7" });
    await expect(`${JSON.stringify(schema, undefined, 2)}\n`).toMatchFileSnapshot("../../docs/config.schema.json");
  });
});
