import type { Placed } from "../../model/index.js";
import type { KeyPath, Value } from "../../util/index.js";
import { type FieldSpec, misshapen, updateFields } from "../config/field-spec.js";
import type { Accumulator } from "../context.js";
import { hasGvk, type Id } from "../resources/id.js";
import { changed, originalId, withPreviousId } from "../resources/resource.js";
import { textAt } from "../resources/spelling.js";
import { renameUnknowns } from "./unknowns.js";

/** `namePrefix` and `nameSuffix`. */
export function addAffix(
  state: Accumulator,
  side: "prefixes" | "suffixes",
  { value: affix, place }: Placed<string>,
  specs: readonly FieldSpec[],
): void {
  if (!affix) return;
  renameUnknowns(state, side === "prefixes" ? "namePrefix" : "nameSuffix", { value: affix, place });
  state.items.update((item) => {
    const id = originalId(item);
    if (keepsItsName(id)) return item;
    const own = specs.filter((spec) => hasGvk(id, spec));
    const set = (value: Value | undefined, path: KeyPath): Value => {
      if (typeof value === "object" && value !== null) misshapen(item, path, "a string");
      const text = typeof value === "string" ? value : textAt(item, path);
      return side === "prefixes" ? affix + text : text + affix;
    };
    const renamed = own.some(({ path }) => path === "metadata/name");
    const noted = renamed ? { ...withPreviousId(item), [side]: [...item[side], affix] } : item;
    return changed(noted, updateFields(item, own, { set, creates: true }), place);
  });
}

function keepsItsName({ group, kind }: Id): boolean {
  if (kind === "APIService") return group === "apiregistration.k8s.io";
  return kind === "Namespace" || kind === "CustomResourceDefinition";
}
