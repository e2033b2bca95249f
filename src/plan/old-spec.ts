import { type Cluster, isStuck, type Owner } from "../model/index.js";
import { appliesAfter, type Sides } from "./sides.js";
import { unknownsBeyond } from "./unknowns.js";

/** It is a root that applies its own manifest. */
export function updatesItself({ root, policy }: Owner): boolean {
  return root?.appliesItself === true && !root.generated && !policy.suspended && policy.appliesBeforePruning;
}

/**
 * Until its parent updates or deletes it, an owner builds the new commit with its old manifest. The result is
 * undefined if it never does, or if that build would not be applied. `cluster` is where its objects go at the head.
 */
export function renderedWithOldSpec(sides: Sides, old: Owner, cluster: Cluster | undefined): Owner | undefined {
  const seesCommitFirst = old.parent ? !appliesAfter(sides.before, old, old.parent) : updatesItself(old);
  if (!seesCommitFirst || old.sources.length === 0) return undefined;
  const withOldSpec = sides.head.renderedBy(old);
  if (!withOldSpec || isStuck(withOldSpec) || unknownsBeyond(withOldSpec, old).length > 0) return undefined;
  // An object that neither revision has, such as one with no namespace yet, is likely to fail the apply.
  const had = new Set(old.objects.map(({ key }) => key));
  const canApply = withOldSpec.objects.every(({ key }) => had.has(key) || cluster?.objects.has(key));
  return canApply && withOldSpec.nameless === 0 ? withOldSpec : undefined;
}
