import { stringify } from "yaml";
import { RULES } from "../../rules/index.js";
import { argocd } from "../../src/engines/argocd/index.js";
import { flux } from "../../src/engines/flux/index.js";
import { helmfile } from "../../src/engines/helmfile/index.js";
import { analyse, graphOf as build } from "../../src/lint/analyse.js";
import { renderedDiff } from "../../src/lint/rendered-diff.js";
import { DEFAULT_SETTINGS, idText } from "../../src/model/index.js";
import { memoryTree } from "../../src/tree/memory.js";
import { Memo } from "../../src/util/index.js";

export const REMOTE = "https://git.example.com/platform/fleet.git";
export const PRODUCT = { engines: [flux, argocd, helmfile], rules: RULES };
export const SETTINGS = { ...DEFAULT_SETTINGS, remotes: [REMOTE] };

/** A file is text, bytes, `{ symlink }`, a manifest, or a list of manifests. Null leaves it out. */
export function treeOf(files, memo = new Memo()) {
  const present = Object.entries(files).filter(([, file]) => file !== null);
  return memoryTree(Object.fromEntries(present.map(([path, file]) => [path, contentOf(file)])), memo);
}

export function contentOf(file) {
  if (typeof file === "string" || file instanceof Uint8Array || file.symlink) return file;
  return [file]
    .flat()
    .map((document) => stringify(document, { aliasDuplicateObjects: false }))
    .join("---\n");
}

export function graphOf(files, settings = {}) {
  return build(PRODUCT, treeOf(files), { ...SETTINGS, ...settings });
}

/** The whole `LintResult`. `options` are those of `Analysis`, such as `only`. */
export function lintFiles(files, { settings = {}, ...options } = {}) {
  return analyse(PRODUCT, { head: treeOf(files), settings: { ...SETTINGS, ...settings }, ...options });
}

/** The `LintResult` of a change: `edits` are laid over `base`, and null removes a file. */
export function planOf(base, edits, { settings = {}, comparison = {}, ...options } = {}) {
  const memo = new Memo();
  return analyse(PRODUCT, {
    head: treeOf({ ...base, ...edits }, memo),
    comparison: { base: treeOf(base, memo), ...comparison },
    settings: { ...SETTINGS, ...settings },
    ...options,
  });
}

/** What `gitops-lint diff` makes of a change. `options` are those of `DiffRequest`. */
export function renderedDiffOf(base, edits, { settings = {}, ...options } = {}) {
  const memo = new Memo();
  const [before, head] = [treeOf(base, memo), treeOf({ ...base, ...edits }, memo)];
  return renderedDiff(PRODUCT, {
    head,
    comparison: { base: before },
    settings: { ...SETTINGS, ...settings },
    ...options,
  });
}

/** Findings as `severity rule file:line`. */
export function findingsOf(result) {
  return result.findings.map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`);
}

/** Plan entries as `action certainty Kind/namespace/name`, sorted. */
export function entriesOf(result) {
  return result.plan.map(({ action, certainty, object }) => `${action} ${certainty} ${idText(object)}`).sort();
}
