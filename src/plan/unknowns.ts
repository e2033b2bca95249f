import { type Change, hidesObjects, type Owner, type Unknown } from "../model/index.js";
import { GUESS, type Odds, weakest } from "./verdict.js";

function identityOf({ identity, reference }: Unknown): string {
  return identity ?? reference;
}

/** The unknowns of `owner` that may stand for objects and that `other` lacks, whatever their version. */
export function unknownsBeyond(owner: Owner, other: Owner | undefined): Unknown[] {
  const shared = new Set(other?.unknowns.map(identityOf));
  return owner.unknowns.filter((unknown) => hidesObjects(unknown) && !shared.has(identityOf(unknown)));
}

/** The entry for whatever an unknown had applied. */
export function unknownChange(
  owner: Owner,
  unknown: Unknown,
  odds: Odds,
  cause: Pick<Change, "route" | "place" | "parent">,
): Change {
  return {
    action: "delete",
    ...weakest(odds, GUESS),
    cluster: owner.cluster.name,
    id: { group: "", kind: "Unknown", namespace: "", name: unknown.reference },
    owner,
    unknown,
    lateGuard: false,
    holdsData: false,
    acknowledged: false,
    ...cause,
  };
}
