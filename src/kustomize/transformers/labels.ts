import type { Placed } from "../../model/index.js";
import { isMapping, type KeyPath, type Value, valueAt } from "../../util/index.js";
import type { TransformerConfig } from "../config/defaults.js";
import { type FieldSpec, mergeSpecs, misshapen, updateFields } from "../config/field-spec.js";
import type { Pairs } from "../kustomization/decode.js";
import type { Label } from "../kustomization/fields.js";
import { changed, revised } from "../resources/resource.js";
import type { ResourceMap } from "../resources/resource-map.js";

const OWN: readonly FieldSpec[] = [{ path: "metadata/labels", create: true }];

/** An entry of `labels`. */
export function addLabels(items: ResourceMap, label: Label, config: TransformerConfig): void {
  const reach = label.includeSelectors
    ? [config.commonLabels]
    : [label.includeTemplates ? config.templateLabels : [], OWN];
  const specs = [config.labels, ...reach].reduce((all, more) => mergeSpecs(all, more, label.place), label.fields);
  addPairs(items, label.pairs, specs);
}

/** Labels or annotations, set in each mapping that the specs name. */
export function addPairs(
  items: ResourceMap,
  { value: pairs, place }: Placed<Pairs>,
  specs: readonly FieldSpec[],
): void {
  if (Object.keys(pairs).length === 0) return;
  items.update((item) => {
    const paths: KeyPath[] = [];
    const set = (value: Value | undefined, path: KeyPath): Value | undefined => {
      // A null that no spec creates stays null.
      if (value === null) return value;
      if (value !== undefined && !isMapping(value)) misshapen(item, path, "a mapping");
      paths.push([...path]);
      return { ...value, ...pairs };
    };
    const manifest = updateFields(item, specs, { set, creates: true });
    const sharedNodes = (paths.length > 1 ? Object.keys(pairs) : [])
      .map((key) => paths.map((path) => [...path, key]).filter((path) => valueAt(item.manifest, ...path) === undefined))
      .filter((link) => link.length > 1);
    const next = changed(item, manifest, place, paths.find(([top]) => top === "metadata") ?? paths[0]);
    return sharedNodes.length > 0 ? revised(next, { sharedNodes: [...next.sharedNodes, ...sharedNodes] }) : next;
  });
}
