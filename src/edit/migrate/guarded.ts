import { type Change, type Finding, idText, isRelease, type Plan, type Tree } from "../../model/index.js";
import { describeGuards, distinctGuards, type Guard, guardsFor, holds, mustStay } from "../../plan/guards.js";
import { guardCommands } from "../../plan/live-checks.js";
import { isOwner, resourceOf, subjectIn } from "../../plan/subjects.js";
import { groupBy, listed } from "../../util/index.js";
import { obstaclesIn } from "./obstacles.js";
import { patchFieldsOf } from "./patches.js";
import { patchesOf, placeEdits, type Wanted } from "./placement.js";
import { NoSafeWay, type Planner } from "./planner.js";
import type { PlannedStage, Stage } from "./stage.js";

/** The merges that lead to one stage: its guards, the stage, and the removal of the guards that it had to keep. */
export function withGuards(planner: Planner, before: Tree, change: Stage): PlannedStage[] {
  const plan = planner.plan(before, change.tree);
  const obstacles = obstaclesIn(plan);
  if (obstacles.length > 0) throw new NoSafeWay(obstacles);

  let exposed = plan.changes.filter((entry) => mustStay(plan, entry));
  const asWhole = new Set<string>();
  let found: Guard[] = [];
  let reasons: readonly string[] | undefined;
  // Each round guards a further object, or an owner in place of its objects, so the rounds come to an end.
  for (;;) {
    const guards = distinctGuards([...guardsFor(plan, exposed, asWhole), ...found]);
    const attempt = tryGuards(planner, plan, change, guards);
    if ("stages" in attempt) return attempt.stages;
    const more = distinctGuards([...guards, ...attempt.more]).slice(guards.length);
    const coarser = attempt.blamed.filter(({ subject, owner }) => !isOwner(subject) && !asWhole.has(owner.key));
    if (more.length > 0) found = [...found, ...more];
    else if (coarser.some(({ owner }) => owner.policy.advice.stopPruning)) {
      for (const { owner } of coarser) if (owner.policy.advice.stopPruning) asWhole.add(owner.key);
      found = found.filter(({ subject, owner }) => isOwner(subject) || !asWhole.has(owner.key));
      exposed = [...exposed, ...attempt.exposed];
      // If the guard on the owner fails too, what stopped the finer one tells the user more.
      reasons ??= attempt.reasons;
    } else throw new NoSafeWay(reasons ?? attempt.reasons);
  }
}

interface FailedAttempt {
  readonly reasons: readonly string[];
  /** The guards that may be the cause. */
  readonly blamed: readonly Guard[];
  /** What is still lost, and the guards that it asks for. */
  readonly exposed: readonly Change[];
  readonly more: readonly Guard[];
}

function tryGuards(
  planner: Planner,
  plan: Plan,
  change: Stage,
  guards: readonly Guard[],
): { stages: PlannedStage[] } | FailedAttempt {
  const staged = stagesWith(planner, plan, change, guards);
  if ("reasons" in staged) return staged;
  const stages: PlannedStage[] = [];
  for (const stage of staged) {
    const previous = stages.at(-1)?.tree ?? plan.base.tree;
    const planned = guards.length > 0 ? planner.plan(previous, stage.tree) : plan;
    const exposed = planned.changes.filter((entry) => isLost(planned, entry, guards));
    if (exposed.length > 0) {
      const more = guardsFor(planned, exposed).flatMap((guard) => inBase(plan, guard));
      return { reasons: [unguardable(exposed)], blamed: guards, exposed, more };
    }
    const { findings } = planner.check(previous, stage.tree);
    const errors = findings.filter(({ severity }) => severity === "error");
    if (errors.length > 0) {
      const merge = stage.tree === change.tree && !stage.precedesChange ? "The change" : `The merge "${stage.title}"`;
      const reasons = errors.map((error) => `${merge} would not pass the check. ${cited(error)}\n${error.remedy}`);
      return { reasons, blamed: guards, exposed, more: [] };
    }
    // What was not checked has a list of its own.
    const warnings = findings.filter(({ severity, rule }) => severity === "warning" && rule !== "change-unchecked");
    stages.push({ ...stage, plan: planned, warnings: warnings.map((it) => `The check warns at ${cited(it)}`) });
  }
  return { stages };
}

function cited({ file, line, message, rule }: Finding): string {
  return `${file}:${line}: ${message} (${rule})`;
}

