import { Revision } from "../graph/index.js";
import type {
  Engine,
  Graph,
  IgnoreEntry,
  LintResult,
  Plan,
  RenderedDiff,
  Rule,
  RuleSetting,
  Settings,
  Tree,
} from "../model/index.js";
import { keyOf } from "../plan/change.js";
import { buildPlan } from "../plan/index.js";
import { type PastCommit, recentGuardNotes } from "../plan/recent-guards.js";
import { isSpared, withoutUnpushedGuards } from "../plan/unpushed-guards.js";
import { redactFields, redactorOf } from "../secrets/redact.js";
import { isInside } from "../tree/paths.js";
import { acknowledge } from "./acknowledge.js";
import { newAgainst } from "./baseline.js";
import { type Checks, check } from "./check.js";
import { coverageOf } from "./coverage.js";
import { toFindings } from "./findings.js";
import { clusterNamed, graphOn, planOn, reportsOn } from "./one-cluster.js";
import { planEntries, uncheckedEntries } from "./plan-entries.js";
import { skippedFileNotes } from "./skipped-files.js";
import { countAdded } from "./suppressions.js";

/** What the library wires together. Plugins add to `rules`. */
export interface Registry {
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
  /** Show only what concerns this cluster. */
  readonly cluster?: string;
  /** Works out the rendered difference, for a report that shows it. */
  readonly diff?: (plan: Plan, cluster?: string) => RenderedDiff;
  /** The config names plugins that were not loaded, so a comment may name a rule that is not known here. */
  readonly skippedPlugins?: boolean;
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
  /** The latest commits of the base, the base itself first. Asked for only if a guard spares something. */
  readonly history?: () => Iterable<PastCommit>;
  /** The revision that is deployed, if the base has commits that it lacks. Only the guards that it has count. */
  readonly deployed?: (followedBranches: readonly string[]) => { name: string; tree: Tree } | undefined;
  /** Patterns that acknowledge deletions. */
  readonly allowDelete?: readonly string[];
  /** Also list the findings that the base already had. */
  readonly all?: boolean;
}

export function analyse(registry: Registry, analysis: Analysis): LintResult {
  const { head, comparison, onProgress } = analysis;
  onProgress?.("Rendering");
  const built = buildRevisions(registry, analysis);
  const { graph, bases, deployed, notes = [] } = built;
  const cluster = analysis.cluster === undefined ? undefined : clusterNamed(analysis.cluster, [graph, ...bases]);
  const whole = built.plan && acknowledge(built.plan, comparison?.allowDelete ?? []);
  const plan = whole && cluster !== undefined ? planOn(whole, cluster) : whole;

  onProgress?.("Checking");
  const checks = checksOf(registry, analysis);
  const { reports, suppressed } = check(checks, graph, plan);
  // A deletion matters wherever its cause lies.
  const changeRules = new Set(registry.rules.filter(({ scope }) => scope === "change").map(({ id }) => id));
  const here = (cluster === undefined ? reports : reportsOn(reports, cluster)).filter(
    ({ rule, report }) => changeRules.has(rule) || isInside(report.at.file, analysis.within ?? "."),
  );
  const fresh = comparison?.all ? here : bases.reduce((rest, base) => newAgainst(checks, base, graph, rest), here);
  const result: LintResult = {
    findings: toFindings(fresh, head, comparison?.base),
    coverage: coverageOf(cluster === undefined ? graph : graphOn(graph, cluster)),
    plan: plan && planEntries(plan),
    unchecked: plan && uncheckedEntries(plan),
    diff: plan && analysis.diff?.(plan, cluster),
    hidden: {
      existing: here.length - fresh.length,
      suppressed,
      suppressionsAdded: comparison ? countAdded(comparison.base, head) : 0,
    },
    rules: checks.rules.map(({ rule: { id, severity, summary } }) => ({ id, severity, summary })),
    notes: [...(analysis.notes ?? []), ...notes, ...skippedFileNotes(graph)],
  };
  return redactFields(
    result,
    redactorOf([graph, ...bases, ...(plan ? [plan.base] : []), ...(deployed ? [deployed] : [])]),
  );
}

/** The graph of one revision, for what needs no rule. */
export function graphOf({ engines }: Registry, tree: Tree, settings: Settings): Graph {
  return new Revision(tree, settings, engines).graph;
}

