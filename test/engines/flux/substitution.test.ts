import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseText } from "../../../src/engines/flux/substitution/parse.js";
import { substitute } from "../../../src/engines/flux/substitution/substitute.js";
import { placeOf } from "../../../src/model/index.js";
import { Memo } from "../../../src/util/index.js";
import { annotated, configMap, deployment, fluxKustomization, manifest } from "../../support/manifests.js";
import { graphOf } from "../../support/repository.js";
import { EXPRESSIONS, MALFORMED, VARIABLES } from "./expressions.js";
import { apps, namesIn, ownerIn, withApps } from "./support.js";

const CIPHERTEXT = "ENC[AES256_GCM,data:eA==,iv:eA==,tag:eA==,type:str]";

function run(value, values = VARIABLES) {
  const resource = { manifest: { kind: "Example", value }, origin: { place: { file: "example.yaml" } } };
  const defined = new Map(Object.entries(values).map(([name, text]) => [name, { value: text, secret: false }]));
  const { resources, ...rest } = substitute([resource], { defined, unseen: [], problems: [] }, resource, new Memo());
  return { value: resources[0].manifest.value, ...rest };
}

describe("an expression", () => {
  it.each(EXPRESSIONS)("%j gives %j", (text, expected) => {
    expect(run(text).value).toEqual(expected);
  });

  it.each(MALFORMED)("%j is a problem, and stays as written", (text) => {
    expect(run(text)).toMatchObject({ value: text, problems: [{ cause: "syntax" }], failure: undefined });
  });

  it("works in keys, and may make a list item a mapping", () => {
    expect(run({ "${word}": ["${pair}"] }, { word: "a", pair: "b: c" }).value).toEqual({ a: [{ b: "c" }] });
  });

  it("fails the build, quoting nothing, if its value breaks the YAML", () => {
    const { failure } = run("${host}", { host: "*.shop.example.com" });
    expect(failure.message).toContain("invalid YAML");
    expect(JSON.stringify(failure)).not.toContain("shop.example.com");
  });

  it("is refused past the limit on size, and is malformed past the limit on depth", () => {
    const growing = (depth) => (depth ? `\${a//x/${growing(depth - 1)}}` : "${a}");
    expect(() => run(growing(4), { a: "x".repeat(1000) })).toThrow(/example.yaml is over the limit/);
    expect(run(`${"${a:=".repeat(5000)}${"}".repeat(5000)}`).problems[0].cause).toBe("syntax");
  });
});

describe("any text", () => {
  const pieces = [
    "${",
    "}",
    "$",
    "$$",
    "word",
    "none",
    ":",
    ":=",
    "-",
    "/",
    "//",
    "#",
    "%",
    "^",
    "\\",
    "*",
    "[",
    "'",
    '"',
    " ",
    "\n",
    "1",
    "é",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));
  const holds = (property) => fc.assert(fc.property(texts, property), { seed: 7, numRuns: 2000 });

  it("is parsed into parts that spell it again, or is refused at an expression", () => {
    holds((text) => {
      const parsed = parseText(text);
      if ("offset" in parsed) return text.startsWith("${", parsed.offset);
      const spelt = parsed.parts.map((part) => part.source ?? part).join("");
      return spelt.replaceAll(/\$+/g, "$") === text.replaceAll(/\$+/g, "$");
    });
  });

  it("is substituted without throwing", () => {
    holds((text) => run(text).value !== undefined);
  });

  it("comes back unchanged if every dollar is doubled", () => {
    holds((text) => run(`text ${text}`.replaceAll("$", "$$$$")).value === `text ${text}`);
  });
});

