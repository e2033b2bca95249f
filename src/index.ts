import { BUILT_IN } from "./built-in.js";
import { analyse, graphOf } from "./lint/analyse.js";
import { type RuleTest, runRuleTest } from "./lint/rule-tester.js";
import type { FetchOutcome, Finding, Graph, LintResult, PlanEntry, Rule } from "./model/index.js";
import { withMasking } from "./secrets/output.js";
import { fillCache } from "./session/fetching.js";
import type { GraphOptions, LintOptions, RunOptions } from "./session/options.js";
import { openRun } from "./session/run.js";
import { openWorkspace } from "./session/workspace.js";

export * from "./api/public.js";
export type { ExpectedFinding, TestRepository } from "./lint/rule-tester.js";
export type { Coverage, Finding, LintResult, PlanEntry } from "./model/index.js";
export { RunError } from "./util/index.js";
export type { FetchOutcome, GraphOptions, LintOptions, RuleTest };

export interface PlanResult extends LintResult {
  readonly plan: readonly PlanEntry[];
}

/** Runs the rules, as `gitops-lint check` does. Rejects with a `RunError` where that would exit 2. */
export function lint(options: LintOptions = {}): Promise<LintResult> {
  return run(options);
}

/** As `lint`, but always for a change: with no `base`, the working tree against `HEAD`. */
export async function plan(options: LintOptions = {}): Promise<PlanResult> {
  const result = await run({ ...options, alwaysCompare: true });
  return { ...result, plan: result.plan ?? [] };
}

/** What the controllers would apply. Unlike a result, it holds Secret values as the files have them. */
export function buildGraph(options: GraphOptions = {}): Graph {
  const { head, settings } = openWorkspace(BUILT_IN, options);
  return graphOf(BUILT_IN, head, settings);
}

/** Fills the cache, as `gitops-lint fetch` does, and tells what became of each remote source. */
export function fetchSources(options: GraphOptions & Pick<LintOptions, "base"> = {}): Promise<FetchOutcome[]> {
  return withMasking(async () => fillCache(BUILT_IN, openWorkspace(BUILT_IN, options), options));
}

/** Runs one rule on a small repository, and throws if its findings are not the expected ones. */
export function testRule(rule: Rule, test: RuleTest): readonly Finding[] {
  return runRuleTest(BUILT_IN.engines, rule, test);
}

function run(options: RunOptions): Promise<LintResult> {
  return withMasking(async () => {
    const { registry, analysis } = await openRun(BUILT_IN, options);
    return analyse(registry, analysis);
  });
}
