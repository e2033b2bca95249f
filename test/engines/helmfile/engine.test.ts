import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { RunError } from "../../../src/util/index.js";
import { graphOf } from "../../support/repository.js";
import { EXAMPLES } from "./examples.js";
import { ENCRYPTED, lines, release, releases, releasesIn, unknownsIn } from "./support.js";

describe("reading helmfiles", () => {
  it.each(Object.entries(EXAMPLES))("%s", (_, [files, expected]) => {
    expect(releasesIn(files)).toEqual(expected);
    expect(unknownsIn(files)).toEqual([]);
  });

  it.each(Object.entries(EXAMPLES))("%s, saved on Windows", (_, [files, expected]) => {
    const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
    expect(releasesIn(Object.fromEntries(saved))).toEqual(expected);
  });

  it("finds a chart's repository in the including file, unless its own file names one", () => {
    const repository = (host) => `repositories: [{ name: c, url: "https://${host}" }]`;
    const files = {
      "helmfile.yaml": lines(repository("outer.example.com"), "helmfiles: [a.yaml, b.yaml]"),
      "a.yaml": "releases: [{ name: a, chart: c/a, version: 1.0.0 }]",
      "b.yaml": lines(repository("inner.example.com"), "releases: [{ name: b, chart: c/b, version: 1.0.0 }]"),
    };
    const artifacts = { find: ({ url }) => ({ hint: url }) };
    const hints = graphOf(files, { artifacts }).owners.flatMap(({ unknowns }) => unknowns.map(({ hint }) => hint));
    expect(hints).toEqual(["https://outer.example.com", "https://inner.example.com"]);
  });

  it("reads a template from before version 1, which sees the values of its own part", () => {
    const helmfile = lines(
      "environments: { default: { values: [{ team: blue }] } }",
      "releases:",
      "  - name: a",
      "    namespace: {{ .Values.team }}",
      "    chart: c/a",
      "  - { name: b, chart: c/b, namespace: '{{`{{ .Release.Name }}`}}' }",
    );
    expect(releasesIn({ "helmfile.yaml": helmfile })).toEqual(["blue/a@helmfile", "b/b@helmfile"]);
  });

  it("hands down what a sub-helmfile inherits", () => {
    const files = {
      "helmfile.yaml": lines(
        "helmDefaults: { kubeContext: east }",
        "helmfiles: [{ path: a.yaml, inherits: [helmDefaults] }, b.yaml]",
      ),
      "a.yaml": releases(release("a")),
      "b.yaml": releases(release("b")),
    };
    expect(releasesIn(files)).toEqual(["apps/a@east", "apps/b@helmfile"]);
  });

  it("keeps inline values and credentials out of a release's manifest", () => {
    const helmfile = releases("  - { name: a, chart: 'oci://me:hunter2@r.example/a', values: [{ key: hunter2 }] }");
    const [object] = graphOf({ "helmfile.yaml": helmfile }).owners[0].objects;
    expect(object.id).toEqual({ group: "helmfile", kind: "Release", namespace: "default", name: "a" });
    expect(JSON.stringify(object.manifest)).not.toContain("hunter2");
  });
});

describe("finding helmfiles", () => {
  it("takes each file under another name as a cluster of its own", () => {
    const files = { "clusters/east.yaml": releases(release("a")), "clusters/west.yaml": releases(release("a")) };
    expect(releasesIn(files)).toEqual(["apps/a@clusters/east", "apps/a@clusters/west"]);
  });

  it("passes over what only looks like one", () => {
    const files = {
      ".github/workflows/helmfile.yaml": lines("on: push", "jobs: {}"),
      "bosh.yaml": lines("name: x", "releases: [{ name: a, version: 1 }]"),
      "versions.yaml": "releases: [{ name: a, version: 1 }]\n",
      "chart/Chart.yaml": "name: apps\n",
      "chart/values.yaml": releases(release("a")),
    };
    expect(graphOf(files).owners).toEqual([]);
  });

  it("takes no included file for a root, wherever it lies", () => {
    const files = { "helmfile.yaml": releases(release("a")), "deploy/all.yaml": "helmfiles: [../helmfile.yaml]\n" };
    expect(releasesIn(files)).toEqual(["apps/a@deploy/all"]);
  });

  it("only assumes a piece that its helmfile has switched off", () => {
    const files = {
      "helmfile.yaml": lines("bases:", "  - parts/a.yaml", "  # - parts/b.yaml"),
      "parts/a.yaml": releases(release("a")),
      "parts/b.yaml": releases(release("b")),
    };
    expect(releasesIn(files)).toEqual(["apps/a@helmfile", "apps/b@parts/b?"]);
  });

  it("runs a sub-helmfile by itself in environments that its parent cannot reach", () => {
    const files = {
      "helmfile.yaml": "helmfiles: [a.yaml]\n",
      "a.yaml": lines("environments: { live: { kubeContext: east } }", "---", "releases:", release("a")),
    };
    expect(releasesIn(files)).toEqual(["apps/a@helmfile", "apps/a@east"]);
  });

  it("takes a root from the config, whose variables are the environment's", () => {
    const files = { "deploy/helmfile.yaml.gotmpl": releases(release('{{ requiredEnv "APP" }}')) };
    const root = { name: "live", engine: "helmfile", path: "deploy", variables: { APP: "a" }, place: { file: "c" } };
    expect(releasesIn(files, { roots: [root] })).toEqual(["apps/a@live"]);
    expect(graphOf({}, { roots: [root] }).owners[0].sources[0].state).toBe("missing");
  });
});

