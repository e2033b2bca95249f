import { isCrd, isNamespace } from "../kubernetes/kinds.js";
import { annotationOf } from "../kubernetes/manifest.js";
import {
  type AppliedObject,
  type Change,
  type FieldEdit,
  idText,
  type Manifest,
  type Owner,
  type Plan,
  type Route,
  type Unknown,
} from "../model/index.js";
import { groupBy, isSameValue, listAt, listed, remember, valueAt } from "../util/index.js";
import { type EditSubject, isMadeBySet, resourceOf, subjectIn, subjectKey } from "./subjects.js";
import { identityOf } from "./unknowns.js";

/** An edit that stops a deletion, if it is on the cluster before the change arrives. */
export interface Guard {
  readonly subject: EditSubject;
  readonly edit: FieldEdit;
  /** The owner whose deletion it stops. */
  readonly owner: Owner;
}

const MOST_NAMED = 50;

/** The head still declares what goes, or it is too much to lose unasked. */
export function mustStay(plan: Plan, change: Change): boolean {
  const { action, acknowledged, after, successor, holdsData, id } = change;
  if (action !== "delete" || acknowledged) return false;
  if (after || successor || change.isProtected || holdsData || isNamespace(id) || isCrd(id)) return true;
  return movedUnknown(plan, change) !== undefined || awaitsAdoption(plan, change);
}

/** The same unknown under another owner of the head. */
export function movedUnknown({ base, head }: Plan, { unknown, cluster, owner }: Change): Unknown | undefined {
  if (!unknown) return undefined;
  const isSame = (other: Unknown): boolean => identityOf(other) === identityOf(unknown);
  const isNewTo = ({ key }: Owner): boolean => key !== owner.key && !base.owner(key)?.unknowns.some(isSame);
  return head.clusters
    .get(cluster)
    ?.owners.filter(isNewTo)
    .flatMap(({ unknowns }) => unknowns)
    .find(isSame);
}

/** Something that the head declares is meant to take the object over, and is not known to have done so. */
export function awaitsAdoption({ head }: Plan, { before, owner }: Change): boolean {
  return before !== undefined && [owner, head.owner(owner.key)].some((it) => it?.policy.unseenGuard?.(before));
}

/**
 * Every guard that these objects need to stay. A plan shows only the surest way in which each goes, so this closes the
 * others too. The owners whose keys are in `asWhole` get a guard on themselves, and none on their objects.
 */
export function guardsFor(plan: Plan, changes: readonly Change[], asWhole: ReadonlySet<string> = new Set()): Guard[] {
  const kept = new Set(changes.flatMap(withContainers));
  const { deleted, renamed, cascades } = deletionsOf(plan);
  const guards = [...groupBy(kept, ({ owner }) => owner.key)].flatMap(([key, own]): Guard[] => {
    const [{ owner }] = own;
    const { policy } = owner;
    const next = plan.head.owner(key);
    const isExposed = ({ before }: Change, route: Route): boolean =>
      !before || (policy.guard(before.manifest, route) !== "keep" && !subjectIn(plan.head, before));
    const pruned = own.filter(
      (change) =>
        change.route === "prune" ||
        (((next && policy.prune !== "never") || leavesRenamedRelease(change)) && isExposed(change, "prune")),
    );
    const goes = deleted.has(key) && !next && policy.cascade !== "never";
    const cascaded = goes ? own.filter((change) => isExposed(change, "cascade")) : [];

    const guardsObjects = (exposed: readonly Change[]): boolean =>
      policy.advice.guard !== undefined && !asWhole.has(key) && exposed.every(({ before }) => before);
    // A guard on the owner would also keep what the change means to delete.
    const dropsSome = !renamed.has(key) && cascades.get(key)?.some((it) => !kept.has(it) && !mustStay(plan, it));
    const onOwner = (edits: readonly FieldEdit[] | undefined, exposed: readonly Change[]): Guard[] =>
      exposed.length > 0 ? ownerGuards(owner, edits) : [];
    return [
      ...(guardsObjects(pruned) ? pruned.flatMap(objectGuard) : onOwner(policy.advice.stopPruning, pruned)),
      ...(guardsObjects(cascaded) && (dropsSome || !policy.advice.orphan)
        ? cascaded.flatMap(objectGuard)
        : onOwner(orphanEdits(owner), cascaded)),
    ];
  });
  // A release that gets a new name must outlive its old object, which is then free to go.
  const releases = [...kept].flatMap(
    ({ before, successor }) => (successor && before && plan.base.ownerFor(before)) || [],
  );
  const isRenamed = ({ subject }: Guard): boolean =>
    "owner" in subject && renamed.has(plan.base.ownerFor(subject)?.key);
  return distinctGuards([
    ...guards.filter((guard) => !isRenamed(guard)),
    ...releases.flatMap((owner) => ownerGuards(owner, orphanEdits(owner))),
  ]);
}