function stagesWith(planner: Planner, plan: Plan, change: Stage, guards: readonly Guard[]): Stage[] | FailedAttempt {
  if (guards.length === 0) return [change];
  const before = plan.base.tree;
  const unplaced = (wanted: readonly Carried[]): FailedAttempt => {
    const blamed = wanted.flatMap((one) => one.guards);
    const reasons = describeGuards(blamed).map(
      (step) =>
        `No file of this repository can carry this guard. On the cluster or where it is declared, ${step}. Then acknowledge that deletion with --allow-delete.`,
    );
    return { reasons, blamed, exposed: [], more: [] };
  };
  const wanted = carried(guards);
  // A suspended release runs no post-renderer, so it must have run before the release is suspended.
  const carriers = new Set(wanted.filter(isCarrier).map(({ subject }) => subject));
  const late = wanted.filter((one) => !isCarrier(one) && carriers.has(one.subject));
  const early = wanted.filter((one) => !late.includes(one));
  const first: Stage[] = [];
  for (const added of late.length > 0 ? [early, late] : [early]) {
    const all = added === early ? early : wanted;
    const tree = placeEdits(planner.graph(before), all, (next) => planner.graph(next, before));
    if (Array.isArray(tree)) return unplaced(tree);
    first.push(guardStage(tree, added, added === late));
  }

  // An owner that stays may act on its new spec before it sees its new files, so it keeps its guard for one more merge.
  const lasting = wanted.flatMap((one) => {
    const subject = isOwner(one.subject) ? subjectIn(plan.head, one.subject) : undefined;
    return subject && !holds(resourceOf(subject).manifest, one.edit) ? [{ ...one, subject }] : [];
  });
  if (lasting.length === 0) return [...first, change];
  const changed = placeEdits(plan.head, lasting, (tree) => planner.graph(tree, before));
  if (Array.isArray(changed)) return unplaced(changed);
  const names = listed(lasting.map(({ subject }) => idText(subject.id)));
  return [
    ...first,
    { ...change, tree: changed, steps: [...change.steps, `The guards on ${names} stay for now.`] },
    { title: "Take the guards off", steps: [], tree: change.tree, precedesChange: false },
  ];
}

type Carried = Wanted & { readonly guards: readonly Guard[] };

function isCarrier({ subject, guards }: Carried): boolean {
  return guards.some((guard) => guard.subject !== subject);
}

function guardStage(tree: Tree, added: readonly Carried[], waitsForPrevious: boolean): Stage {
  const guards = added.flatMap((one) => one.guards);
  return {
    title: waitsForPrevious ? "Suspend the releases that get a new name" : "Guard what the change would delete",
    steps: describeGuards(guards).map((step) => `${step.charAt(0).toUpperCase()}${step.slice(1)}.`),
    tree,
    precedesChange: true,
    waitsForPrevious,
    waitFor: [...groupBy(guards, ({ owner, edit }) => `${owner.key}\0${edit.path}`).values()].flatMap(([one]) =>
      guardCommands(one),
    ),
  };
}

/** The objects of a chart are in no file, so their release carries their guards in a post-renderer. */
function carried(guards: readonly Guard[]): Carried[] {
  const carriers = groupBy(guards, ({ subject, owner }) => (!isOwner(subject) && isRelease(owner) ? owner : undefined));
  return [...carriers].flatMap(([release, group]): Carried[] => {
    const [field] = release ? patchFieldsOf(release) : [];
    if (release && field) return [{ subject: release, edit: field(patchesOf(group)), guards: group }];
    return group.map((guard) => ({ ...guard, guards: [guard] }));
  });
}

function isLost(plan: Plan, change: Change, guards: readonly Guard[]): boolean {
  if (!mustStay(plan, change)) return false;
  const { before, certainty, owner } = change;
  const itself = before && plan.base.ownerFor(before);
  // A suspended release goes alone, and so does an Application that its new set makes again.
  if (itself?.policy.cascade === "never" && (change.successor || !owner.policy.advice.guard)) return false;
  // An owner that was told not to prune by itself will have been relieved of the object by then.
  const isPaused = guards.some(({ subject }) => isOwner(subject) && subject.key === owner.key);
  return !(certainty === "manual" && isPaused && (change.after || change.unknown));
}

function inBase({ base }: Plan, guard: Guard): Guard[] {
  const [subject, owner] = [subjectIn(base, guard.subject), base.owner(guard.owner.key)];
  return subject && owner ? [{ ...guard, subject, owner }] : [];
}

function unguardable(exposed: readonly Change[]): string {
  const names = listed(exposed.map(({ id, unknown }) => unknown?.reference ?? idText(id)));
  return `No guard keeps ${names} through this change. Run gitops-lint plan to see why, and then either go on declaring what holds them, or acknowledge the deletion with --allow-delete.`;
}
