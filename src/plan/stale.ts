import { type AppliedObject, type Change, isStuck, isUnresolved, type Owner } from "../model/index.js";
import { isSameValue } from "../util/index.js";
import { Anchors } from "./anchor.js";
import { interimOf } from "./interim.js";
import { appliesAfter, counterparts, declared, type Sides } from "./sides.js";
import { mayStall } from "./sources.js";
import { pairUnknowns, patchedOut, renamingField, unknownChange, unknownsBeyond } from "./unknowns.js";
import {
  CERTAIN,
  changeOf,
  eitherPolicy,
  GUESS,
  gainsGuard,
  leftBehind,
  type Odds,
  pruneOdds,
  RACE,
  weakest,
} from "./verdict.js";

export function prunedBy(owners: readonly Owner[], sides: Sides): Change[] {
  return owners.flatMap((old) => {
    const next = sides.after.owner(old.key);
    return next ? [...new Pruning(sides, old, next).changes()] : [];
  });
}

/** What an owner that outlives the change does with all that it stops rendering. */
class Pruning {
  readonly #arrivals: readonly AppliedObject[];
  readonly #anchors: Anchors;
  /** What the old manifest renders from the head, if the manifest changes and that can be applied. */
  readonly #interim: Owner | undefined;
  /** An unknown that is new may supply what seems to be gone. */
  readonly #hidesMore: boolean;
  readonly #mayStall: boolean;

  constructor(
    readonly sides: Sides,
    readonly old: Owner,
    readonly next: Owner,
  ) {
    const had = new Set(old.objects.map(({ key }) => key));
    this.#arrivals = next.objects.filter(({ key }) => !had.has(key));
    this.#anchors = new Anchors(sides, old, next, this.#arrivals);
    const isEdited = !isStuck(next) && !isSameValue(old.resource.manifest.spec, next.resource.manifest.spec);
    this.#interim = isEdited ? interimOf(sides, old, next.cluster) : undefined;
    this.#hidesMore = unknownsBeyond(next, old).length > 0;
    this.#mayStall = mayStall(sides, next);
  }

  *changes(): Iterable<Change> {
    const { old, next, sides } = this;
    const interim = this.#interim && new Set(this.#interim.objects.map(({ key }) => key));
    for (const before of old.objects) {
      const after = declared(sides.after, before);
      const byNewSpec = interim?.has(before.key) ?? false;
      if (byNewSpec && next.parent?.policy.updates === false) continue;
      if (after?.owner !== next) yield this.#stale(before, after, byNewSpec);
      else if (interim?.has(before.key) === false) yield* this.#prunedOnTheWay(before, after);
    }
    const odds = this.#odds(undefined, false);
    if (odds && old.unknowns.length > 0) yield* this.#unseenObjects(odds);
  }

  /** An unknown loses all its objects if it is removed or they are renamed, and those that a new patch deletes. */
  *#unseenObjects(odds: Odds): Iterable<Change> {
    const { old, next, sides } = this;
    for (const unknown of unknownsBeyond(old, next)) {
      yield unknownChange(old, unknown, odds, { route: "prune", place: this.#anchors.ofUnknown(unknown) });
    }
    for (const pair of pairUnknowns(old, next)) {
      const renamedBy = renamingField(pair);
      if (renamedBy) {
        const place = pair.after.naming?.[renamedBy]?.place ?? pair.after.place;
        yield unknownChange(old, pair.before, odds, { route: "prune", place, renamedBy });
        continue;
      }
      for (const { value: before, place } of patchedOut(pair, old)) {
        const after = declared(sides.after, before);
        const isAccountedFor = after?.owner === next || declared(sides.before, before)?.owner === old;
        if (!isAccountedFor) yield changeOf(before, odds, { action: "delete", route: "prune", place, after });
      }
    }
  }

  /** `byNewSpec`: the old manifest still renders it, so only the new policy can meet it as stale. */
  #odds(live: AppliedObject | undefined, byNewSpec: boolean): Odds | undefined {
    const { old, next } = this;
    // It prunes where it applies, so what it leaves on another cluster stays.
    if (old.cluster.name !== next.cluster.name) return undefined;
    if (live && old.policy.adopted?.has(live.manifest)) return undefined;
    const emptied = next.objects.length === 0 && next.unknowns.length === 0;
    const updated = pruneOdds(next.policy, live, emptied);
    return byNewSpec
      ? updated
      : eitherPolicy(pruneOdds(old.policy, live, emptied), updated, old.policy.prune === "never");
  }

  #stale(before: AppliedObject, after: AppliedObject | undefined, byNewSpec: boolean): Change {
    const outcome = { route: "prune", place: this.#anchors.ofObject(before), after } as const;
    const odds = this.#odds(before, byNewSpec);
    const sight = !after && this.#mayStillBeRendered(before) ? GUESS : CERTAIN;
    const handover = after ? this.#handover(before, after.owner) : CERTAIN;
    if (!odds || !handover) return leftBehind(before, sight, outcome);
    const policyIsLate = odds === RACE && this.old.policy.prune !== "never";
    const lateGuard = policyIsLate || gainsGuard(this.old.policy, before, after, "prune");
    const unless = this.old.policy.unseenGuard?.(before) ?? this.next.policy.unseenGuard?.(before);
    const sureness = weakest(odds, sight, handover, unless || this.#mayStall ? RACE : CERTAIN);
    return changeOf(before, sureness, { ...outcome, action: "delete", lateGuard, unless });
  }

  #mayStillBeRendered({ id, origin }: AppliedObject): boolean {
    const isAlias = (other: AppliedObject): boolean =>
      other.id.kind === id.kind &&
      (isUnresolved(id) ||
        isUnresolved(other.id) ||
        (other.assumed === true && other.origin.place.file === origin.place.file));
    return this.#hidesMore || this.#arrivals.some(isAlias);
  }

  /** Whether the old owner prunes before the new one takes over. Undefined if it always comes second. */
  #handover(object: AppliedObject, taker: Owner): Odds | undefined {
    const { sides, old, next } = this;
    // What both applied bears the mark of whichever came last, and is pruned only by that one.
    const wasShared = counterparts(sides.before, object).some(({ owner }) => owner.key === taker.key);
    if (taker.policy.suspended || appliesAfter(sides.after, taker, next)) return wasShared ? RACE : CERTAIN;
    return appliesAfter(sides.before, old, taker) && appliesAfter(sides.after, next, taker) ? undefined : RACE;
  }

  *#prunedOnTheWay(before: AppliedObject, after: AppliedObject): Iterable<Change> {
    if (pruneOdds(this.old.policy, before, this.#interim?.objects.length === 0) !== CERTAIN) return;
    yield changeOf(before, RACE, { action: "delete", route: "prune", place: this.#anchors.ofSpec(), after });
  }
}
