import { posix } from "node:path";
import type { FixEdit, Tree } from "../../model/index.js";
import { joinPath, parentOf } from "../../tree/paths.js";
import { forEachLeaf, type KeyPath } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";

const PATH_LISTS =
  /^(resources|bases|components|crds|configurations|generators|transformers|validators|patchesStrategicMerge)$/;
const PATH_FIELDS = /^(path|files|envs|env|valuesFile|additionalValuesFiles|chartHome)$/;

function namesPath([field, ...rest]: KeyPath): boolean {
  const key = rest.findLast((part) => typeof part === "string");
  return key === undefined ? PATH_LISTS.test(String(field)) : rest.length <= 3 && PATH_FIELDS.test(key);
}

/** The way from a directory to a path, as a kustomization writes it. */
export function linkFrom(directory: string, path: string): string {
  return posix.relative(`/${directory}`, `/${path}`) || ".";
}

/** The edits that keep the paths of a kustomization right, once it lies at `to` and each path has gone to `moved`. */
export function relinked(tree: Tree, file: string, to: string, moved: (path: string) => string): FixEdit[] {
  const edits: FixEdit[] = [];
  forEachLeaf(loadYaml(tree, file).documents[0], (leaf, path) => {
    if (typeof leaf !== "string" || !namesPath(path)) return;
    // A generator may give its file another key.
    const [, key = "", written = ""] = /^([^=/]+=)?(.*)$/s.exec(leaf) ?? [];
    const target = joinPath(parentOf(file), written);
    if (!tree.kind(target) || joinPath(parentOf(to), written) === moved(target)) return;
    const value = key + linkFrom(parentOf(to), moved(target));
    edits.push({ op: "set", at: { file: to, document: 0, path: [...path] }, value });
  });
  return edits;
}
