import { type AppliedObject, type Change, idKey, type Policy, type Route } from "../model/index.js";
import { ASSUMED, CERTAIN, type Likelihood, weakest } from "./likelihood.js";

/** The key is equal for two entries about one object. */
export function keyOf({ cluster, id, unknown, owner }: Change): string {
  return `${cluster}\0${idKey(id)}${unknown ? `\0${owner.key}` : ""}`;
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

type ChangeFields = Pick<Change, "action" | "route" | "place"> &
  Partial<Pick<Change, "after" | "parent" | "lateGuard" | "unless" | "pending" | "becomes" | "reason" | "refused">>;

/** A plan entry for an object of the base. What rests on a guess is never certain. */
export function changeOf(before: AppliedObject, likelihood: Likelihood, fields: ChangeFields): Change {
  const { id, owner, assumed } = before;
  const overall = weakest(likelihood, assumed ? ASSUMED : CERTAIN);
  return {
    ...overall,
    cluster: owner.cluster.name,
    id,
    owner,
    before,
    lateGuard: false,
    holdsData: false,
    acknowledged: false,
    ...fields,
  };
}

/** An object that its owner leaves on the cluster: another owner takes it over, or none does. */
export function leftBehind(
  before: AppliedObject,
  likelihood: Likelihood,
  fields: Omit<ChangeFields, "action">,
): Change {
  return changeOf(before, likelihood, { ...fields, action: fields.after ? "move" : "orphan" });
}

/** Copies of changes with further fields, each under the copy of its parent. */
export function mapChanges(changes: readonly Change[], fields: (change: Change) => Partial<Change>): Change[] {
  const copies = new Map<Change | undefined, Change>();
  for (const change of changes) copies.set(change, { ...change, ...fields(change), parent: copies.get(change.parent) });
  return [...copies.values()];
}
