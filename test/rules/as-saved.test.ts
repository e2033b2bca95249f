import { describe, expect, test } from "vitest";
import { parseAllDocuments, visit } from "yaml";
import { RULES } from "../../rules/index.js";
import { fixtureFiles, lintFixture, VARIANTS } from "../support/fixtures.js";

const eachText = (change) => (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, file]) => [path, typeof file === "string" ? change(file, path) : file]),
  );

/** Leaves alone what is not plain YAML: templates, and fixtures that are broken on purpose. */
const restyled = (options, restyle = (_document) => {}) =>
  eachText((text, path) => {
    const documents = parseAllDocuments(text);
    const isPlain = /\.ya?ml$/.test(path) && !text.includes("{{") && documents.length > 0;
    if (!isPlain || documents.some(({ errors }) => errors.length > 0)) return text;
    documents.forEach(restyle);
    return documents.map((document) => document.toString({ lineWidth: 0, ...options })).join("");
  });

/** Files whose names the tools fix, which `.yml` would turn into something else. */
const FIXED_NAMES = /(?:Chart|gotk-\w+|\.sops|helmfile|\.gitops-lint|values|\.argocd-source[\w-]*)\.yaml/;
const toYml = (text) =>
  text.replaceAll(/[\w.-]*(?<!\\)\.yaml\b/g, (name) => (FIXED_NAMES.test(name) ? name : name.replace(/yaml$/, "yml")));

const KEEPING_LINES = {
  CRLF: eachText((text) => text.replaceAll("\n", "\r\n")),
  "a byte-order mark": eachText((text, path) => (/\.ya?ml$/.test(path) ? `\uFEFF${text}` : text)),
  "no last newline": eachText((text) => text.trimEnd()),
  ".yml": (files) =>
    Object.fromEntries(
      Object.entries(eachText(toYml)(files)).map(([path, file]) => [
        toYml(path),
        file.symlink ? { symlink: toYml(file.symlink) } : file,
      ]),
    ),
};

const MOVING_LINES = {
  "four spaces and unindented lists": restyled({ indent: 4, indentSeq: false }),
  "flow style": restyled({ collectionStyle: "flow" }),
  "quoted keys and strings": restyled({}, (document) =>
    visit(document, {
      Scalar(_key, node) {
        if (typeof node.value === "string" && node.value !== "<<" && node.type === "PLAIN") node.type = "QUOTE_DOUBLE";
      },
    }),
  ),
};

describe.each([...Object.entries(KEEPING_LINES), ...Object.entries(MOVING_LINES)])(
  "fixtures saved with %s",
  (name, resave) => {
    const summary = ({ findings }) =>
      findings
        .map(
          ({ severity, rule, file, line }) => `${severity} ${rule} ${toYml(file)} ${name in KEEPING_LINES ? line : ""}`,
        )
        .sort();

    test.each(RULES.map(({ id }) => id))("give the same findings for %s", (id) => {
      for (const variant of VARIANTS) {
        const files = fixtureFiles(id, variant);
        expect(summary(lintFixture(id, files, resave))).toEqual(summary(lintFixture(id, files)));
      }
    });
  },
);
