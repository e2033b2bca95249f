import { chmodSync, cpSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { writeFixes } from "../../src/session/write-fixes.js";
import { directoryWith, repositoryWith } from "../support/checkout.js";
import { treeOf } from "../support/repository.js";

const SYNC = "clusters/prod/flux-system/gotk-sync.yaml";
const FIXED = [
  "apps/shop/storefront.yaml",
  SYNC,
  "clusters/prod/flux-system/kustomization.yaml",
  "edge/argocd/kiosk.yaml",
];

function example(savedAs = (text) => text) {
  const checkout = repositoryWith();
  cpSync("examples/five-footguns", checkout.directory, { recursive: true });
  checkout.git("remote", "remove", "origin");
  checkout.commit(Object.fromEntries(FIXED.map((file) => [file, savedAs(checkout.read(file))])));
  return checkout;
}

test("--fix mends three core findings, deletes nothing, and has nothing to do the second time", () => {
  const checkout = example();
  chmodSync(checkout.path(SYNC), 0o640);
  const { findings, status } = checkout.report(["--fix"]);
  expect(findings.map(({ rule }) => rule).sort()).toEqual(["empty-path", "flux-root-holds-workloads"]);
  expect(status).toBe(1);
  expect(checkout.git("status", "--porcelain").split(/\s*M /).slice(1)).toEqual(FIXED);
  expect(statSync(checkout.path(SYNC)).mode & 0o777).toBe(0o640);
  expect(checkout.report(["plan"]).plan.filter(({ action }) => action === "delete")).toEqual([]);

  checkout.commit();
  expect(checkout.run(["--fix"]).stderr).toContain("No finding has an automatic fix.");
  expect(checkout.git("status", "--porcelain")).toBe("");
});

test("--diff shows only the lines concerned, and changes nothing", () => {
  const checkout = example();
  const { stdout, status } = checkout.run(["--diff"]);
  expect(stdout.replace(/^[ @].*\n/gm, "")).toMatchInlineSnapshot(`
    "--- a/apps/shop/storefront.yaml
    +++ b/apps/shop/storefront.yaml
    +  annotations:
    +    kustomize.toolkit.fluxcd.io/prune: disabled
    --- a/clusters/prod/flux-system/gotk-sync.yaml
    +++ b/clusters/prod/flux-system/gotk-sync.yaml
    -  decryption:
    -    provider: sops
    -    secretRef:
    -      name: sops-age
    --- a/clusters/prod/flux-system/kustomization.yaml
    +++ b/clusters/prod/flux-system/kustomization.yaml
    +patches:
    +  - target:
    +      group: kustomize.toolkit.fluxcd.io
    +      kind: Kustomization
    +      name: flux-system
    +    patch: |
    +      - op: add
    +        path: /spec/decryption
    +        value:
    +          provider: sops
    +          secretRef:
    +            name: sops-age
    --- a/edge/argocd/kiosk.yaml
    +++ b/edge/argocd/kiosk.yaml
    -    directory:
    -      recurse: true
    "
  `);
  expect(status).toBe(1);
  expect(checkout.git("status", "--porcelain")).toBe("");
});

test.each([
  ["as it is", (text) => text],
  ["with CRLF and a byte-order mark", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["with comments", (text) => text.replace(/^( *(?:name|kind|path): .*)$/gm, "$1 # as agreed")],
  ["with no last line end", (text) => text.trimEnd()],
])("git apply of --diff equals --fix on a file saved %s", (_, savedAs) => {
  const [fixed, patched] = [example(savedAs), example(savedAs)];
  fixed.run(["--fix"]);
  patched.git("apply", directoryWith({ patch: patched.run(["--diff"]).stdout }).path("patch"));
  expect(patched.git("diff", "--name-only").split("\n")).toEqual(FIXED);
  for (const file of FIXED) expect(patched.read(file)).toBe(fixed.read(file));
});

test("--fix keeps CRLF and the byte-order mark", () => {
  const checkout = example((text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  checkout.run(["--fix"]);
  for (const file of FIXED) expect(checkout.read(file)).toMatch(/^\uFEFF([^\r\n]*\r\n)+$/);
});

test("nothing is written if one file has changed since it was read", async () => {
  const disk = directoryWith({ "a.yaml": "a: 1\n", "b.yaml": "b: edited\n" });
  const [before, after] = [1, 2].map((value) => treeOf({ "a.yaml": `a: ${value}\n`, "b.yaml": `b: ${value}\n` }));
  await expect(writeFixes(disk.directory, { before, after, files: ["a.yaml", "b.yaml"] })).rejects.toThrow(
    /^b.yaml on disk/,
  );
  expect(readdirSync(disk.directory)).toEqual(["a.yaml", "b.yaml"]);
  expect(disk.read("a.yaml")).toBe("a: 1\n");
});

test("nothing is written through a directory that is a symlink", async () => {
  const [root, outside] = [directoryWith(), directoryWith({ "a.yaml": "a: 1\n" })];
  symlinkSync(outside.directory, root.path("apps"));
  const [before, after] = [1, 2].map((value) => treeOf({ "apps/a.yaml": `a: ${value}\n` }));
  await expect(writeFixes(root.directory, { before, after, files: ["apps/a.yaml"] })).rejects.toThrow(
    /nothing was fixed/,
  );
  expect(outside.read("a.yaml")).toBe("a: 1\n");
});

test("Ctrl-C while the files are written ends the run, with all of them fixed and no temporary file", () => {
  const checkout = example();
  const interrupt = `const fs = require("node:fs"), { chmodSync } = fs;
    fs.chmodSync = (...args) => { process.kill(process.pid, "SIGINT"); chmodSync(...args); };`;
  const preload = directoryWith({ "interrupt.cjs": interrupt }).path("interrupt.cjs");
  expect(checkout.run(["--fix"], { NODE_OPTIONS: `--require ${preload}` })).toMatchObject({ status: null, stdout: "" });
  expect(checkout.git("status", "--porcelain").split(/\s*M /).slice(1)).toEqual(FIXED);
});

test("a file's name in the patch is no command to a CI runner", () => {
  const checkout = example();
  checkout.git("mv", "edge/argocd/kiosk.yaml", "edge/argocd/##[error]kiosk.yaml");
  expect(checkout.run(["--diff"]).stdout).toContain("--- a/edge/argocd/##\\[error]kiosk.yaml\n");
});
