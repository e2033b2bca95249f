import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { diffOf } from "../src/diff/index.js";
import { formatDiff } from "../src/report/diff.js";
import { formatGraph } from "../src/report/graph/index.js";
import { FORMATS, formatReport } from "../src/report/index.js";
import { formatRenderedDiff } from "../src/report/objects/index.js";
import { chartFiles, localRelease } from "./helm/support.js";
import { directoryWith, repositoryWith } from "./support/checkout.js";
import {
  application,
  bootstrap,
  configMap,
  fluxKustomization,
  kustomization,
  manifest,
  namespace,
} from "./support/manifests.js";
import { graphOf, lintFiles, planOf, renderedDiffOf, treeOf } from "./support/repository.js";
import { ENC, secretWith, sopsBlock } from "./support/sops.js";

/** Every planted value holds this, amid characters that YAML, dotenv or a template may take for their own. */
const CORE = "qzx7vk";
const edge = fc.constantFrom(
  "",
  "",
  "a1",
  " ",
  "'",
  '"',
  "#",
  ": ",
  "!",
  "&",
  "*",
  "{",
  "[",
  "=",
  "\\",
  "${",
  "{{",
  "%",
  "@",
  "\n",
);
const secrets = fc.tuple(edge, edge).map(([before, after]) => `${before}${CORE}${after}`);
const STYLES = ["PLAIN", "QUOTE_DOUBLE", "QUOTE_SINGLE", "BLOCK_LITERAL", "BLOCK_FOLDED", "raw"];

const base64 = (text) => Buffer.from(text).toString("base64");
const flux = (spec = {}) => ({ ...bootstrap(), "clusters/prod/shop.yaml": fluxKustomization("shop", "./shop", spec) });
const release = (values) =>
  `apiVersion: helm.toolkit.fluxcd.io/v2beta1\nkind: HelmRelease\nmetadata: {name: db, namespace: shop}\nspec:\n  dependsOn: [{name: gone}]\n${values}`;
const generated = (generator, files = {}) => ({
  ...flux(),
  "shop/kustomization.yaml": kustomization([], { namespace: "shop", secretGenerator: [{ name: "db", ...generator }] }),
  ...files,
});

const patched = (patch, files = {}) => ({
  ...flux(),
  "shop/db.yaml": secretWith(""),
  "shop/kustomization.yaml": kustomization(["db.yaml"], { patches: [{ target: { kind: "Secret" }, ...patch }] }),
  ...files,
});
const flowOperation = (op, path, secret) => `- {op: ${op}, path: ${path}, value: ${JSON.stringify(secret)}}\n`;
const substituting = (field, files) => ({
  ...flux({ postBuild: { substituteFrom: [{ kind: "Secret", name: "db" }] } }),
  "clusters/prod/db.yaml": secretWith(`stringData:\n${field(2)}`).replace("shop", "flux-system"),
  ...files,
});

