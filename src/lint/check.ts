import type { Graph, IgnoreEntry, Plan } from "../model/index.js";
import { type ActiveRule, collect, type MergedReport } from "./collect.js";
import { Suppressor } from "./suppressor.js";

/** The rules of a run, and what hides their findings. */
export interface Checks {
  readonly rules: readonly ActiveRule[];
  /** The id of every rule, also of those that do not run. Absent if not all are loaded. */
  readonly known?: readonly string[];
  readonly ignore: readonly IgnoreEntry[];
}

export interface Checked {
  readonly reports: readonly MergedReport[];
  readonly suppressed: number;
}

/** What the rules say of one revision and, given a plan, of the change to it. */
export function check({ rules, known, ignore }: Checks, graph: Graph, plan?: Plan): Checked {
  const suppressor = new Suppressor(graph.tree, ignore);
  const found = collect(rules, graph, (rule, context) => {
    if (rule.scope === "change") return plan ? rule.check({ ...context, plan }) : [];
    return rule.scope === "suppressions" ? [] : rule.check({ ...context, plan });
  });
  const shown = found.filter((merged) => !suppressor.hides(merged));
  const ran = rules.map(({ rule }) => rule).filter(({ scope }) => scope !== "change" || plan?.changes.length);
  const suppressions = suppressor.uses(
    known,
    ran.map(({ id }) => id),
  );
  const idle = collect(rules, graph, (rule, context) =>
    rule.scope === "suppressions" ? rule.check({ ...context, suppressions }) : [],
  );
  return {
    reports: [...shown, ...idle.filter((merged) => !suppressor.hides(merged))],
    suppressed: found.length - shown.length,
  };
}
