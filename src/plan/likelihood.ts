import type { AppliedObject, Certainty, Policy } from "../model/index.js";

/** How sure a deletion is. */
export interface Likelihood {
  readonly certainty: Certainty;
  readonly restsOnUnknown: boolean;
}

export const CERTAIN: Likelihood = { certainty: "certain", restsOnUnknown: false };
export const RACE: Likelihood = { certainty: "possible", restsOnUnknown: false };
export const ASSUMED: Likelihood = { certainty: "possible", restsOnUnknown: true };
export const MANUAL: Likelihood = { certainty: "manual", restsOnUnknown: false };

/** The rank orders likelihoods, from 0 for the surest. */
export function rankOf({ certainty, restsOnUnknown }: Likelihood): number {
  return certainty === "manual" ? 3 : Number(certainty === "possible") + Number(restsOnUnknown);
}

/** A chain is as sure as its weakest link. */
export function weakest(...links: readonly Likelihood[]): Likelihood {
  const restsOnUnknown = links.some((link) => link.restsOnUnknown);
  const { certainty } = links.reduce((a, b) => (rankOf(b) > rankOf(a) ? b : a), CERTAIN);
  return { certainty, restsOnUnknown };
}

/** How surely an owner prunes an object that it no longer renders. The result is undefined if the object stays. */
export function pruneLikelihood(
  policy: Policy,
  live: AppliedObject | undefined,
  emptied: boolean,
): Likelihood | undefined {
  const guard = live && policy.guard(live.manifest, "prune");
  if (policy.prune === "never" || guard === "keep" || (live && policy.untracked?.(live))) return undefined;
  const waits = policy.prune === "manual" || policy.suspended || guard === "confirm" || (emptied && !policy.allowEmpty);
  return waits ? MANUAL : policy.prunesByGuess || guard === "unsure" ? ASSUMED : CERTAIN;
}

/** An owner and its parent see a commit at the same time, so it may act on it with its old policy or its new one. */
export function eitherPolicy(
  old: Likelihood | undefined,
  next: Likelihood | undefined,
  dropsFromInventory: boolean,
): Likelihood | undefined {
  if (old === CERTAIN) return next === CERTAIN ? CERTAIN : RACE;
  return next === CERTAIN && dropsFromInventory ? RACE : next;
}
