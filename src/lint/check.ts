import { compareSeverity, type Graph, type IgnoreEntry, type Plan, type Severity } from "../model/index.js";
import { type ActiveRule, collect, type Draft, draftOf, type Said, subjectKeys } from "./collect.js";
import { Hiding } from "./hiding.js";

/** The rules of a run, and what hides their findings. */
export interface Checks {
  readonly rules: readonly ActiveRule[];
  /** The id of every rule, also of those that do not run. Absent if not all are loaded. */
  readonly known?: readonly string[];
  readonly ignore: readonly IgnoreEntry[];
}

export interface Checked {
  readonly drafts: readonly Draft[];
  readonly suppressed: number;
}

/** What the rules say of one revision and, given a plan, of the change to it. */
export function check({ rules, known, ignore }: Checks, graph: Graph, plan?: Plan): Checked {
  const hiding = new Hiding(graph.tree, ignore);
  const found = collect(rules, graph, (rule, context) => {
    if (rule.scope === "change") return plan ? rule.check({ ...context, plan }) : [];
    return rule.scope === "suppressions" ? [] : rule.check({ ...context, plan });
  });
  const shown = found.filter((draft) => !hiding.hides(draft));
  const ran = rules.map(({ rule }) => rule).filter(({ scope }) => scope !== "change" || plan?.changes.length);
  const suppressions = hiding.uses(
    known,
    ran.map(({ id }) => id),
  );
  const idle = collect(rules, graph, (rule, context) =>
    rule.scope === "suppressions" ? rule.check({ ...context, suppressions }) : [],
  );
  return {
    drafts: [...shown, ...idle.filter((draft) => !hiding.hides(draft))],
    suppressed: found.length - shown.length,
  };
}

/** The findings that `base` had not: one of their subjects is new, or they have grown worse. */
export function newAgainst(checks: Checks, base: Graph, drafts: readonly Draft[]): Draft[] {
  const reporting = checks.rules.filter(({ rule }) => drafts.some((draft) => draft.rule === rule.id));
  // Whether a comment was idle depends on every rule.
  const rules = reporting.some(({ rule }) => rule.scope === "suppressions") ? checks.rules : reporting;
  const had = new Map<string, Severity>();
  const old = rules.length > 0 ? check({ ...checks, rules }, base).drafts : [];
  for (const said of old.flatMap(({ parts }) => parts)) {
    for (const key of subjectKeys(said)) if (!had.has(key)) had.set(key, said.severity);
  }
  const isNew = (said: Said): boolean =>
    subjectKeys(said).some((key) => {
      const before = had.get(key);
      return before === undefined || compareSeverity(said.severity, before) < 0;
    });
  // Many apps may share one line. A new warning on it must not bring back another app's old error.
  return drafts.flatMap(({ parts }) => {
    const [first, ...rest] = parts.filter(isNew);
    return first ? draftOf([first, ...rest]) : [];
  });
}