describe("what a template hides", () => {
  it("is an unknown at its line, and the rest is read", () => {
    const files = {
      "helmfile.yaml.gotmpl": lines(
        "repositories: []",
        "---",
        "releases:",
        "  - name: a",
        '    namespace: {{ requiredEnv "NS" }}',
        "    chart: c/a",
        "    values:",
        "      - settings:",
        '          {{- exec "./settings" list | nindent 10 }}',
        '{{- if env "CI" }}',
        release("b"),
        "{{- end }}",
        release("c"),
        '{{ readFile "https://example.com/more.yaml" }}',
      ),
    };
    expect(releasesIn(files)).toEqual(["{{…}}/a@helmfile", "apps/b@helmfile?", "apps/c@helmfile?"]);
    expect(unknownsIn(files)).toEqual([
      "variable $NS helmfile.yaml.gotmpl:5",
      "template exec helmfile.yaml.gotmpl:9",
      "template $CI helmfile.yaml.gotmpl:10",
      "template readFile helmfile.yaml.gotmpl:14",
    ]);
  });

  it("may be a block of YAML on the line of its key", () => {
    const helmfile = releases(
      release("a"),
      "  - name: b",
      "    chart: c/b",
      '    labels: {{ exec "x" list }}',
      "      k: v",
    );
    expect(
      releasesIn({ "helmfile.yaml.gotmpl": helmfile.replace("    chart: c/b", "    chart: c/b\n    set:") }),
    ).toEqual(["apps/a@helmfile", "default/b@helmfile?"]);
  });

  it("includes encrypted values, and conditions that no file sets", () => {
    const files = {
      "helmfile.yaml.gotmpl": lines(
        "environments: { default: { secrets: [secrets.yaml] } }",
        "---",
        "releases:",
        release("a", "version: {{ .Values.token }}"),
        release("b", "condition: b.enabled"),
      ),
      "secrets.yaml": ENCRYPTED,
    };
    expect(releasesIn(files)).toEqual(["apps/a@helmfile", "apps/b@helmfile?"]);
    expect(unknownsIn(files)).toEqual([
      "variable an encrypted value helmfile.yaml.gotmpl:4",
      "variable the condition b.enabled helmfile.yaml.gotmpl:5",
    ]);
  });

  it("does not hide the other values that are handed to a sub-helmfile with it", () => {
    const files = {
      "helmfile.yaml.gotmpl": lines(
        "environments: { default: { values: [{ app: a }], secrets: [secrets.yaml] } }",
        "---",
        "helmfiles:",
        "  - path: sub.yaml.gotmpl",
        "    values:",
        "      - {{ toYaml .Values | nindent 8 }}",
      ),
      "secrets.yaml": ENCRYPTED,
      "sub.yaml.gotmpl": releases(release("{{ .Values.app }}"), release("{{ .Values.token }}")),
    };
    expect(releasesIn(files)).toEqual(["apps/a@helmfile", "apps/{{…}}@helmfile"]);
  });

  it("makes releases a guess only if they may depend on values that cannot be read", () => {
    const helmfile = (name) => lines("values: [{ app: a }, s3://b/values.yaml]", "---", "releases:", release(name));
    expect(releasesIn({ "helmfile.yaml.gotmpl": helmfile("a") })).toEqual(["apps/a@helmfile"]);
    expect(releasesIn({ "helmfile.yaml.gotmpl": helmfile("{{ .Values.app }}") })).toEqual(["apps/a@helmfile?"]);
  });

  it("includes remote bases, sub-helmfiles and values, and paths out of the repository", () => {
    const files = {
      "helmfile.yaml": lines(
        "bases: [git::https://me:hunter2@example.com/x.git@base.yaml?ref=v1]",
        "values: [https://example.com/values.yaml]",
        "helmfiles: [../other/helmfile.yaml, link.yaml]",
        "releases:",
        release("a"),
      ),
      "link.yaml": { symlink: "../../etc/passwd" },
    };
    expect(releasesIn(files)).toEqual(["apps/a@helmfile?"]);
    expect(unknownsIn(files).map((unknown) => unknown.split(" ")[0])).toEqual([
      ...["remote-base", "remote-base"],
      ...["outside-root", "outside-root"],
    ]);
    expect(unknownsIn(files).join()).not.toContain("hunter2");
  });
});

