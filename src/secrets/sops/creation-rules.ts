import { type Place, type Tree, within } from "../../model/index.js";
import { ancestorsOf, joinPath, pathBelow } from "../../tree/paths.js";
import { listAt, mappingAt, valueAt } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { type KeyGroups, recipientsOfRule } from "./recipients.js";
import { type EncryptionScope, scopeOf } from "./scope.js";
import { searchFor } from "./search.js";

export interface CreationRule {
  readonly place: Place;
  readonly recipients: KeyGroups;
  readonly scope: EncryptionScope;
}

/**
 * The rules that may govern a file, nearest first: one from each `.sops.yaml` above it that has a match.
 * sops looks for its config from the working directory, so which of them applies depends on where it is run.
 */
export function creationRulesFor(tree: Tree, file: string): CreationRule[] {
  return matchingRules(tree, file).flatMap(([first]) => first ?? []);
}

/** For each `.sops.yaml` above a file, nearest first, all the rules that match it. sops uses only the first. */
export function matchingRules(tree: Tree, file: string): CreationRule[][] {
  return ancestorsOf(file).flatMap((directory) => {
    const config = tree.resolve(joinPath(directory, ".sops.yaml"));
    if (config === undefined || tree.kind(config) !== "file") return [];
    return [[...matches(tree, config, pathBelow(directory, file))]];
  });
}

/** See `parseCreationRuleForFile` in sops: the search is unanchored, and a pattern that does not compile ends it. */
function* matches(tree: Tree, config: string, path: string): Iterable<CreationRule> {
  for (const [index, rule] of listAt(loadYaml(tree, config).documents[0], "creation_rules").entries()) {
    const search = searchFor(String(valueAt(rule, "path_regex") ?? ""), tree.memo);
    if (!search) return;
    if (!search(path)) continue;
    const place = { file: config, path: ["creation_rules", index] };
    const settings = Object.entries(mappingAt(rule) ?? {}).map(([key, value = null]) => ({
      path: [key],
      value,
      place: within(place, key),
    }));
    yield { place, recipients: recipientsOfRule(rule), scope: scopeOf(settings, tree.memo) };
  }
}
