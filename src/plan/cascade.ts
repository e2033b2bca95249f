import { isCrd, isNamespace } from "../kubernetes/kinds.js";
import { idOf, namespaceOf } from "../kubernetes/manifest.js";
import { definedKind, isPermanentNamespace } from "../kubernetes/scope.js";
import { type AppliedObject, type Change, idKey, isStuck, type Owner } from "../model/index.js";
import { changeOf, gainsGuard, keyOf, leftBehind } from "./change.js";
import { dependentClaims, podClaims } from "./claims.js";
import { ASSUMED, CERTAIN, MANUAL, RACE, rankOf, weakest } from "./likelihood.js";
import { renderedWithOldSpec } from "./old-spec.js";
import { declared, type Sides } from "./sides.js";
import { unknownChange, unknownsBeyond } from "./unknowns.js";

const GUARDED = { confirm: MANUAL, unsure: ASSUMED };

/** Follows changes through all that they take along. Each object gets one entry, for the surest way in which it goes. */
export function cascade(sides: Sides, direct: readonly Change[]): Change[] {
  const entries = new Map<string, Change>();
  const left: Change[] = [];
  // Each rank has a queue, so that a sure deletion is met before a doubtful one of the same object.
  const queues: Change[][] = [[], [], [], []];
  const visit = (candidate: Change, rank: number): void => {
    if (candidate.before && candidate.owner.policy.isTransient?.(candidate.before.manifest)) return;
    const change = isRefused(candidate)
      ? ({ ...candidate, action: candidate.after ? "move" : "orphan" } as const)
      : candidate;
    if (change.action === "move" || change.action === "orphan") left.push(change);
    else if (rankOf(change) > rank) queues[rankOf(change)]?.push(change);
    else if (!entries.has(keyOf(change))) {
      entries.set(keyOf(change), change);
      for (const next of containersFirst(sides, consequences(sides, change))) visit(next, rank);
    }
  };
  queues[0] = [...direct];
  for (const [rank, queue] of queues.entries()) {
    const deletions = queue.filter(({ action }) => action !== "replace");
    const replacements = queue.filter(({ action }) => action === "replace");
    for (const change of [...containersFirst(sides, deletions), ...replacements]) visit(change, rank);
  }
  for (const change of left) if (!entries.has(keyOf(change))) entries.set(keyOf(change), change);
  return [...entries.values()];
}

/** Kubernetes refuses to delete its own namespaces (`plugin/namespace/lifecycle/admission.go`, `Admit`). */
function isRefused({ id }: Change): boolean {
  return isNamespace(id) && isPermanentNamespace(id.name);
}

/** Containers come first, so that an object that goes in two ways is shown under what holds it. */
function containersFirst({ before: base }: Sides, changes: readonly Change[]): Change[] {
  const rank = ({ id, before }: Change): number => {
    if (isNamespace(id) || isCrd(id)) return 0;
    return before && base.ownerFor(before) ? 1 : 2;
  };
  return changes.toSorted((a, b) => rank(a) - rank(b));
}

function consequences(sides: Sides, parent: Change): Change[] {
  const { before, place } = parent;
  if (!before) return [];
  const owner = sides.before.ownerFor(before);
  if (owner) return finalize(sides, parent, owner);
  const { cluster } = before.owner;
  const defined = definedKind(before.manifest);
  const instances = defined && cluster.ofKind(defined.kind).filter(({ id }) => id.group === defined.group);
  const contents = isNamespace(before.id)
    ? cluster.inNamespace(before.id.name).flatMap((object) => [object, ...podClaims(object)])
    : instances;
  if (!contents) return dependentClaims(sides, parent);
  const route = instances ? "crd" : "namespace";
  // Kubernetes does this itself, and honours no controller's guard (`namespaced_resources_deleter.go`, `deleteAllContent`;
  // `crd_finalizer.go`, `deleteInstances`).
  return contents.map((object) =>
    changeOf(object, weakest(parent), { action: "delete", route, place, parent, after: declared(sides.after, object) }),
  );
}

