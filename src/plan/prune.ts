import { type AppliedObject, type Change, isStuck, isUnresolved, type Owner, placeOf } from "../model/index.js";
import { isSameValue } from "../util/index.js";
import { CausePlaces } from "./cause-place.js";
import { changeOf, gainsGuard, leftBehind } from "./change.js";
import { identitiesOf, isReshapedFromOutside } from "./external-inputs.js";
import { ASSUMED, CERTAIN, eitherPolicy, type Likelihood, pruneLikelihood, RACE, weakest } from "./likelihood.js";
import { renderedWithOldSpec, updatesItself } from "./old-spec.js";
import { mayStall } from "./removed-sources.js";
import { appliesAfter, counterparts, declared, type Sides } from "./sides.js";
import {
  identityOf,
  pairUnknowns,
  patchedOut,
  renamingField,
  renderedOnlyBy,
  renders,
  unknownChange,
  unknownsBeyond,
  valuesReadOnlyBy,
} from "./unknowns.js";

export function prunedBy(owners: readonly Owner[], sides: Sides): Change[] {
  return owners.flatMap((old) => {
    const next = sides.after.owner(old.key);
    return next ? [...new Pruning(sides, old, next).changes()] : [];
  });
}

/** What an owner that outlives the change does with all that it stops rendering. */
class Pruning {
  readonly #arrivals: readonly AppliedObject[];
  readonly #places: CausePlaces;
  /** What the old manifest renders from the head, if the manifest changes and that can be applied. */
  readonly #withOldSpec: Owner | undefined;
  /** An unknown that is new may supply what seems to be gone. */
  readonly #hasNewUnknown: boolean;
  readonly #mayStall: boolean;

  constructor(
    readonly sides: Sides,
    readonly old: Owner,
    readonly next: Owner,
  ) {
    const had = new Set(old.objects.map(({ key }) => key));
    this.#arrivals = next.objects.filter(({ key }) => !had.has(key));
    this.#places = new CausePlaces(sides, old, next, this.#arrivals);
    const isEdited = !isStuck(next) && !isSameValue(old.resource.manifest.spec, next.resource.manifest.spec);
    this.#withOldSpec = isEdited ? renderedWithOldSpec(sides, old, next.cluster) : undefined;
    // A selector that only loses its matches finds nothing that it did not find before.
    this.#hasNewUnknown = unknownsBeyond(next, old).some(({ selectsNothing }) => isEdited || !selectsNothing);
    this.#mayStall = mayStall(sides, next);
  }

  *changes(): Iterable<Change> {
    const { old, next, sides } = this;
    const withOldSpec = this.#withOldSpec && new Set(this.#withOldSpec.objects.map(({ key }) => key));
    // Nothing is known of the objects of a chart or a source that the head cannot render. The change to it is unchecked.
    const unseen = [...renderedOnlyBy(old, next), ...valuesReadOnlyBy(old, next), ...valuesReadOnlyBy(next, old)];
    const unrendered = new Set(unseen.map(identityOf));
    const isNewlyRead = renderedOnlyBy(next, old).some(({ reason }) => reason === "remote-base");
    for (const before of old.objects) {
      if (isNewlyRead && isReshapedFromOutside(before, next)) continue;
      if (unrendered.size > 0 && identitiesOf(before).some((identity) => unrendered.has(identity))) continue;
      const after = declared(sides.after, before);
      const byNewSpec = withOldSpec?.has(before.key) ?? false;
      if (byNewSpec && next.parent?.policy.updates === false) continue;
      if (after?.owner !== next) yield this.#stale(before, after, byNewSpec);
      else if (withOldSpec?.has(before.key) === false) yield* this.#prunedByOldSpec(before, after);
      else if (after.origin.chart || next.policy.excludes) yield* this.#leavesInventory(before, after);
    }
    const likelihood = this.#likelihood(undefined, false);
    if (likelihood && old.unknowns.length > 0) yield* this.#unseenObjects(likelihood);
  }

