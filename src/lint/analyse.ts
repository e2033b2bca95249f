import { GraphBuilder } from "../graph/index.js";
import {
  compareSeverity,
  type Engine,
  type Graph,
  type IgnoreEntry,
  type LintResult,
  type Plan,
  type Rule,
  type RuleSetting,
  type Settings,
  type Severity,
  type Tree,
} from "../model/index.js";
import { isInside } from "../tree/paths.js";
import { type ActiveRule, collect, type Draft, subjectKeys } from "./collect.js";
import { coverageOf } from "./coverage.js";
import { toFindings } from "./findings.js";
import { Hiding } from "./hiding.js";
import { countAdded } from "./suppressions.js";

/** What the library wires together. Plugins add to `rules`. */
export interface Product {
  readonly engines: readonly Engine[];
  readonly rules: readonly Rule[];
}

/** One run, with its revisions already opened. */
export interface Analysis {
  readonly head: Tree;
  readonly comparison?: Comparison;
  readonly settings: Settings;
  readonly ruleSettings?: Readonly<Record<string, RuleSetting>>;
  readonly ignore?: readonly IgnoreEntry[];
  /** Run only these rules, even if the config turns them off. */
  readonly only?: readonly string[];
  /** Show only the findings below this directory. */
  readonly within?: string;
  readonly notes?: readonly string[];
  /** Told of each stage as it begins. */
  readonly onProgress?: (stage: string) => void;
}

export interface Comparison {
  readonly base: Tree;
  /** In a merge, the other parent: what it already had or did is not new either. */
  readonly otherBase?: Tree;
  /** The base's first-parent ancestors, nearest first. Asked for only if an owner does not build at the base. */
  readonly ancestors?: () => Iterable<Tree>;
  /** Patterns that acknowledge deletions. */
  readonly allowDelete?: readonly string[];
  /** Also list the findings that the base already had. */
  readonly all?: boolean;
}

export function analyse(product: Product, analysis: Analysis): LintResult {
  const { head, comparison, settings, onProgress } = analysis;
  onProgress?.("Rendering");
  const base = comparison && new GraphBuilder(comparison.base, settings, product.engines);
  const builder = new GraphBuilder(head, settings, product.engines, base);
  const { graph } = builder;
  const plan = undefined as Plan | undefined;

  onProgress?.("Checking");
  const rules = activeRules(product, analysis);
  const hiding = new Hiding(head, analysis.ignore ?? []);
  const found = collect(rules, graph, (rule, context) => {
    if (rule.scope === "change") return plan ? rule.check({ ...context, plan }) : [];
    return rule.scope === "suppressions" ? [] : rule.check(context);
  });
  const shown = found.filter((draft) => !hiding.hides(draft));
  const suppressions = hiding.uses(idsOf(product.rules), idsOf(rules.map(({ rule }) => rule)));
  const stale = collect(rules, graph, (rule, context) =>
    rule.scope === "suppressions" ? rule.check({ ...context, suppressions }) : [],
  ).filter((draft) => !hiding.hides(draft));

  const here = [...shown, ...stale].filter((draft) => isInside(draft.report.at.file, analysis.within ?? "."));
  const fresh = base && !comparison?.all ? newAgainst(base.graph, here, rules) : here;
  return {
    findings: toFindings(fresh, head, comparison?.base),
    coverage: coverageOf(graph),
    plan: comparison && [],
    hidden: {
      existing: here.length - fresh.length,
      suppressed: found.length - shown.length,
      suppressionsAdded: comparison ? countAdded(comparison.base, head) : 0,
    },
    rules: rules.map(({ rule: { id, severity, summary } }) => ({ id, severity, summary })),
    notes: analysis.notes ?? [],
  };
}

/** The graph of one revision, for what needs no rule. */
export function graphOf({ engines }: Product, tree: Tree, settings: Settings): Graph {
  return new GraphBuilder(tree, settings, engines).graph;
}

function idsOf(rules: readonly Rule[]): string[] {
  return rules.map(({ id }) => id);
}

function activeRules({ rules }: Product, { ruleSettings = {}, only, comparison }: Analysis): ActiveRule[] {
  return rules
    .map((rule) => ({ rule, setting: ruleSettings[rule.id] ?? {} }))
    .filter(({ rule, setting }) => (only?.length ? only.includes(rule.id) : setting.severity !== "off"))
    .filter(({ rule }) => rule.scope !== "change" || comparison);
}

/** A finding is new if one of its subjects is, or if it has grown worse. */
function newAgainst(base: Graph, drafts: readonly Draft[], rules: readonly ActiveRule[]): Draft[] {
  const reporting = new Set(drafts.map(({ rule }) => rule));
  const again = rules.filter(({ rule }) => reporting.has(rule.id));
  const had = new Map<string, Severity>();
  for (const draft of collect(again, base, (rule, context) =>
    rule.scope === "change" || rule.scope === "suppressions" ? [] : rule.check(context),
  )) {
    for (const key of subjectKeys(draft)) if (!had.has(key)) had.set(key, draft.severity);
  }
  return drafts.filter((draft) =>
    subjectKeys(draft).some((key) => {
      const before = had.get(key);
      return before === undefined || compareSeverity(draft.severity, before) < 0;
    }),
  );
}
