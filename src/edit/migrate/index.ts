import type { Analysis, Registry } from "../../lint/analyse.js";
import { uncheckedEntries } from "../../lint/plan-entries.js";
import { idText, type Tree, type UncheckedEntry } from "../../model/index.js";
import { redactFields, redactorOf } from "../../secrets/redact.js";
import { changedPaths } from "../../tree/views.js";
import { EditRefused } from "../../yaml/edit.js";
import { betterLayouts } from "../layout/index.js";
import { repointRoots } from "./bootstrap.js";
import { withGuards } from "./guarded.js";
import { leftoverNotes } from "./leftovers.js";
import { handOverToOperator } from "./operator.js";
import { NoSafeWay, Planner } from "./planner.js";
import type { PlannedStage, Stage } from "./stage.js";
import { waitCommands } from "./wait.js";

/** A change as a series of safe merges. Nothing is written yet. */
export interface Migration {
  /** Empty if there is nothing to do, or no safe way. */
  readonly stages: readonly MigrationStage[];
  /** Why there is no safe way, and what must be done by hand. */
  readonly obstacles: readonly string[];
  readonly unchecked: readonly UncheckedEntry[];
  readonly notes: readonly string[];
}

export interface MigrationStage extends Pick<Stage, "title" | "steps" | "precedesChange"> {
  readonly before: Tree;
  readonly after: Tree;
  /** Shell commands, one a line. */
  readonly waitFor: readonly string[];
  /** The acknowledged deletions that happen in it, each for an `Allow-Delete:` line. */
  readonly allowDelete: readonly string[];
}

/** Splits the change of an analysis into merges. With `rules`, the change goes on to a layout without their findings. */
export function migrate(registry: Registry, analysis: Analysis, rules: readonly string[] = []): Migration {
  const planner = new Planner(registry, analysis);
  const base = analysis.comparison?.base ?? analysis.head;
  const own: Stage = { title: "Make the change", steps: [], tree: analysis.head, precedesChange: false };
  const graphs = [planner.graph(base), planner.graph(analysis.head)];
  const redacted = <T extends object>(fields: T): T => redactFields(fields, redactorOf(graphs));
  try {
    const change = rules.length > 0 ? (betterLayouts(registry, analysis, planner, rules) ?? own) : own;
    if (changedPaths(base, change.tree).length === 0) return { stages: [], obstacles: [], unchecked: [], notes: [] };
    const direct = planner.plan(base, change.tree);
    const repoint = repointRoots(direct);
    // In one merge the root would stop, so that plan misses all that the root does once it has its new path.
    const plan = repoint ? planner.plan(repoint.tree, change.tree) : direct;
    const handOver = handOverToOperator(planner, plan);
    const last = handOver.length > 0 ? { ...change, title: "Remove bootstrap's files" } : change;
    const series: PlannedStage[] = [];
    for (const next of [repoint ?? [], handOver, last].flat()) {
      series.push(...withGuards(planner, series.at(-1)?.tree ?? base, next));
    }
    const stages = withPreparationsJoined(planner, series);
    // A guard lasts only until the change, so a warning of its limits would mislead.
    const warnings = stages.filter(({ precedesChange }) => !precedesChange).flatMap((stage) => stage.warnings);
    return {
      stages: stages.map((stage, index) => ({
        ...redacted({
          title: stage.title,
          steps: stage.steps,
          waitFor: waitCommands(stage),
          allowDelete: allowed(stage),
        }),
        before: stages[index - 1]?.tree ?? base,
        after: stage.tree,
        precedesChange: stage.precedesChange && stages.slice(0, index).every((it) => it.precedesChange),
      })),
      obstacles: [],
      ...redacted({
        unchecked: stages.flatMap(({ plan }) => uncheckedEntries(plan)),
        notes: [...leftoverNotes(plan, stages), ...new Set(warnings)],
      }),
    };
  } catch (error) {
    if (!(error instanceof NoSafeWay || error instanceof EditRefused)) throw error;
    const obstacles =
      error instanceof NoSafeWay ? error.reasons : [`A file must be edited by hand, since ${error.message}.`];
    return { stages: [], unchecked: [], notes: [], ...redacted({ obstacles }) };
  }
}

/** A root's new path and the guards do not wait for each other, so one merge takes both if it passes the check. */
function withPreparationsJoined(planner: Planner, stages: readonly PlannedStage[]): readonly PlannedStage[] {
  const [first, second, ...rest] = stages;
  if (!first?.precedesChange || !second?.precedesChange || second.waitsForPrevious) return stages;
  const before = first.plan.base.tree;
  if (planner.check(before, second.tree).findings.some(({ severity }) => severity === "error")) return stages;
  const joined: PlannedStage = {
    ...second,
    title: `${first.title}, and add the guards`,
    steps: [...first.steps, ...second.steps],
    waitFor: [first, second].flatMap(({ waitFor = [] }) => waitFor),
    plan: planner.plan(before, second.tree),
  };
  return [joined, ...rest];
}

function allowed({ plan }: PlannedStage): string[] {
  const isNamed = plan.changes.filter(
    ({ acknowledged, action, after, parent }) =>
      acknowledged && (action === "delete" || action === "replace") && (after || !parent?.acknowledged),
  );
  return [...new Set(isNamed.map(({ id }) => idText(id)))];
}
