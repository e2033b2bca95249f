import type { Place, Tree } from "../../model/index.js";
import { ancestorsOf, joinPath, pathBelow } from "../../tree/paths.js";
import { listAt, valueAt } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { type KeyGroups, recipientsOfRule } from "./recipients.js";
import { searchFor } from "./search.js";

export interface CreationRule {
  readonly place: Place;
  readonly recipients: KeyGroups;
}

/**
 * The rules that may govern a file, nearest first: one from each `.sops.yaml` above it that has a match.
 * sops looks for its config from the working directory, so which of them applies depends on where it is run.
 */
export function creationRulesFor(tree: Tree, file: string): CreationRule[] {
  return ancestorsOf(file).flatMap((directory) => {
    const config = tree.resolve(joinPath(directory, ".sops.yaml"));
    if (config === undefined || tree.kind(config) !== "file") return [];
    return firstMatch(tree, config, pathBelow(directory, file)) ?? [];
  });
}

/** See `parseCreationRuleForFile` in sops: the search is unanchored, and a pattern that does not compile ends it. */
function firstMatch(tree: Tree, config: string, path: string): CreationRule | undefined {
  for (const [index, rule] of listAt(loadYaml(tree, config).documents[0], "creation_rules").entries()) {
    const search = searchFor(String(valueAt(rule, "path_regex") ?? ""), tree.memo);
    if (!search) return undefined;
    if (!search(path)) continue;
    return { place: { file: config, path: ["creation_rules", index] }, recipients: recipientsOfRule(rule) };
  }
  return undefined;
}
