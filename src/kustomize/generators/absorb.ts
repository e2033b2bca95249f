import { annotationOf } from "../../kubernetes/manifest.js";
import type { Edit, Manifest } from "../../model/index.js";
import { type Mapping, withValue } from "../../util/index.js";
import type { BuildContext } from "../context.js";
import { fail } from "../failure.js";
import { describe, sameId } from "../resources/id.js";
import { type BuildResource, changed } from "../resources/resource.js";
import { textsAt } from "../resources/spelling.js";
import { ORIGIN } from "../steps/build-metadata.js";

/** Adds a generated object, or lays it over the one of that identity as its `behavior` says. */
export function absorb({ state }: BuildContext, item: BuildResource, behavior: string): void {
  const { place } = item.resource.origin;
  const name = describe(item.id);
  const [slot, second] = state.items.find(item.id.name, (id) => sameId(id, item.id));
  const overlays = behavior === "merge" || behavior === "replace";
  if (second) fail(`${name} could be more than one object of the build`, place);
  if (slot && !overlays) {
    const other = slot.item.resource.origin.place;
    fail(`${name} is already in the build`, place, { other, remedy: "Set behavior to merge or replace." });
  }
  if (slot) state.items.set(slot, overlaid(slot.item, item, behavior === "merge"));
  else if (!overlays) state.items.add(item, place);
  // The original is in an unknown, which decides its final name and the rest of its data.
  else if (state.unknowns.length > 0)
    state.items.add({ ...item, resource: { ...item.resource, assumed: true } }, place);
  else fail(`the build has no ${name} to ${behavior}`, place, { remedy: "Its name and namespace must both match." });
}

function overlaid(old: BuildResource, item: BuildResource, keepsData: boolean): BuildResource {
  const union = (...path: string[]): Mapping | undefined => {
    const merged = { ...textsAt(old, path), ...textsAt(item, path) };
    return Object.keys(merged).length > 0 ? merged : undefined;
  };
  let manifest: Manifest = withValue(item.manifest, ["metadata", "name"], old.id.name);
  manifest = withValue(manifest, ["metadata", "namespace"], old.id.namespace || undefined);
  const data = keepsData ? [["data"], ["binaryData"]] : [];
  for (const path of [["metadata", "labels"], ["metadata", "annotations"], ...data]) {
    manifest = withValue(manifest, path, union(...path));
  }
  const firstOrigin = annotationOf(old.manifest, ORIGIN);
  if (firstOrigin) manifest = withValue(manifest, ["metadata", "annotations", ORIGIN], firstOrigin);
  const { origin, assumed } = item.resource;
  const { resource, ...rest } = changed({ ...old, sharedNodes: [] }, manifest, origin.place);
  const edits: Edit[] = [];
  for (let own = origin.edit; own; own = own.previous) edits.push(own);
  const edit = edits.reduceRight((previous, own): Edit | undefined => ({ ...own, previous }), resource.origin.edit);
  const generator = origin.generator ?? resource.origin.generator;
  return {
    ...rest,
    resource: { ...resource, origin: { ...resource.origin, generator, edit }, ...(assumed && { assumed }) },
    hashed: old.hashed && item.hashed,
    documents: item.documents,
  };
}
