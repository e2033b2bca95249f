import { existsSync, readFileSync } from "node:fs";
import { parseConfig } from "../../src/config/config.js";
import { directoryTree } from "../../src/tree/directory.js";
import { walk } from "../../src/tree/views.js";
import { withFreshKeys } from "./keys.js";
import { lintFiles, planOf } from "./repository.js";

export const VARIANTS = ["failing", "fixed", "near-miss"];

/** The files of `fixtures/<id>/<variant>`. */
export function fixtureFiles(id, variant) {
  const tree = directoryTree(`fixtures/${id}/${variant}`);
  const paths = walk(tree, ".").filter((path) => tree.kind(path) !== "directory");
  const contentOf = (path) =>
    tree.kind(path) === "symlink" ? { symlink: tree.read(path) } : withFreshKeys(tree.read(path));
  return Object.fromEntries(paths.map((path) => [path, contentOf(path)]));
}

/** Lints `files` with every rule. For a change rule, they are the head of a change to its `base` fixture. */
export function lintFixture(id, files, resave = (same) => same) {
  if (!existsSync(`fixtures/${id}/base`)) return lintFiles(resave(files));
  const base = resave(fixtureFiles(id, "base"));
  const removed = Object.fromEntries(Object.keys(base).map((path) => [path, null]));
  const text = base[".gitops-lint.yaml"];
  const { settings } = parseConfig(text && { file: ".gitops-lint.yaml", directory: ".", text: String(text) });
  return planOf(base, { ...removed, ...resave(files) }, { settings });
}

/** The files that a section of a rule's page shows: each block names its file on its first line. */
export function pageFiles(id, heading) {
  const page = readFileSync(`rules/${id}/README.md`, "utf8");
  const section = page.split(`\n### ${heading}\n`)[1]?.split(/\n#{2,3} /)[0] ?? "";
  const blocks = section.matchAll(/^```\w*\n# (\S+)\n(.*?)^```$/gms);
  return Object.fromEntries([...blocks].map(([, path, text]) => [path, withFreshKeys(text)]));
}