describe("broken helmfiles", () => {
  it.each([
    [{ "helmfile.yaml": lines("bases: []", "---", "releases:", "  - a: b", " c: d") }, /is not valid YAML/, 5],
    [{ "helmfile.yaml.gotmpl": lines("releases:", "{{ if true }}") }, /is not a valid template: if has no end/, 2],
    [{ "helmfile.yaml": lines("helmfiles:", "  - gone.yaml") }, /^gone.yaml does not exist/, 2],
    [{ "helmfile.yaml": "helmfiles: [a.yaml]\n", "a.yaml": "\nhelmfiles: [helmfile.yaml]\n" }, /includes itself/, 2],
    [{ "helmfile.yaml": "bases: [helmfile.yaml]\n" }, /includes itself/, 1],
  ])("fail with the cause: %#", (files, message, line) => {
    const [{ failure }] = graphOf(files).owners;
    expect(failure.message).toMatch(message);
    expect(failure.place.line).toBe(line);
  });

  it("end the run if they multiply without end", () => {
    const names = Array.from({ length: 30 }, (_, index) => index);
    const templates = names.map((n) => `  t${n}: { inherit: [{ template: t${n + 1} }, { template: t${n + 1} }] }`);
    const helmfile = lines(
      "templates:",
      ...templates,
      "  t30: {}",
      "releases:",
      release("a", "inherit: [{ template: t0 }]"),
    );
    expect(() => graphOf({ "helmfile.yaml": helmfile })).toThrow(RunError);
    const bases = names.map((n) => [`b${n}.yaml`, n < 29 ? `bases: [b${n + 1}.yaml, b${n + 1}.yaml]\n` : ""]);
    expect(() => graphOf({ "helmfile.yaml": "bases: [b0.yaml]\n", ...Object.fromEntries(bases) })).toThrow(RunError);
  });

  it("end the run if symlinks multiply a glob", () => {
    const links = Object.fromEntries(Array.from({ length: 800 }, (_, index) => [`l${index}`, { symlink: "." }]));
    expect(() => graphOf({ ...links, "helmfile.yaml": "helmfiles: ['*/*/*/x.yaml']\n" })).toThrow(RunError);
  });

  it("never crash, whatever lines they are made of", () => {
    const all = Object.values(EXAMPLES).flatMap(([files]) => Object.values(files).flatMap((text) => text.split("\n")));
    const odd = [
      '{{ env "A" }}',
      '{{ if env "A" }}',
      "{{ end }}",
      "releases: 1",
      "  - 1",
      "  - name: [x]",
      "bases: [.]",
    ];
    const file = fc.array(fc.constantFrom(...all, ...odd), { maxLength: 8 }).map((chosen) => releases(...chosen));
    fc.assert(
      fc.property(file, (text) => graphOf({ "helmfile.yaml.gotmpl": text }).owners.length > 0),
      { seed: 6, numRuns: 1000 },
    );
  });
});

it("finds environments that a template declares only when another than default is asked for", () => {
  const text = lines(
    "environments:",
    '{{- if eq .Environment.Name "default" }}',
    "  default: { values: [{ wanted: false }] }",
    "{{- else }}",
    "  live: { values: [{ wanted: true }] }",
    "{{- end }}",
    "---",
    "releases:",
    release("web", "installed: {{ .Values.wanted }}"),
  );
  expect(releasesIn({ "helmfile.yaml.gotmpl": text })).toEqual(["apps/web@helmfile:live"]);
});