/** Where people keep a secret. `field(indent)` is a `password` field as YAML, which `raw` may leave broken. */
const HOMES = {
  "a Secret": ({ field }) => ({ ...flux(), "shop/db.yaml": secretWith(`stringData:\n${field(2)}`) }),
  "a Secret in base64": ({ secret }) => ({
    ...flux(),
    "shop/db.yaml": secretWith(`data: {password: ${base64(secret)}}`),
  }),
  "a Secret on one line, twice": ({ secret }) => {
    const line = JSON.stringify({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "db" },
      stringData: { password: secret },
    });
    return { ...flux(), "shop/a.yaml": line, "shop/b.yaml": line };
  },
  "a Secret with a repeated key": ({ field }) => ({
    ...flux(),
    "shop/db.yaml": secretWith(`stringData:\n${field(2)}${field(2)}`),
  }),
  "a Secret under Argo CD": ({ field }) => ({
    "app.yaml": application("shop", "shop"),
    "shop/db.yaml": secretWith(`stringData:\n${field(2)}`),
  }),
  "a SOPS file with a readable value": ({ field }) => ({
    ...flux(),
    "shop/db.sops.yaml":
      secretWith(`stringData:\n  user: ${ENC}\n${field(2)}`) + sopsBlock("encrypted_regex: ^stringData$"),
  }),
  "a patch of a Secret": ({ field }) => ({
    ...flux(),
    "shop/kustomization.yaml": kustomization([], { patches: [{ patch: secretWith(`stringData:\n${field(2)}`) }] }),
  }),
  "a generator's literal": ({ secret }) => generated({ literals: [`password=${secret}`, `password=${secret}`] }),
  "a dotenv file": ({ secret }) => generated({ envs: ["db.env"] }, { "shop/db.env": `PASSWORD=${secret}\n` }),
  "a dotenv file that sops has seen": ({ secret }) => ({
    "db.env": `USER=${ENC}\nPASSWORD=${secret}\nsops_mac=${ENC}\nsops_version=3.10.2\n`,
  }),
  "a decrypted leftover": ({ field }) => ({ "secrets.yaml.dec": field(0) }),
  "a HelmRelease's values": ({ field }) => ({ ...flux(), "shop/db.yaml": release(`  values:\n${field(4)}`) }),
  "Helm values that a scan trips over": ({ field }) => ({ ...flux(), "shop/values.yaml": field(0) }),
  "a helmfile's secrets": ({ field }) => ({
    "helmfile.yaml": "releases:\n  - {name: db, chart: c/db, secrets: [db.yaml]}\n",
    "db.yaml": field(0),
  }),
  "a variable from a Secret": ({ field }) =>
    substituting(field, {
      "shop/all.yaml": [namespace("n-${password}"), configMap("shop/env", { url: "${password}", other: "${unset}" })],
    }),
  "a variable in an owner's name and path": ({ field }) =>
    substituting(field, { "shop/child.yaml": fluxKustomization("c-${password}", "./d-${password}") }),
  "a variable that an owner hands down": ({ field }) =>
    substituting(field, {
      "shop/child.yaml": fluxKustomization("c-${password}", "./child", { targetNamespace: "n-${password}" }),
      "child/env.yaml": configMap("shop/env", {}),
    }),
  "a Secret's values that a chart copies": ({ field }) => ({
    ...flux(),
    ...chartFiles({
      "a.yaml":
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: {{ toJson .Values.password }}\n  b: {{ .Values.password | toString | b64enc }}\n  c: {{ toJson .Values | toJson }}\n",
    }),
    "shop/db.yaml": [
      manifest("v1", "Secret", "shop/db", { stringData: { "values.yaml": field(0) } }),
      localRelease({ valuesFrom: [{ kind: "Secret", name: "db" }] }),
    ],
  }),
  "a literal under a generator's files": ({ secret }) => generated({ files: [`pin=${secret}`] }),
  "a URL under a generator's files": ({ secret }) => generated({ files: [`hook=https://example.com/${secret}`] }),
  "a literal under a generator's envs": ({ secret }) => generated({ envs: [`PIN=${secret}`] }),
  "a generator's misspelt list": ({ secret }) => generated({ literal: [`pin=${secret}`] }),
  "a JSON patch that fails": ({ secret }) => patched({ patch: flowOperation("add", "/spec/pin", secret) }),
  "a JSON patch file whose test fails": ({ secret }) =>
    patched({ path: "patch.yaml" }, { "shop/patch.yaml": flowOperation("test", "/pin", secret) }),
  "a JSON pointer that ran into its value": ({ secret }) =>
    patched({ patch: `- op: remove\n  path: ${JSON.stringify(`/data/pin ${secret}`)}\n` }),
  "a value that a replacement copies": ({ field }) => ({
    ...flux(),
    "shop/all.yaml": [secretWith(`stringData:\n${field(2)}`), namespace("copy")],
    "shop/kustomization.yaml": kustomization(["all.yaml"], {
      replacements: [
        {
          source: { kind: "Secret", fieldPath: "stringData.password" },
          targets: [{ select: { kind: "Namespace" }, fieldPaths: ["metadata.name"] }],
        },
      ],
    }),
  }),
};

const repositories = fc
  .tuple(
    fc.constantFrom(...Object.values(HOMES)),
    secrets,
    fc.constantFrom(...STYLES),
    fc.constantFrom("", "", "\tx: [\n"),
  )
  .map(([home, secret, style, damage]) => {
    const written =
      style === "raw"
        ? `password: ${secret}\n`
        : stringify({ password: secret }, { defaultStringType: style, defaultKeyType: "PLAIN" });
    const field = (indent) => written.replace(/^(?=.)/gm, " ".repeat(indent)) + damage;
    const other = (text) => text.replace(CORE, `${CORE}2`);
    const rotated = home({ secret: other(secret), field: (indent) => other(field(indent)) });
    return { secret, files: home({ secret, field }), rotated };
  });

function expectNoTrace(outputs, secret) {
  for (const output of outputs) {
    expect(output).not.toContain(CORE);
    expect(output).not.toContain(base64(secret));
  }
}

