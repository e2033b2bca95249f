import { describe, expect, it } from "vitest";
import { ENCRYPTED, findings, lines, release, releases } from "../engines/helmfile/support.js";

const FILES = { "sealed.yaml": ENCRYPTED, "plain.yaml": "token: abc\n", "empty.yaml": "" };
const check = (helmfile, more = {}) =>
  findings({ ...FILES, "helmfile.yaml.gotmpl": helmfile, ...more }, "helmfile-secrets-mismatch");

describe("helmfile-secrets-mismatch", () => {
  it.each([
    "values: [sealed.yaml]",
    "valuesTemplate: ['{{`{{ .Release.Name }}`}}led.yaml']",
    "values: ['seal*.yaml']",
    "values: [led.yaml], valuesPathPrefix: sea",
    "secrets: [plain.yaml]",
    "secrets: [empty.yaml]",
  ])("flags %s", (fields) => {
    expect(check(releases(release("sea", fields)))).toEqual(["error helmfile.yaml.gotmpl:2"]);
  });

  it.each([
    "values: [plain.yaml], secrets: [sealed.yaml]",
    "values: [sealed.yaml], secrets: [sealed.yaml]",
    "values: [sealed.yaml], installed: false",
    "secrets: [plain.yaml], condition: 'false'",
    "values: ['secrets://sealed.yaml']",
  ])("passes %s", (fields) => {
    expect(check(releases(release("a", fields)))).toEqual([]);
  });

  it("flags the files of an environment, in a base", () => {
    const base = lines("environments:", "  live:", "    values: [sealed.yaml]", "    secrets: [plain.yaml]");
    expect(check(lines("bases: [env/base.yaml]", "---", "releases:", release("a")), { "env/base.yaml": base })).toEqual(
      ["error env/base.yaml:3", "error env/base.yaml:4"],
    );
  });

  it("gives one finding for one file, at the template that all releases inherit", () => {
    const inherit = "inherit: [{ template: t }]";
    const templates = lines("templates:", "  t:", "    values:", "      - sealed.yaml");
    expect(check(templates + releases(release("a", inherit), release("b", inherit)))).toEqual([
      "error helmfile.yaml.gotmpl:4",
    ]);
    expect(check(templates + releases(release("a", "inherit: [{ template: t, except: [values] }]")))).toEqual([]);
  });

  it("finds the line after a loop, and only warns in a branch that may not be taken", () => {
    const helmfile = releases(
      "{{- range until 3 }}",
      release("a{{ . }}"),
      "{{- end }}",
      "  - name: b",
      "    secrets:",
      "      - plain.yaml",
      '      {{- if env "CI" }}',
      "      - empty.yaml",
      "      {{- end }}",
    );
    expect(check(helmfile)).toEqual(["error helmfile.yaml.gotmpl:7", "warning helmfile.yaml.gotmpl:9"]);
  });
});
