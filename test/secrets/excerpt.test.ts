import { describe, expect, it } from "vitest";
import { excerptOf } from "../../src/secrets/excerpt.js";
import { freshAgeKey } from "../support/keys.js";
import { treeOf } from "../support/repository.js";
import { secretWith, sopsBlock } from "../support/sops.js";

/** The excerpt for the first occurrence of `marked`. */
function excerpt(text, marked, file = "a.yaml") {
  const before = text.slice(0, text.indexOf(marked));
  const span = {
    line: before.split("\n").length,
    column: before.length - before.lastIndexOf("\n"),
    length: marked.length,
  };
  return excerptOf(treeOf({ [file]: text }), file, span);
}

const owner = (spec) => `apiVersion: example.com/v1\nkind: Owner\nspec:\n${spec.replace(/^/gm, "  ")}\n`;

describe("excerptOf", () => {
  it.each([
    ["a plain value", secretWith("stringData:\n  a: tulip # was rose"), "  a: ***"],
    ["a quoted value", secretWith('data:\n  a: "tulip"'), '  a: "***"'],
    ["flow style", secretWith("stringData: {a: tulip, b: 'rose'}"), "stringData: {a: ***, b: '***'}"],
    ["a block scalar", secretWith("stringData:\n  a: |\n    key: tulip\n    rose"), "    ***"],
    ["a continued value", secretWith("stringData:\n  a: rose\n    tulip"), "    ***"],
    ["a value read as a tag", secretWith("stringData:\n  a: !tulip"), "  a: !***"],
    ["a value read as a key", secretWith("stringData: {a:tulip}"), "stringData: {***}"],
    [
      "an anchor that a Secret uses",
      secretWith("stringData: {a: *x}").replace("db", "&x tulip"),
      "metadata: {name: &*** ***, namespace: shop}",
    ],
    ["a repeated key", secretWith("stringData: {a: tulip}\nstringData: {a: ''}"), "stringData: {a: ***}"],
    [
      "a Secret in a List",
      "apiVersion: v1\nkind: List\nitems: [{kind: Secret, data: {a: tulip}}]",
      "items: [{kind: Secret, data: {a: ***}}]",
    ],
    ["any encrypted manifest", owner("a: tulip") + sopsBlock(), "  a: ***"],
    ["a name in values that is not made of words", "db:\n  name: x9tulip", "  name: ***"],
    ["Helm values", "db:\n  a: tulip", "  a: ***"],
    ["inline Helm values", owner("values: {a: tulip, crds: false}"), "  values: {a: ***, crds: false}"],
    ["an inline patch", owner("patch: |\n  stringData:\n    a: tulip"), "      a: ***"],
    [
      "an inline JSON patch",
      owner(`patch: '[{"op": "add", "path": "/data/a", "value": "tulip"}]'`),
      `  patch: '[{"op": "add", "path": "/data/a", "value": "***"}]'`,
    ],
    [
      "a JSON patch file",
      "- {op: add, path: /stringData/a, value: tulip}",
      "- {op: add, path: /stringData/a, value: ***}",
    ],
    ["a URL", owner("url: https://bot:tulip@example.com/a"), "  url: https://***@example.com/a"],
  ])("masks %s", (_, text, masked) => {
    const line = text.split("\n").find((candidate) => candidate.includes("tulip"));
    expect(excerpt(text, line).text).toBe(masked);
    expect(excerpt(text.replaceAll("\n", "\r\n"), line).text).toBe(masked);
  });

  it.each([
    ["kustomization.yaml", "secretGenerator:\n- literals: [a=tulip]", "- literals: [a=***]"],
    [
      "a.json",
      '{"data":{"a":"tulip"},"kind":"Secret","apiVersion":"v1"}',
      '{"data":{"a":"***"},"kind":"Secret","apiVersion":"v1"}',
    ],
    ["a.env", "A=tulip", "A=***"],
    ["a.ini", "[db]\na = tulip", "a = ***"],
    ["a.env", 'A="rose\ntulip=x"', undefined],
    ["a.env", "tulip==", undefined],
    ["a.yaml.dec", "path: tulip", "path: ***"],
    ["a.yaml", secretWith("stringData:\n  a: 'tulip"), undefined],
    ["a.txt", `tulip ${freshAgeKey()}`, undefined],
    ["helmfile.yaml.gotmpl", '{{ $a := "tulip" }}\nreleases: []', undefined],
    ["helmfile.yaml", "releases:\n- {values: [a.yaml, {a: tulip}]}", "- {values: [a.yaml, {a: ***}]}"],
  ])("in %s, masks case %#", (file, text, masked) => {
    expect(
      excerpt(
        text,
        text.split("\n").find((line) => line.includes("tulip")),
        file,
      )?.text,
    ).toBe(masked);
  });

  it("shows an ordinary line as it is, also beside a broken document or in a template", () => {
    expect(excerpt(`a: 'b\n---\n${owner("name: &app web")}`, "name: &app web")).toEqual({
      text: "  name: &app web",
      length: 14,
    });
    const template = "{{ if .a }}\nreleases:\n- secrets:\n  - {{ .Environment.Name }}/a.yaml\n{{ end }}";
    expect(excerpt(template, "/a.yaml", "helmfile.yaml.gotmpl").text).toBe("  - {{ .Environment.Name }}/a.yaml");
  });

  it("shows a comment only where no secret is near", () => {
    expect(excerpt(owner("a: b # why"), "a: b").text).toBe("  a: b # why");
    expect(excerpt(owner("a: b # password: tulip"), "a: b").text).toBe("  a: b");
    expect(excerpt(owner("# stringData:\n#   a: tulip"), "a: tulip")).toBeUndefined();
  });

  it("keeps the mark on its text when a mask comes before it", () => {
    const text = secretWith("stringData: {a: tulip-garden, b: rose-garden}");
    expect(excerpt(text, "b: rose-garden")).toEqual({ text: "stringData: {a: ************, b: ***}", length: 6 });
  });

  it("shows a marked variable and a suppression, but nothing around them", () => {
    expect(excerpt(owner("values: {a: 'tulip.${ZONE}.rose'}"), "${ZONE}").text).toBe(
      "  values: {a: '******${ZONE}***'}",
    );
    const comment = "# gitops-lint: ignore[a] it is tulip";
    expect(excerpt(`a: 1 ${comment}`, comment).text).toBe("a: * # gitops-lint: ignore[a]");
    expect(excerpt(`${comment}\n${owner("a: b")}`, comment).text).toBe(comment);
  });
});

it.each(["auth.adminPassword", "DB_PASSWORD", "s3-credentials"])("shows the name %s, and not its value", (name) => {
  const text = owner(`parameters:\n  - {name: ${name}, value: tulip}`);
  expect(excerpt(text, name).text).toBe(`    - {name: ${name}, value: ***}`);
});
