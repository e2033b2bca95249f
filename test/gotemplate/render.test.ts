import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { renderSegments, renderTemplate, StringMap, slugify, UnknownValue } from "../../src/gotemplate/index.js";
import { RunError } from "../../src/util/index.js";
import { REFUSED, RENDERED, VALUES } from "./examples.js";

const render = (source, data: object = VALUES, options = {}) =>
  renderTemplate(source, data, { file: "t.yaml", nesting: true, ...options });
const rendered = (text) => ({ state: "rendered", text });

describe("templates", () => {
  it.each(RENDERED)("renders %s", (source, text) => {
    expect(render(source, VALUES, { missingKey: "zero" })).toEqual(rendered(text));
  });

  it.each(REFUSED)("stops at %s", (source) => {
    expect(render(source, VALUES, { missingKey: "zero" }).state).toBe("error");
  });

  it("treats a missing key as the option says", () => {
    expect(render("{{ .a.b }} {{ .nothing }}")).toEqual(rendered("<no value> <no value>"));
    expect(render("\n{{ .a | default 1 }}", VALUES, { missingKey: "error" })).toEqual({
      state: "error",
      message: 'map has no entry for key "a"',
      line: 2,
    });
    expect(render('{{ index .m "a" }}|{{ .m.a }}', { m: new StringMap({}) })).toEqual(rendered("|<no value>"));
  });

  it("takes other delimiters, integers and a caller's functions", () => {
    const options = { delimiters: ["<<", ">>"], numbers: "integer", functions: { inputs: () => ({ id: 1234567 }) } };
    expect(render("{{ a }} <<- inputs.id >> << eq .replicas 3 >>", VALUES, options)).toEqual(
      rendered("{{ a }}1234567 true"),
    );
  });

  it("changes only its own copy of the data, where __proto__ is a key like any other", () => {
    const data = { labels: {} };
    const source = '{{ $_ := set .labels "__proto__" 1 }}{{ toYaml .labels }} {{ .constructor }}';
    expect(render(source, data)).toEqual(rendered("__proto__: 1 <no value>"));
    expect(data).toEqual({ labels: {} });
  });

  it("makes slugs", () => {
    expect(slugify("Feat/R&D's  branch_", 50)).toBe("feat-randds-branch");
    expect([slugify("one two three", 9), slugify("one two three", 9, false)]).toEqual(["one-two", "one-two-t"]);
    expect(slugify("größe", 50)).toBeInstanceOf(UnknownValue);
  });
});

describe("what cannot be known", () => {
  const data = { ...VALUES, cluster: { url: new UnknownValue("url"), name: "eu" } };

  it.each([
    ['{{ env "HOME" | default "x" }}', "env"],
    ["{{ now | date `2006` }}", "date"],
    ["{{ randAlpha 4 }}", "randAlpha"],
    ["{{ constructor }}", "constructor"],
    ["{{ .cluster.url.host | upper }}", "url"],
    ["{{ toJson .cluster }}", "url"],
    ['{{ if .cluster.url }}{{ fail "x" }}{{ end }}', "url"],
    ['{{ $d := dict }}{{ $_ := merge $d .cluster.url }}{{ hasKey $d "a" }}', "url"],
    ...["1i", "-1.5e3i", "1+2i", "print 0x1p2i"].map((text) => [`{{ ${text} }}`, "a complex number"]),
  ])("%s is unknown", (source, reference) => {
    expect(render(source, data)).toEqual({ state: "unknown", reference, line: 1 });
  });

  it("does not matter where the output does not depend on it", () => {
    const source = '{{ $t := now }}{{ .cluster.name | default (env "A") }} {{ or .on .cluster.url }}';
    expect(render(source, data)).toEqual(rendered("eu true"));
  });

  it("leaves gaps, and doubts a branch and all that either branch sets", () => {
    const source = '{{ $n := 1 }}a\n{{ if env "A" }}b{{ else }}{{ $n = 2 }}c{{ end }}\n{{ $n }}d';
    const segments = renderSegments(source, {}, { file: "t.yaml" });
    expect(segments.map(({ text, line, gap, doubt }) => [line, gap ? "?" : text, Boolean(doubt)])).toEqual([
      [1, "a\n", false],
      [2, "?", false],
      [2, "b", true],
      [2, "\n", false],
      [3, "?", false],
      [3, "d", false],
    ]);
  });

  it("doubts the rest of a loop that may have ended", () => {
    const source = '{{ range 2 }}{{ . }}{{ if env "A" }}{{ break }}{{ end }}{{ end }}z';
    const certain = renderSegments(source, {}, { file: "t.yaml" }).filter((segment) => !segment.doubt);
    expect(certain.map((segment) => segment.text).join("")).toBe("0z");
  });
});

describe("hostile templates", () => {
  it.each([
    ["{{ range 9999 }}{{ range 9999 }}{{ end }}{{ end }}", "steps"],
    ["{{ until 999999999999 }}", "steps"],
    ["{{ $l := list }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}{{ $l }}", "steps"],
    ['{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}', "nesting"],
    ['{{ tpl "{{ tpl .t . }}" (dict "t" "{{ tpl .t . }}") }}', "nesting"],
    ['{{ $d := dict }}{{ set $d "a" $d }}', "nesting"],
    [`{{ ${"(".repeat(5000)} }}`, "nesting"],
    ["{{ if 1 }}".repeat(5000), "nesting"],
    ['{{ repeat 999999999999 "a" }}', "characters"],
    ['{{ printf "%999999999999s" "a" }}', "characters"],
    ['{{ $s := "ab" }}{{ range 40 }}{{ $s = replace "" $s $s }}{{ end }}', "characters"],
    [`{{ range 99999 }}${"a".repeat(999)}{{ end }}`, "characters"],
  ])("end the run at a limit: %#", (source, unit) => {
    expect(() => render(source)).toThrow(RunError);
    expect(() => render(source)).toThrow(new RegExp(`^t.yaml is over the limit of .*${unit}`));
  });

  it("give a result for any mixture of tokens", () => {
    const tokens = [...new Set(RENDERED.flatMap(([source]) => source.split(/ |(?=[()])|(?<=[()])/)))];
    const action = fc.array(fc.constantFrom(...tokens), { maxLength: 6 }).map((words) => `{{ ${words.join(" ")} }}`);
    const source = fc.array(fc.oneof({ weight: 9, arbitrary: action }, fc.string()), { maxLength: 3 });
    fc.assert(
      fc.property(source, (parts) => ["rendered", "error", "unknown"].includes(render(parts.join("")).state)),
      { seed: 6, numRuns: 5000 },
    );
  });

  it("give a result for any function with any arguments", () => {
    const names = new Set(RENDERED.flatMap(([source]) => source.match(/(?<=[{|(] ?)[a-z]\w+/g) ?? []));
    const values = Object.keys(VALUES).map((key) => `.${key}`);
    const argument = fc.constantFrom(...values, "nil", ".absent", "-1", "0", "2", '"%"', '"("', "(now)");
    const call = fc.tuple(fc.constantFrom(...names), fc.array(argument, { maxLength: 4 }));
    fc.assert(
      fc.property(call, ([name, args]) => Boolean(render(`{{ ${name} ${args.join(" ")} }}`).state)),
      { seed: 6, numRuns: 20000 },
    );
  });
});
