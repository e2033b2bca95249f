import { checkRuleIds, unknownRule } from "../config/rule-ids.js";
import type { Analysis, Product } from "../lint/analyse.js";
import { count, RunError } from "../util/index.js";
import { allowedDeletions } from "./allow-delete.js";
import type { LintOptions } from "./options.js";
import { loadPlugins } from "./plugins.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "./workspace.js";

/** All that `analyse` needs, with where it came from. */
export interface Run {
  /** With the plugins' rules. */
  readonly product: Product;
  readonly analysis: Analysis;
  readonly workspace: Workspace;
}

export type RunOptions = LintOptions & WorkspaceOptions;

export async function openRun(builtIn: Product, options: RunOptions): Promise<Run> {
  const workspace = openWorkspace(builtIn, options);
  const { head, base, config, settings } = workspace;
  const rules = [...builtIn.rules, ...(options.plugins ? await loadPlugins(config, builtIn.rules) : [])];
  const skipped = options.plugins ? 0 : config.plugins.length;
  // The ids of a skipped plugin's rules are not known, so any may be one.
  if (skipped === 0) checkRuleIds(config, rules);
  for (const id of options.rules ?? []) {
    const problem = unknownRule(id, rules);
    if (problem)
      throw new RunError(`--rule ${id} ${skipped ? "is no built-in rule: add --plugins for a plugin's." : problem}`);
  }

  const notes = [...workspace.notes];
  if (skipped) notes.push(`Skipped ${count(skipped, "plugin")} of the config: plugins run only with --plugins.`);
  const idle = rules.filter(({ id, scope }) => scope === "change" && !base && options.rules?.includes(id));
  notes.push(...idle.map(({ id }) => `${id} did not run: it needs a change, from --base or --staged.`));
  const allowed = allowedDeletions(options.allowDelete ?? [], workspace.messageFile, base?.messages ?? "");
  notes.push(...allowed.notes);
  const analysis: Analysis = {
    head,
    comparison: base && {
      base: base.tree,
      otherBase: base.merged,
      ancestors: base.ancestors,
      deployed: base.deployed,
      allowDelete: allowed.patterns,
      all: options.all,
    },
    settings,
    ruleSettings: config.rules,
    ignore: config.ignore,
    only: options.rules,
    within: workspace.shown,
    skippedPlugins: skipped > 0,
    notes,
  };
  return { product: { ...builtIn, rules }, analysis, workspace };
}