describe("variables", () => {
  const web = { "apps/web.yaml": deployment("shop/web-${SITE}") };
  const from = (...names) => ({
    substituteFrom: names.map((name) => ({ kind: name === "secret" ? "Secret" : "ConfigMap", name })),
  });
  const secret = (fields) => manifest("v1", "Secret", "flux-system/secret", fields);
  const nameWith = (postBuild, sources = []) =>
    apps({ ...web, "clusters/prod/sources.yaml": sources }, { postBuild }).objects[0].id.name;

  it("come from later sources first, and from inline ones before all", () => {
    const sources = [configMap("flux-system/a", { SITE: "a" }), configMap("flux-system/b", { SITE: "b\n" })];
    expect(nameWith(from("a", "b"), sources)).toBe("web-b");
    expect(nameWith({ ...from("a", "b"), substitute: { SITE: "c" } }, sources)).toBe("web-c");
  });

  it("come from a ConfigMap that the Kustomization supplies itself", () => {
    const owner = apps(
      { ...web, "apps/a.yaml": configMap("flux-system/a", { SITE: "own" }) },
      { postBuild: from("a") },
    );
    expect(namesIn(owner)).toContain("Deployment/shop/web-own");
  });

  it("follow the operator's copyFrom", () => {
    const copy = annotated(configMap("flux-system/a"), { "fluxcd.controlplane.io/copyFrom": "ops/site" });
    expect(nameWith(from("a"), [copy, configMap("ops/site", { SITE: "copied" })])).toBe("web-copied");
  });

  it("do not run without one, unless the strategy is Always", () => {
    const files = { "apps/web.yaml": deployment("shop/web-${SITE:=a}") };
    expect(namesIn(apps(files, { postBuild: { substitute: {} } }))).toEqual(["Deployment/shop/web-${SITE:=a}"]);
    expect(namesIn(apps(files, { postBuild: { substituteStrategy: "Always" } }))).toEqual(["Deployment/shop/web-a"]);
  });

  it("leave an object that opts out alone", () => {
    const files = {
      "apps/web.yaml": annotated(web["apps/web.yaml"], { "kustomize.toolkit.fluxcd.io/substitute": "disabled" }),
    };
    expect(namesIn(apps(files, { postBuild: { substitute: { SITE: "a" } } }))).toEqual(["Deployment/shop/web-${SITE}"]);
  });

  it.each([
    ["is not in the repository", from("a"), []],
    ["is in another namespace", from("a"), [configMap("shop/a", { SITE: "a" })]],
    ["is an empty shell", from("secret"), [secret({})]],
    ["is encrypted", from("secret"), [secret({ stringData: { SITE: CIPHERTEXT } })]],
  ])("stay literal, as an unknown, if their source %s", (_, postBuild, sources) => {
    const owner = apps({ ...web, "clusters/prod/sources.yaml": sources }, { postBuild });
    expect(namesIn(owner)).toEqual(["Deployment/shop/web-${SITE}"]);
    expect([owner.unknowns.map(({ reason, reference }) => `${reason} ${reference}`), owner.details.variables]).toEqual([
      ["variable ${SITE}"],
      [],
    ]);
  });

  it("note what they take from a Secret, in every form that it takes", () => {
    const files = {
      "apps/web.yaml": deployment("shop/${SITE,,}"),
      "clusters/prod/secret.yaml": secret({ data: { SITE: btoa("Hidden"), UNUSED: btoa("x") } }),
    };
    expect(apps(files, { postBuild: from("secret") }).secretValues).toEqual(["Hidden", "hidden"]);
  });

  it("leave a field's place where it is written", () => {
    const [object] = apps(web, { postBuild: { substitute: { SITE: "a" } } }).objects;
    expect(placeOf(object, "metadata", "name")).toEqual({
      file: "apps/web.yaml",
      document: 0,
      path: ["metadata", "name"],
    });
  });

  it("are not inherited, but one that a parent could not resolve stays unknown in its child", () => {
    const patches = [
      { target: { kind: "Deployment" }, patch: "- {op: add, path: /spec, value: {replicas: '${SIZE}'}}" },
    ];
    const child = fluxKustomization("shop", "./shop", { patches, postBuild: { substitute: { SITE: "${ZONE}" } } });
    const files = { "apps/shop.yaml": child, "shop/web.yaml": deployment("${STAGE}x/web-${SITE}") };
    const shop = ownerIn(
      graphOf(withApps(files, { postBuild: { ...from("a"), substitute: { STAGE: "prod" } } })),
      "shop",
    );
    expect(shop.unknowns.map(({ reference }) => reference)).toEqual(["${ZONE}", "${SIZE}"]);
    expect(shop.details.variables.map(({ name }) => name)).toEqual(["STAGE"]);
  });
});
