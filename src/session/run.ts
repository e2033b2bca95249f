import { checkRuleIds, unknownRule } from "../config/rule-ids.js";
import type { Analysis, Registry } from "../lint/analyse.js";
import type { Rule } from "../model/index.js";
import { count, RunError } from "../util/index.js";
import { allowedDeletions } from "./allow-delete.js";
import { withFetched } from "./fetching.js";
import type { RunLocation } from "./location.js";
import type { RunOptions } from "./options.js";
import { loadPlugins } from "./plugins.js";
import { openWorkspace, type Workspace } from "./workspace.js";

/** All that `analyse` needs, with where it came from. */
export interface Run {
  /** The built-in engines and rules, and the plugins' rules. */
  readonly registry: Registry;
  readonly analysis: Analysis;
  readonly workspace: Workspace;
}

/** Opens the workspace, loads the rules, and gathers the acknowledged deletions. */
export async function openRun(builtIn: Registry, options: RunOptions, location?: RunLocation): Promise<Run> {
  const workspace = await withFetched(builtIn, openWorkspace(builtIn, options, location), options);
  const { head, comparison, config, settings } = workspace;
  const { rules, skippedPlugins, notes } = await loadRules(builtIn.rules, workspace, options);
  const allowed = allowedDeletions(options.allowDelete ?? [], workspace.messageFile, workspace.messages ?? "");
  const analysis: Analysis = {
    head,
    comparison: comparison && { ...comparison, allowDelete: allowed.patterns, all: options.all },
    settings,
    ruleSettings: config.rules,
    ignore: config.ignore,
    only: options.rules,
    within: workspace.shown,
    cluster: options.cluster,
    skippedPlugins,
    notes: [...workspace.notes, ...notes, ...allowed.notes],
  };
  return { registry: { ...builtIn, rules }, analysis, workspace };
}

interface LoadedRules {
  readonly rules: readonly Rule[];
  readonly skippedPlugins: boolean;
  readonly notes: readonly string[];
}

/** Refuses a config or a `--rule` that names none of the rules. */
async function loadRules(
  builtIn: readonly Rule[],
  { config, comparison }: Workspace,
  options: RunOptions,
): Promise<LoadedRules> {
  const rules = [...builtIn, ...(options.plugins ? await loadPlugins(config, builtIn) : [])];
  const skipped = options.plugins ? 0 : config.plugins.length;
  // The ids of a skipped plugin's rules are not known, so any id in the config may be one.
  if (skipped === 0) checkRuleIds(config, rules);
  for (const id of options.rules ?? []) {
    const problem = unknownRule(id, rules);
    if (!problem) continue;
    throw new RunError(`--rule ${id} ${skipped ? "is no built-in rule: add --plugins for a plugin's." : problem}`);
  }
  const idle = rules.filter(({ id, scope }) => scope === "change" && !comparison && options.rules?.includes(id));
  const notes = [
    ...(skipped ? [`Skipped ${count(skipped, "plugin")} of the config: plugins run only with --plugins.`] : []),
    ...idle.map(({ id }) => `${id} did not run: it needs a change, from --base or --staged.`),
  ];
  return { rules, skippedPlugins: skipped > 0, notes };
}
