import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { formatGraph } from "../src/report/graph/index.js";
import { FORMATS, formatReport } from "../src/report/index.js";
import { directoryWith } from "./support/checkout.js";
import { application, bootstrap, configMap, fluxKustomization, kustomization, namespace } from "./support/manifests.js";
import { graphOf, lintFiles, planOf } from "./support/repository.js";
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
  "a variable from a Secret": ({ field }) => ({
    ...flux({ postBuild: { substituteFrom: [{ kind: "Secret", name: "db" }] } }),
    "clusters/prod/db.yaml": secretWith(`stringData:\n${field(2)}`).replace("shop", "flux-system"),
    "shop/all.yaml": [namespace("n-${password}"), configMap("shop/env", { url: "${password}", other: "${unset}" })],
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
    return { secret, files: home({ secret, field }) };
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

test.each(Object.entries(HOMES))("no command prints what is in %s", (_, home) => {
  const field = (indent) => `${" ".repeat(indent)}password: ${CORE}\n`;
  const checkout = directoryWith(home({ secret: CORE, field }));
  const runs = [["render", "--owner", "*"], ["graph"], ["--diff"]].map((args) => checkout.run(args));
  expectNoTrace(
    runs.flatMap(({ stdout, stderr }) => [stdout, stderr]),
    CORE,
  );
});
