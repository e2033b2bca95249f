import {
  type AppliedObject,
  type Change,
  editsOf,
  type Graph,
  idText,
  type Owner,
  type Plan,
  type Resource,
  type Tree,
} from "../model/index.js";
import { groupBy, listed } from "../util/index.js";
import { configuredThrough, type Guard, guardEdit, holds } from "./guards.js";
import { guardCommands, syncCommands } from "./live-checks.js";
import { applierOf, isOwner, resourceOf, subjectIn } from "./subjects.js";

/** A commit that leads up to the base, with the revision before it. */
export interface PastCommit {
  readonly id: string;
  readonly before: Tree;
}

/** Something that the change would have deleted, but for a guard of the base. */
interface Spared {
  /** An object that is guarded, or an owner that deletes nothing. */
  readonly subject: AppliedObject | Owner;
  readonly route: "prune" | "cascade";
}

/** A note for each of the latest commits that brought a guard on which the plan rests. The plan cannot know that it is live. */
export function recentGuardNotes(
  plan: Plan,
  history: () => Iterable<PastCommit>,
  graphOf: (tree: Tree) => Graph,
): string[] {
  let pending = plan.changes.flatMap((change) => sparedBy(plan, change));
  const notes: string[] = [];
  let later = plan.base.tree;
  for (const { id, before } of pending.length > 0 ? history() : []) {
    const isEdited = (file: string): boolean =>
      before.kind(file) !== later.kind(file) || (before.kind(file) === "file" && before.id(file) !== later.id(file));
    // Few commits touch a guard's files, and only those are built.
    const touched = pending.filter(({ subject }) => filesOf(subject).some(isEdited));
    const graph = touched.length > 0 ? graphOf(before) : undefined;
    const added = touched.filter(({ subject, route }) => {
      const old = graph && subjectIn(graph, subject);
      return old !== undefined && !isGuarded(old, route);
    });
    if (added.length > 0) notes.push(noteOn(id, added));
    pending = pending.filter((spared) => !added.includes(spared));
    if (pending.length === 0) break;
    later = before;
  }
  return notes;
}

function sparedBy({ base }: Plan, { action, acknowledged, before, owner, route }: Change): Spared[] {
  if (acknowledged || !before) return [];
  const deleted = action === "delete" ? base.ownerFor(before) : undefined;
  const candidates: Spared[] = deleted ? [{ subject: deleted, route: "cascade" }] : [];
  if (action === "orphan" || action === "move") {
    candidates.push({ subject: before, route: route === "owner" ? "cascade" : "prune" });
    if (route === "prune") candidates.push({ subject: owner, route });
  }
  return candidates.filter((it) => isGuarded(it.subject, it.route));
}

function isGuarded(subject: AppliedObject | Owner, route: Spared["route"]): boolean {
  if (!isOwner(subject)) return subject.owner.policy.guard(subject.manifest, route) === "keep";
  return (route === "prune" ? subject.policy.prune : subject.policy.cascade) === "never";
}

/** The files that can hold its guard: its own, those of its patches and templates, and those of its owner. */
function filesOf(subject: AppliedObject | Owner): string[] {
  const written = (resource: Resource): string[] => [
    resource.origin.place.file,
    ...editsOf(resource).map(({ place }) => place.file),
    ...(resource.origin.template ? written(resource.origin.template.resource) : []),
  ];
  return isOwner(subject) ? written(subject.resource) : [...written(subject), ...written(subject.owner.resource)];
}

function noteOn(commit: string, spared: readonly Spared[]): string {
  const names = listed(spared.map(({ subject }) => idText(subject.id)));
  const byOwner = groupBy(spared, ({ subject }) => (isOwner(subject) ? subject : subject.owner));
  const commands = new Set([...byOwner.values()].flatMap(([first]) => commandsFor(first)));
  const quoted = [...commands].map((command) => `\`${command}\``).join(", then ");
  const how = quoted
    ? `Before you merge, see that it is live: run ${quoted}.`
    : "Before you merge, see that it is live.";
  return `This plan is safe only because of the guard that commit ${commit.slice(0, 12)} put on ${names}. ${how}`;
}

function commandsFor({ subject, route }: Spared): string[] {
  const guards = isOwner(subject)
    ? ownerGuards(subject, route)
    : [guardEdit(subject) ?? []].flat().map((edit) => ({ subject, edit, owner: subject.owner }));
  const written = guards.find((guard) => holds(resourceOf(guard.subject).manifest, guard.edit));
  return written ? guardCommands(written) : syncCommands(applierOf(subject));
}

function ownerGuards(owner: Owner, route: Spared["route"]): Guard[] {
  const subject = configuredThrough(owner);
  const { orphan = [], stopPruning = [] } = subject.policy.advice;
  return (route === "prune" ? stopPruning : orphan).map((edit) => ({ subject, edit, owner }));
}