test("no report, plan or graph holds a planted secret", () => {
  let findings = 0;
  const holds = fc.property(repositories, ({ secret, files }) => {
    const emptied = Object.fromEntries(
      Object.keys(files)
        .filter((file) => file.startsWith("shop/"))
        .map((file) => [file, null]),
    );
    const results = [lintFiles(files), planOf(files, { ...emptied, "shop/README.md": "Gone" }), planOf({}, files)];
    const reports = results.flatMap((result) => [
      JSON.stringify(result),
      formatReport(result, "text", { view: "plan" }),
      ...FORMATS.map((format) => formatReport(result, format)),
    ]);
    expectNoTrace(
      [...reports, ...["tree", "mermaid", "json"].map((format) => formatGraph(graphOf(files), format))],
      secret,
    );
    findings += results[0].findings.length;
  });
  fc.assert(holds, { seed: 11, numRuns: 400 });
  expect(findings).toBeGreaterThan(250);
});

test("no patch of a migration holds a planted secret", () => {
  const holds = fc.property(repositories, ({ secret, files }) => {
    const [before, after] = [treeOf({}), treeOf(files)];
    expectNoTrace([formatDiff({ before, after }), formatDiff({ before: after, after: before })], secret);
  });
  fc.assert(holds, { seed: 12, numRuns: 300 });
});

test("no diff or comment holds a planted secret, as it comes, changes or goes", () => {
  let objects = 0;
  const holds = fc.property(repositories, ({ secret, files, rotated }) => {
    const gone = Object.fromEntries(Object.keys(files).map((file) => [file, null]));
    for (const [base, edits] of [
      [{}, files],
      [files, rotated],
      [rotated, files],
      [files, gone],
    ]) {
      const result = renderedDiffOf(base, edits, { unfold: true });
      const comment = formatReport(planOf(base, edits, { diff: (plan) => diffOf(plan) }), "markdown");
      expectNoTrace([comment, ...["text", "json", "markdown"].map((it) => formatRenderedDiff(result, it))], secret);
      objects += result.changes.length;
    }
  });
  fc.assert(holds, { seed: 12, numRuns: 150 });
  expect(objects).toBeGreaterThan(500);
});

const plain = { secret: CORE, field: (indent) => `${" ".repeat(indent)}password: ${CORE}\n` };
const outputsOf = ({ stdout, stderr }) => [stdout, stderr];

test.each(Object.entries(HOMES))("render and --diff print nothing of %s", (_, home) => {
  const checkout = directoryWith(home(plain));
  const runs = [["render", "--owner", "*"], ["render", "shop", "--format", "json"], ["--diff"]];
  expectNoTrace(
    runs.flatMap((args) => outputsOf(checkout.run(args))),
    CORE,
  );
});

/** What a command needs beside its name. */
const ARGUMENTS = { impact: ["shop"], render: ["--owner", "*"], explain: ["plaintext-secret"], cache: ["dir"] };

// The commands and formats come from the help, so that a new one is tried without being listed here.
test("no command prints a secret in any format, on stdout, on stderr or in a file", { timeout: 300_000 }, () => {
  const checkout = repositoryWith(HOMES["a variable that an owner hands down"](plain));
  checkout.write({
    "child/env.yaml": namespace("other"),
    "shop/lost.yaml": fluxKustomization("l-${password}", "./${password}"),
  });
  // With nothing unknown, no command has anything to download.
  expect(checkout.report().coverage.unknowns).toEqual([]);
  const [, listing] = checkout.run(["--help"]).stdout.split("Commands:\n");
  const commands = [...listing.split("\n\n")[0].matchAll(/^ {2}(?!help)(\w+)/gm)].map(([, name]) => name);
  expect(commands).toEqual(expect.arrayContaining(["check", "plan", "impact", "graph", "render", "init"]));
  let masks = 0;
  for (const command of commands) {
    const help = checkout.run(["help", command]).stdout;
    const choices = /--format[^(]*\(choices:([^)]*)\)/.exec(help)?.[1].split("default")[0] ?? "";
    const formats = [...choices.matchAll(/"(\w+)"/g)].map(([, format]) => ["--format", format]);
    const args = [command, ...(ARGUMENTS[command] ?? [])];
    const outputs = (formats.length > 0 ? formats : [[]]).flatMap((format) =>
      outputsOf(checkout.run([...args, ...format])),
    );
    if (help.includes("--output")) {
      const file = join(directoryWith().directory, "report");
      outputs.push(
        ...outputsOf(checkout.run([...args, "--output", file])),
        existsSync(file) ? readFileSync(file, "utf8") : "",
      );
    }
    expectNoTrace(outputs, CORE);
    masks += outputs.filter((output) => output.includes("-***")).length;
  }
  expect(masks).toBeGreaterThan(15);
});