  /** An unknown loses all its objects if it is removed or they are renamed, and those that a new patch deletes. */
  *#unseenObjects(likelihood: Likelihood): Iterable<Change> {
    const { old, next, sides } = this;
    for (const unknown of unknownsBeyond(old, next).filter((it) => !renders(next, it) && !it.selectsNothing)) {
      yield unknownChange(old, unknown, likelihood, { route: "prune", place: this.#places.ofUnknown(unknown) });
    }
    for (const pair of pairUnknowns(old, next)) {
      const renamedBy = renamingField(pair);
      if (renamedBy) {
        const place = pair.after.naming?.[renamedBy]?.place ?? pair.after.place;
        yield unknownChange(old, pair.before, likelihood, { route: "prune", place, renamedBy });
        continue;
      }
      for (const { value: before, place } of patchedOut(pair, old)) {
        const after = declared(sides.after, before);
        const isAccountedFor = after?.owner === next || declared(sides.before, before)?.owner === old;
        if (!isAccountedFor) yield changeOf(before, likelihood, { action: "delete", route: "prune", place, after });
      }
    }
  }

  /** With `byNewSpec`, the old spec still renders the object, so only the new policy decides. */
  #likelihood(live: AppliedObject | undefined, byNewSpec: boolean): Likelihood | undefined {
    const { old, next } = this;
    // An owner prunes only where it applies, so what it leaves on another cluster stays.
    if (old.cluster.name !== next.cluster.name) return undefined;
    if (live && old.policy.adopted?.has(live.manifest)) return undefined;
    const emptied =
      next.unknowns.length === 0 && next.objects.every(({ manifest }) => next.policy.excludes?.(manifest));
    const updated = pruneLikelihood(next.policy, live, emptied);
    if (byNewSpec) return updated;
    const current = pruneLikelihood(old.policy, live, emptied);
    // A root gets its new spec from this very apply, so there is no race.
    return updatesItself(old) ? current : eitherPolicy(current, updated, old.policy.prune === "never");
  }

  #stale(before: AppliedObject, after: AppliedObject | undefined, byNewSpec: boolean): Change {
    const fields = { route: "prune", place: this.#places.ofObject(before), after } as const;
    const likelihood = this.#likelihood(before, byNewSpec);
    const visibility = !after && this.#mayStillBeRendered(before) ? ASSUMED : CERTAIN;
    const handover = after ? this.#handover(before, after) : CERTAIN;
    if (!likelihood || !handover) return leftBehind(before, visibility, fields);
    const policyIsLate =
      (likelihood === RACE && this.old.policy.prune !== "never") ||
      (likelihood === CERTAIN && !this.#likelihood(before, true));
    const lateGuard = policyIsLate || gainsGuard(this.old.policy, before, after, "prune");
    const unless = this.old.policy.unseenGuard?.(before) ?? this.next.policy.unseenGuard?.(before);
    const overall = weakest(likelihood, visibility, handover, unless || this.#mayStall ? RACE : CERTAIN);
    return changeOf(before, overall, { ...fields, action: "delete", lateGuard, unless });
  }

  /** An object that is still rendered, but as a hook, under `crds/`, or only if some guess is right. */
  *#leavesInventory(before: AppliedObject, after: AppliedObject): Iterable<Change> {
    const { next } = this;
    const becomes = next.policy.untracked?.(after) ?? next.policy.excludes?.(after.manifest);
    const isInDoubt =
      after.origin.chart && after.assumed && !before.assumed && !next.assumed && next.unknowns.length === 0;
    const likelihood = (becomes || isInDoubt) && this.#likelihood(before, false);
    if (!likelihood) return;
    const place = after.origin.chart ? this.#places.ofObject(before) : placeOf(after, "metadata", "annotations");
    const fields = { action: "delete", route: "prune", place, becomes } as const;
    yield changeOf(before, weakest(likelihood, becomes ? CERTAIN : ASSUMED), fields);
  }

  #mayStillBeRendered({ id, origin }: AppliedObject): boolean {
    const isAlias = (other: AppliedObject): boolean =>
      other.id.kind === id.kind &&
      (isUnresolved(id) ||
        isUnresolved(other.id) ||
        (other.assumed === true && other.origin.place.file === origin.place.file));
    return this.#hasNewUnknown || this.#arrivals.some(isAlias);
  }

  /** Whether the old owner prunes before the new one takes over. The result is undefined if it never does. */
  #handover(object: AppliedObject, { owner: newOwner, manifest }: AppliedObject): Likelihood | undefined {
    const { sides, old, next } = this;
    if (old.policy.ignoresTakeover) return CERTAIN;
    // An object that both owners applied has the labels of whichever came last, and only that one prunes it.
    const wasShared = counterparts(sides.before, object).some(({ owner }) => owner.key === newOwner.key);
    const comesLate =
      newOwner.policy.suspended || newOwner.policy.skips?.(manifest) || appliesAfter(sides.after, newOwner, next);
    if (comesLate) return wasShared ? RACE : CERTAIN;
    return appliesAfter(sides.before, old, newOwner) && appliesAfter(sides.after, next, newOwner) ? undefined : RACE;
  }

  *#prunedByOldSpec(before: AppliedObject, after: AppliedObject): Iterable<Change> {
    if (pruneLikelihood(this.old.policy, before, this.#withOldSpec?.objects.length === 0) !== CERTAIN) return;
    yield changeOf(before, RACE, { action: "delete", route: "prune", place: this.#places.ofSpec(), after });
  }
}
