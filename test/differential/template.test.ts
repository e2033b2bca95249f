import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { renderTemplate } from "../../src/gotemplate/index.js";
import { REFUSED, RENDERED, VALUES } from "../gotemplate/examples.js";
import { objectsIn, runProgram, withDirectory } from "./programs.js";

/** What Helm prints for each template over `VALUES`, or its error if it fails on any. */
function helm(sources: string[]): string[] | Error {
  const files = {
    "Chart.yaml": "apiVersion: v2\nname: probe\nversion: 1.0.0\n",
    "values.yaml": JSON.stringify({ sources, data: JSON.stringify(VALUES) }),
    "templates/all.yaml": `kind: Output
texts:
{{- range .Values.sources }}
  - {{ tpl . (fromJson $.Values.data) | b64enc | quote }}
{{- end }}
`,
  };
  const { status, stdout, stderr } = withDirectory(files, (cwd) => runProgram("helm", ["template", "."], { cwd }));
  if (status !== 0) return new Error(stderr);
  return objectsIn(stdout)[0].texts.map((text) => Buffer.from(text, "base64").toString());
}

const ours = (source) => renderTemplate(source, VALUES, { file: "t", missingKey: "zero", nesting: true });

describe("templates, against helm template", () => {
  it("prints what the examples say", () => {
    expect(helm(RENDERED.map(([source]) => source))).toEqual(RENDERED.map(([, text]) => text));
  });

  it.each(REFUSED)("stops at %s", (source) => {
    expect(helm([source])).toBeInstanceOf(Error);
  });

  it("prints the same for functions on arbitrary arguments", () => {
    const called = RENDERED.flatMap(([source]) => source.match(/(?<=[{|(] ?)[a-z]\w+/g) ?? []);
    // Go gives the keys of a map in a random order, and quotes some YAML strings with the other kind of quote.
    const names = [...new Set(called)].filter((name) => name !== "keys" && name !== "toYaml");
    const values = Object.keys(VALUES).map((key) => `.${key}`);
    const texts = ['"a"', '"a,b"', '" A b "', '"."', '"/a/../b.c"', '"1.2.3"', '"0x10"', '"%v"', '"o*"', '""'];
    const argument = fc.constantFrom(...values, ...texts, "-1", "0", "2", "1.5", "false", "list", "(list 1 0 nil)");
    const calls = fc.sample(fc.tuple(fc.constantFrom(...names), fc.array(argument, { minLength: 1, maxLength: 3 })), {
      seed: 6,
      numRuns: 20_000,
    });
    const cases = [...new Set(calls.map(([name, args]) => `{{ ${name} ${args.join(" ")} }}`))]
      .map((source) => ({ source, ...ours(source) }))
      .filter(({ state }) => state === "rendered");
    expect(cases.length).toBeGreaterThan(2000);
    const printed = helm(cases.map(({ source }) => source));
    if (printed instanceof Error) throw printed;
    // Helm removes `<no value>` from what it renders.
    const expected = cases.map(({ source, text }) => [source, text.replaceAll("<no value>", "")]);
    expect(cases.map(({ source }, index) => [source, printed[index]])).toEqual(expected);
  });
});