type Revisions = Pick<Analysis, "head" | "comparison" | "settings">;
type Built = Omit<Compared, "plan"> & { readonly plan?: Plan };

const builtAhead = new WeakMap<Settings, { readonly of: Revisions; readonly built: Built }>();

/** Builds all that `analyse` will, as a fetch must to learn what that needs. With the same settings, `analyse` reuses it. */
export function buildAhead(registry: Registry, revisions: Revisions): void {
  builtAhead.set(revisions.settings, { of: revisions, built: buildRevisions(registry, revisions) });
}

/** The graphs and the plan, before any rule runs. */
export function buildRevisions(registry: Registry, revisions: Revisions): Built {
  const { head, comparison, settings } = revisions;
  const ahead = builtAhead.get(settings);
  if (ahead?.of.head === head && ahead.of.comparison?.base === comparison?.base) return ahead.built;
  return comparison
    ? compare(registry, revisions, comparison)
    : { graph: graphOf(registry, head, settings), bases: [] };
}

interface Compared {
  readonly graph: Graph;
  readonly bases: readonly Graph[];
  readonly plan: Plan;
  /** The graph of `Comparison.deployed`, if the plan has objects of it. */
  readonly deployed?: Graph;
  readonly notes?: readonly string[];
}

function compare({ engines }: Registry, { head, settings }: Revisions, comparison: Comparison): Compared {
  const against = (tree: Tree, ancestors: () => Iterable<Tree> = () => []): Compared & { base: Revision } => {
    const base = new Revision(tree, settings, engines);
    const plan = buildPlan(base, new Revision(head, settings, engines, base), ancestors);
    return { base, graph: plan.head, bases: [base.graph], plan };
  };
  const first = against(comparison.base, comparison.ancestors);
  const second = comparison.otherBase && against(comparison.otherBase);
  const plan = second ? commonPart(first.plan, second.plan) : first.plan;
  const deployed = plan.changes.some(isSpared) ? comparison.deployed?.(first.base.followedBranches()) : undefined;
  const fromDeployed = deployed && against(deployed.tree).plan;
  const unguarded = fromDeployed && withoutUnpushedGuards(plan, fromDeployed);
  const note = `A guard in HEAD does not count, since ${deployed?.name} lacks it. Get it there and let it sync first.`;
  const recent = (): string[] =>
    recentGuardNotes(
      plan,
      comparison.history ?? (() => []),
      (tree) => new Revision(tree, settings, engines, first.base).graph,
    );
  return {
    ...first,
    ...(unguarded && { deployed: fromDeployed.base }),
    notes: unguarded ? [note] : recent(),
    bases: [...first.bases, ...(second?.bases ?? [])],
    plan: unguarded ?? plan,
  };
}

/** What a merge does to both of its parents. */
function commonPart(plan: Plan, other: Plan): Plan {
  const changes = new Set(other.changes.map(keyOf));
  const updates = new Set(other.updates.map(({ after }) => after.key));
  const files = new Set(other.changedFiles);
  return {
    ...plan,
    changes: plan.changes.filter((change) => changes.has(keyOf(change))),
    updates: plan.updates.filter(({ after }) => updates.has(after.key)),
    changedFiles: plan.changedFiles.filter((file) => files.has(file)),
    unchecked: plan.unchecked.filter(({ owner, reason }) =>
      other.unchecked.some((same) => same.owner?.key === owner?.key && same.reason === reason),
    ),
    unreleased: plan.unreleased.filter(({ owner }) => other.unreleased.some((same) => same.owner.key === owner.key)),
    stranded: plan.stranded.filter(({ root }) => other.stranded.some((same) => same.root.key === root.key)),
  };
}

export function checksOf(
  { rules }: Registry,
  { ruleSettings = {}, only, comparison, ignore = [], skippedPlugins }: Analysis,
): Checks {
  const active = rules
    .map((rule) => ({ rule, setting: ruleSettings[rule.id] ?? {} }))
    .filter(({ rule, setting }) => (only?.length ? only.includes(rule.id) : setting.severity !== "off"))
    .filter(({ rule }) => rule.scope !== "change" || comparison);
  return { rules: active, known: skippedPlugins ? undefined : rules.map(({ id }) => id), ignore };
}