/** The release lives on under a new object, whose first upgrade deletes what the chart no longer renders. */
function leavesRenamedRelease({ after, parent }: Change): boolean {
  const next = parent?.successor?.release;
  return !after && next !== undefined && next.name.value === parent?.before?.release?.name.value;
}

export function distinctGuards(guards: readonly Guard[]): Guard[] {
  const groups = groupBy(guards, ({ subject, edit }) => `${subjectKey(subject)}\0${JSON.stringify(edit)}`);
  return Array.from(groups.values(), ([guard]) => guard);
}

/** No guard stops Kubernetes' own cascades, so what holds an object must stay with it. */
function withContainers(change: Change): Change[] {
  const { parent, route } = change;
  const isHeld = parent && ["namespace", "crd", "dependent"].includes(route);
  // What Kubernetes makes has no manifest to guard.
  return [...(isHeld ? withContainers(parent) : []), ...(change.before?.madeBy ? [] : [change])];
}

interface Deletions {
  /** The keys of the owners that go, and of the releases among them that get a new name. */
  readonly deleted: ReadonlySet<string | undefined>;
  readonly renamed: ReadonlySet<string | undefined>;
  /** What each owner takes along. */
  readonly cascades: ReadonlyMap<string, readonly Change[]>;
}

const deletions = new WeakMap<Plan, Deletions>();

function deletionsOf(plan: Plan): Deletions {
  return remember(deletions, plan, () => {
    const all = plan.changes.filter(({ action }) => action === "delete");
    const keysOf = (changes: readonly Change[]): Set<string | undefined> =>
      new Set(changes.flatMap(({ before }) => (before && plan.base.ownerFor(before)?.key) ?? []));
    const taken = all.filter(({ route }) => route === "owner");
    return {
      deleted: keysOf(all),
      renamed: keysOf(all.filter(({ successor }) => successor)),
      cascades: groupBy(taken, ({ owner }) => owner.key),
    };
  });
}

function objectGuard({ before, owner }: Change): Guard[] {
  const edit = before && guardEdit(before);
  return edit ? [{ subject: before, edit, owner }] : [];
}

/** The annotation that guards an object on every route. */
export function guardEdit({ manifest, owner }: AppliedObject): FieldEdit | undefined {
  const { guard } = owner.policy.advice;
  if (!guard) return undefined;
  // Argo CD's annotation is a list, whose other options must stay.
  const present = annotationOf(manifest, guard.annotation)?.split(",") ?? [];
  const others = present.map((option) => option.trim()).filter((option) => /^(?!prune=|delete=)\w+=/i.test(option));
  return { op: "set", path: ["metadata", "annotations", guard.annotation], value: [...others, guard.value].join(",") };
}

function orphanEdits(owner: Owner): readonly FieldEdit[] | undefined {
  return configuredThrough(owner).policy.advice.orphan;
}

export function configuredThrough(owner: Owner): Owner {
  return (isMadeBySet(owner) && owner.parent) || owner;
}

function ownerGuards(owner: Owner, edits: readonly FieldEdit[] = []): Guard[] {
  const subject = configuredThrough(owner);
  return edits.filter((edit) => !holds(subject.resource.manifest, edit)).map((edit) => ({ subject, edit, owner }));
}

/** Whether the edit would change nothing. */
export function holds(manifest: Manifest, edit: FieldEdit): boolean {
  const current = valueAt(manifest, ...edit.path);
  if (edit.op === "set") return isSameValue(current, edit.value) || (edit.onlyIfSet === true && current === undefined);
  const isListed = edit.value.map((item) => listAt(current).some((other) => isSameValue(other, item)));
  return !isListed.includes(edit.op === "remove");
}

/** One instruction for each kind of guard: `annotate Namespace/shop with …`. */
export function describeGuards(guards: readonly Guard[]): string[] {
  return Array.from(groupBy(guards, ({ edit }) => JSON.stringify(edit)).values(), (group) => {
    const [{ subject, edit }] = group;
    const names = listed(
      group.map((guard) => idText(guard.subject.id)),
      MOST_NAMED,
    );
    if (edit.op === "remove") {
      const present = listAt(resourceOf(subject).manifest, ...edit.path).filter((item) => edit.value.includes(item));
      return `remove \`${present.join(", ")}\` from \`${edit.path.join(".")}\` of ${names}`;
    }
    const [skip] = group.flatMap(({ subject: it }) => ("owner" in it && it.owner.policy.skips?.(it.manifest)) || []);
    const unskip = skip ? `, and take off \`${skip}\`, which would keep that from the cluster` : "";
    return edit.path[1] === "annotations"
      ? `annotate ${names} with \`${edit.path[2]}: ${edit.value}\`${unskip}`
      : `set \`${edit.path.join(".")}: ${edit.value}\` on ${names}`;
  });
}
