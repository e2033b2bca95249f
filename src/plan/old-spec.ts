import { type Cluster, isRelease, isStuck, type Owner } from "../model/index.js";
import { CERTAIN, type Likelihood, MANUAL, RACE } from "./likelihood.js";
import { appliesAfter, type Sides } from "./sides.js";
import { unknownsBeyond } from "./unknowns.js";

/** It is a root that applies its own manifest. */
export function updatesItself({ root, policy }: Owner): boolean {
  return root?.appliesItself === true && !root.generated && !policy.suspended && policy.appliesBeforePruning;
}

function seesCommitFirst({ before }: Sides, old: Owner): boolean {
  return old.parent ? !appliesAfter(before, old, old.parent) : updatesItself(old);
}

function waits({ policy }: Owner): boolean {
  return policy.suspended || policy.appliesManually === true;
}

/** The owner with its old spec, if it can apply the commit with that. A release gets its spec and its values at once. */
export function lagging(sides: Sides, owner: Owner): Owner | undefined {
  const old = sides.before.owner(owner.key);
  return old && !waits(old) && !isRelease(old) && old.sources.length > 0 && seesCommitFirst(sides, old)
    ? old
    : undefined;
}

/** How surely an owner applies the commit with nobody asked. */
export function applyLikelihood(sides: Sides, owner: Owner): Likelihood {
  if (!waits(owner)) return CERTAIN;
  return lagging(sides, owner) ? RACE : MANUAL;
}

/**
 * Until its parent updates or deletes it, an owner builds the new commit with its old manifest. The result is
 * undefined if it never does, or if that build would not be applied. `cluster` is where its objects go at the head.
 */
export function renderedWithOldSpec(sides: Sides, old: Owner, cluster: Cluster | undefined): Owner | undefined {
  if (!seesCommitFirst(sides, old) || old.sources.length === 0) return undefined;
  const withOldSpec = sides.head.renderedBy(old);
  if (!withOldSpec || isStuck(withOldSpec) || unknownsBeyond(withOldSpec, old).length > 0) return undefined;
  // An object that neither revision has, such as one with no namespace yet, is likely to fail the apply.
  const had = new Set(old.objects.map(({ key }) => key));
  const canApply = withOldSpec.objects.every(({ key }) => had.has(key) || cluster?.objects.has(key));
  return canApply && withOldSpec.nameless === 0 ? withOldSpec : undefined;
}