/** What a deleted owner does with its objects. The policy that counts is the one that it had. */
function finalize(sides: Sides, parent: Change, owner: Owner): Change[] {
  const { cascade: policy } = owner.policy;
  const likelihood = weakest(
    parent,
    policy === "race" ? RACE : CERTAIN,
    losesDestination(sides, owner) ? ASSUMED : CERTAIN,
  );
  const cause = { route: "owner", place: parent.place, parent } as const;
  // An owner that sees the commit before it is deleted applies it once more, with its own labels and any new guard.
  const reapplied = policy === "never" ? undefined : reappliedBy(sides, parent, owner);
  const isUpgraded = policy === "never" && isTakenOver(sides, parent);
  const changes = owner.objects.flatMap((before): Change[] => {
    const after = declared(sides.after, before);
    if (isUpgraded && !after && !owner.policy.guard(before.manifest, "prune") && !owner.policy.untracked?.(before)) {
      const reason = "the release lives on under a new object, whose upgrade deletes what the chart no longer renders";
      return [changeOf(before, weakest(parent), { ...cause, action: "delete", route: "prune", reason })];
    }
    const guard = owner.policy.guard(before.manifest, "cascade");
    const newOwner = after?.owner.key === owner.key ? undefined : after?.owner;
    // An object that the new owner skips keeps the labels of the old one.
    const isRelabelled = !owner.policy.ignoresTakeover && !(after && newOwner?.policy.skips?.(after.manifest));
    const rival = isRelabelled ? newOwner : undefined;
    const isKept =
      policy === "never" || guard === "keep" || owner.policy.untracked?.(before) || isOverlooked(sides, parent, before);
    if (isKept || (rival && takesOverFirst(rival, parent) && !reapplied?.has(before.key))) {
      return after && !newOwner ? [] : [leftBehind(before, weakest(parent), { ...cause, after })];
    }
    const isRace = rival || gainsGuard(owner.policy, before, reapplied?.get(before.key), "cascade");
    const overall = weakest(likelihood, guard ? GUARDED[guard] : CERTAIN, isRace ? RACE : CERTAIN);
    const lateGuard = isGuardedLate(sides, owner, before, after);
    return [changeOf(before, overall, { ...cause, action: "delete", after, lateGuard })];
  });
  // The entry of a release stands for all that its chart may hold.
  const unknowns = policy === "never" || parent.before?.release ? [] : unknownsBeyond(owner, undefined);
  return [...changes, ...unknowns.map((unknown) => unknownChange(owner, unknown, likelihood, cause))];
}

/**
 * A new object, whose chart is rendered, has the same Helm release. It upgrades what it finds in storage
 * (helm-controller, `atomic_release.go`, `actionForState`).
 */
function isTakenOver(sides: Sides, { before, cluster }: Change): boolean {
  const old = before?.release;
  const isSame = ({ release }: AppliedObject): boolean =>
    release?.name.value === old?.name.value && release?.storageNamespace.value === old?.storageNamespace.value;
  const releases = (old && sides.after.clusters.get(cluster)?.ofKind(before.id.kind)) ?? [];
  return releases.some((next) => {
    const owner = isSame(next) && !declared(sides.before, next) ? sides.after.ownerFor(next) : undefined;
    return owner !== undefined && !isStuck(owner) && !owner.policy.suspended && owner.unknowns.length === 0;
  });
}

/** The repository does not show whether the destination is also registered by hand. */
function losesDestination({ after }: Sides, { policy: { registration }, home }: Owner): boolean {
  if (!registration) return false;
  const [applied] = home.objects.get(idKey(idOf(registration.manifest))) ?? [];
  return applied ? !declared(after, applied) : after.tree.kind(registration.origin.place.file) !== "file";
}

function reappliedBy(sides: Sides, { before }: Change, owner: Owner): ReadonlyMap<string, AppliedObject> | undefined {
  // A release is upgraded only with its own manifest or chart, not with each commit.
  if (before?.release) return undefined;
  const rendered = renderedWithOldSpec(sides, owner, sides.after.clusters.get(owner.cluster.name));
  return rendered && new Map(rendered.objects.map((object) => [object.key, object]));
}

/** A release that moves to another namespace is uninstalled from that one, where the object is not. */
function isOverlooked({ after }: Sides, { route }: Change, { id, manifest, owner }: AppliedObject): boolean {
  if (route !== "reinstall" || !owner.policy.uninstallsInNewNamespace || namespaceOf(manifest)) return false;
  return id.namespace !== "" && id.namespace !== after.owner(owner.key)?.defaultNamespace;
}

function takesOverFirst(newOwner: Owner, deletion: Change): boolean {
  return deletion.route === "prune" && newOwner.key === deletion.owner.key && newOwner.policy.appliesBeforePruning;
}

/** The head spares the object, on itself, on the owner's successor, or on the set above; but the live owner knows none of it. */
function isGuardedLate(sides: Sides, owner: Owner, before: AppliedObject, after: AppliedObject | undefined): boolean {
  const isSuccessor = after && (after.owner.key === owner.key || !sides.before.owner(after.owner.key));
  const set = owner.parent && sides.after.owner(owner.parent.key);
  return (
    gainsGuard(owner.policy, before, after, "cascade") ||
    (isSuccessor === true && after?.owner.policy.cascade === "never") ||
    (set?.policy.preservesResources === true && !owner.parent?.policy.preservesResources)
  );
}
