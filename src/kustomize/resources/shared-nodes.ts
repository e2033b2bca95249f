import type { Manifest } from "../../model/index.js";
import { compareText, type KeyPath, valueAt, withValue } from "../../util/index.js";

/**
 * Fields of one object that are one YAML node to kustomize. A label or annotation that it adds in several places is
 * such a node, so a later patch to the object's own label also changes its selector.
 */
export type SharedNode = readonly KeyPath[];

/** The manifest with each change to a linked field made in the others too, and the links that are left. */
export function updateSharedNodes(
  sharedNodes: readonly SharedNode[],
  before: Manifest,
  after: Manifest,
): { manifest: Manifest; sharedNodes: readonly SharedNode[] } {
  let manifest = after;
  const left = sharedNodes.map((link) => {
    const paths = link.filter((path) => typeof (valueAt(after, ...path) ?? null) !== "object");
    // A merge goes through keys in order, so the last change wins.
    const last = paths
      .filter((path) => valueAt(after, ...path) !== valueAt(before, ...path))
      .sort((a, b) => compareText(a.join("\0"), b.join("\0")))
      .at(-1);
    if (last) for (const path of paths) manifest = withValue(manifest, path, valueAt(after, ...last));
    return paths;
  });
  return { manifest, sharedNodes: left.filter((paths) => paths.length > 1) };
}
