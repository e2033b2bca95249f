import type { AppliedObject, Certainty, Change, Policy, Route } from "../model/index.js";

/** How sure a deletion is. */
export interface Odds {
  readonly certainty: Certainty;
  readonly restsOnUnknown: boolean;
}

export const CERTAIN: Odds = { certainty: "certain", restsOnUnknown: false };
export const RACE: Odds = { certainty: "possible", restsOnUnknown: false };
export const GUESS: Odds = { certainty: "possible", restsOnUnknown: true };
export const MANUAL: Odds = { certainty: "manual", restsOnUnknown: false };

/** 0 is the surest. */
export function doubtOf({ certainty, restsOnUnknown }: Odds): number {
  return certainty === "manual" ? 3 : Number(certainty === "possible") + Number(restsOnUnknown);
}

/** A chain is as sure as its weakest link. */
export function weakest(...links: readonly Odds[]): Odds {
  const restsOnUnknown = links.some((link) => link.restsOnUnknown);
  const { certainty } = links.reduce((a, b) => (doubtOf(b) > doubtOf(a) ? b : a), CERTAIN);
  return { certainty, restsOnUnknown };
}

/** What an owner does with an object that it no longer renders. Undefined if it leaves it. */
export function pruneOdds(policy: Policy, live: AppliedObject | undefined, emptied: boolean): Odds | undefined {
  const guard = live && policy.guard(live.manifest, "prune");
  if (policy.prune === "never" || guard === "keep") return undefined;
  const waits = policy.prune === "manual" || policy.suspended || guard === "confirm" || (emptied && !policy.allowEmpty);
  return waits ? MANUAL : policy.prunesByGuess ? GUESS : CERTAIN;
}

/** An owner and its parent see a commit at the same time, so it may act on it with its old policy or its new one. */
export function eitherPolicy(old: Odds | undefined, next: Odds | undefined, forgets: boolean): Odds | undefined {
  if (old === CERTAIN) return next === CERTAIN ? CERTAIN : RACE;
  return next === CERTAIN && forgets ? RACE : next;
}

/** The head's copy has a guard that the live object lacks. */
export function gainsGuard(
  policy: Policy,
  before: AppliedObject,
  after: AppliedObject | undefined,
  route: Route,
): boolean {
  return (
    after !== undefined && !policy.guard(before.manifest, route) && policy.guard(after.manifest, route) !== undefined
  );
}

type Outcome = Pick<Change, "action" | "route" | "place"> &
  Partial<Pick<Change, "after" | "parent" | "lateGuard" | "unless">>;

/** A plan entry for an object of the base. What rests on a guess is never certain. */
export function changeOf(before: AppliedObject, odds: Odds, outcome: Outcome): Change {
  const { id, owner, assumed } = before;
  const sureness = weakest(odds, assumed ? GUESS : CERTAIN);
  return {
    ...sureness,
    cluster: owner.cluster.name,
    id,
    owner,
    before,
    lateGuard: false,
    holdsData: false,
    acknowledged: false,
    ...outcome,
  };
}

/** An object that its owner leaves on the cluster: another owner takes it over, or none does. */
export function leftBehind(before: AppliedObject, odds: Odds, outcome: Omit<Outcome, "action">): Change {
  return changeOf(before, odds, { ...outcome, action: outcome.after ? "move" : "orphan" });
}
