import { HIDDEN_VALUE } from "../../helm/request.js";
import { mergeLayers, placeOfValue } from "../../helm/values.js";
import { type Graph, idText, type Owner, type Unchecked } from "../../model/index.js";
import { isCiphertext } from "../../secrets/index.js";
import { forEachLeaf, type KeyPath, listed, type Value, valueAt } from "../../util/index.js";
import { chartPairs } from "../charts/pairs.js";
import { renderedChart } from "../unknowns.js";

function isHidden(value: Value | undefined): boolean {
  return isCiphertext(value) || (typeof value === "string" && value.includes(HIDDEN_VALUE));
}

/** Both revisions render such a value with a stand-in, and so alike, though it may switch an object off or rename it. */
export function editedHiddenValues(base: Graph, owner: Owner): Unchecked[] {
  const old = owner.charts?.length ? base.owner(owner.key) : undefined;
  if (!old) return [];
  return chartPairs(old, owner).flatMap(({ before, after }): Unchecked[] => {
    const atStake = old.objects.filter(
      ({ assumed, origin: { chart } }) => assumed && chart?.identity === before.identity && !chart.conditional,
    );
    // An edit to a chart that is not seen in full is listed anyway.
    if (atStake.length === 0 || owner.unknowns.some((unknown) => renderedChart(owner, unknown) === after)) return [];
    const [earlier, layers] = [mergeLayers(before.values()), after.values()];
    const edited: KeyPath[] = [];
    forEachLeaf(mergeLayers(layers), (leaf, path) => {
      const was = valueAt(earlier, ...path);
      if (leaf !== was && isHidden(leaf) && isHidden(was)) edited.push([...path]);
    });
    if (!edited[0]) return [];
    const { reason, reference, place } = after.asUnknown();
    const names = listed(atStake.map(({ id }) => idText(id)));
    return [
      {
        reason,
        reference,
        owner,
        place: placeOfValue(layers, edited[0]) ?? place,
        message: `The change to a value that cannot be read was not checked: whether ${owner.name} still renders ${names} may rest on it.`,
        hint: "Compare the output of `helm template` before and after, with the values decrypted.",
        routine: !atStake.some((object) => base.holdsData(object)),
      },
    ];
  });
}
