import { localPlace } from "../graph/places.js";
import {
  failsToBuild,
  hidesObjects,
  type Owner,
  type Place,
  type Plan,
  placeOf,
  type Unchecked,
} from "../model/index.js";

/** The owners that a change breaks, or edits while they are broken. The plan leaves those to the rules. */
export function failedBuilds({ base, head, changedFiles }: Plan): Unchecked[] {
  const changed = new Set(changedFiles);
  return head.owners.filter(failsToBuild).flatMap((owner) => {
    const old = base.owner(owner.key);
    if (old && failsToBuild(old) && !owner.inputs.some(({ file }) => changed.has(file))) return [];
    const missing = owner.sources.find(({ state }) => state === "missing");
    const reference = owner.failure?.message ?? `${missing?.path} does not exist`;
    const place = localPlace(head, owner.failure?.place ?? missing?.place ?? placeOf(owner.resource), owner);
    const hint = "Until it builds, it applies nothing. `gitops-lint check` says how to mend it.";
    return [{ reason: "build-failure", reference, owner, place, message: `${owner.name} does not build.`, hint }];
  });
}

/** What cannot be seen of the owners that come or go. The plan has no use for it, but the diff lacks those objects. */
export function unseenContents({ base, head, changes, unchecked }: Plan): Unchecked[] {
  const listed = new Set(unchecked.map(({ owner }) => owner?.key));
  const entriesOf = (owner: Owner | undefined, placeFor: (own: Place) => Place): Unchecked[] =>
    (owner && !listed.has(owner.key) ? owner.unknowns : [])
      .filter(hidesObjects)
      .map(({ reason, reference, place, hint = "" }) => ({
        reason,
        reference,
        owner,
        place: placeFor(place),
        message: `${owner?.name} is not seen in full.`,
        hint,
      }));
  return [
    ...head.owners
      .filter(({ key }) => !base.owner(key))
      .flatMap((owner) => entriesOf(owner, (own) => localPlace(head, own, owner))),
    ...changes.flatMap(({ before, after, place }) =>
      before && !after ? entriesOf(base.ownerFor(before), () => place) : [],
    ),
  ];
}
