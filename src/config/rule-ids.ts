import type { Rule } from "../model/index.js";
import { nearMiss } from "../util/index.js";
import { type Config, configError } from "./config.js";

/** If no rule has this id, the end of a sentence that says so. */
export function unknownRule(id: string, rules: readonly Rule[]): string | undefined {
  const ids = rules.map((rule) => rule.id);
  if (ids.includes(id)) return undefined;
  const near = nearMiss(id, ids) ?? ids.find((known) => id.length > 3 && known.includes(id));
  return `is not a rule: ${near ? `did you mean ${near}?` : "gitops-lint rules lists them."}`;
}

/** Refuses a config that names a rule which does not exist. */
export function checkRuleIds({ source, rules: settings, ignore }: Config, rules: readonly Rule[]): void {
  if (!source) return;
  for (const id of Object.keys(settings)) {
    const problem = unknownRule(id, rules);
    if (problem) throw configError(source, ["rules", id], problem);
  }
  for (const [entry, { rules: ids = [] }] of ignore.entries()) {
    for (const [index, id] of ids.entries()) {
      const problem = unknownRule(id, rules);
      if (problem) throw configError(source, ["ignore", entry, "rules", index], problem);
    }
  }
}
