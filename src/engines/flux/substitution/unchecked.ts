import { type Graph, idText, isUnresolved, type Unchecked } from "../../../model/index.js";
import { groupBy, isSameValue, listed } from "../../../util/index.js";
import { fluxDetails } from "../details.js";

/** Encrypted variables that change while they are part of an object's name. The object may then be another one. */
export function uncheckedVariables(base: Graph, head: Graph): Unchecked[] {
  return head.owners.flatMap((owner) => {
    const uses = owner.objects
      .filter(({ id }) => isUnresolved(id))
      .flatMap(({ id }) => Array.from(idText(id).matchAll(/\$\{(\w+)/g), ([, variable = ""]) => ({ variable, id })));
    const old = uses.length > 0 ? base.owner(owner.key) : undefined;
    return [...groupBy(uses, ({ variable }) => variable)].flatMap(([variable, named]): Unchecked[] => {
      const [before, after] = [old, owner].map((it) => it && fluxDetails(it)?.ciphertextOf?.(variable));
      if (!before || !after || isSameValue(before.value, after.value)) return [];
      const names = listed(named.map(({ id }) => idText(id)));
      const message = `The change to the encrypted variable ${variable} was not checked: a new value renames ${names}.`;
      const hint = "Compare its value at both revisions with `sops decrypt`.";
      return [{ reason: "encrypted", reference: `\${${variable}}`, owner, place: after.place, message, hint }];
    });
  });
}
