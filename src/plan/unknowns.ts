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

/** The unknowns that both have, but whose objects `next` names otherwise. */
export function renamedUnknowns(old: Owner, next: Owner): Unknown[] {
  const isRenamed = (unknown: Unknown): boolean => {
    const same = next.unknowns.filter((other) => identityOf(other) === identityOf(unknown));
    return same.length > 0 && same.every(({ naming }) => naming !== unknown.naming);
  };
  return old.unknowns.filter((unknown) => unknown.naming !== undefined && isRenamed(unknown));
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
