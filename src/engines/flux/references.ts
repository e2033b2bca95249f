import { kindOf } from "../../kubernetes/manifest.js";
import type { Manifest, ObjectId } from "../../model/index.js";
import { type KeyPath, listAt, stringAt, valueAt } from "../../util/index.js";
import { SOURCE_GROUP } from "./api.js";

/** An object without which a Flux object does nothing. */
export interface RequiredObject {
  readonly id: ObjectId;
  /** The reference. */
  readonly path: KeyPath;
}

const SOURCE_REF = [["spec", "sourceRef"]];

/** Where each of Flux's kinds names a source. */
export const SOURCE_FIELDS: Readonly<Record<string, readonly KeyPath[]>> = {
  Kustomization: SOURCE_REF,
  HelmRelease: [
    ["spec", "chartRef"],
    ["spec", "chart", "spec", "sourceRef"],
  ],
  HelmChart: SOURCE_REF,
  ImageUpdateAutomation: SOURCE_REF,
};

/** The source of an object of one of those kinds, and its `valuesFrom` that are not optional. */
export function requiredObjects(manifest: Manifest, namespace: string): RequiredObject[] {
  const at = (group: string, path: KeyPath): RequiredObject[] => {
    const [kind, name, written] = ["kind", "name", "namespace"].map((key) => stringAt(manifest, ...path, key));
    return kind && name ? [{ id: { group, kind, namespace: written || namespace, name }, path }] : [];
  };
  return [
    ...(SOURCE_FIELDS[kindOf(manifest)] ?? []).flatMap((path) => at(SOURCE_GROUP, path)),
    ...listAt(manifest, "spec", "valuesFrom").flatMap((entry, index) =>
      valueAt(entry, "optional") === true ? [] : at("", ["spec", "valuesFrom", index]),
    ),
  ];
}
