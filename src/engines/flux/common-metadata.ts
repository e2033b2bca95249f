import { edited, placeOf, type Resource } from "../../model/index.js";
import { type Mapping, mappingAt, withValue } from "../../util/index.js";

/** Sets an owner's `commonMetadata` on its objects: on their own metadata only, over what they have. */
export function withCommonMetadata(
  resources: readonly Resource[],
  owner: Resource,
  common: { readonly labels: Mapping; readonly annotations: Mapping },
): readonly Resource[] {
  let result = resources;
  for (const [field, entries] of Object.entries(common)) {
    if (Object.keys(entries).length === 0) continue;
    const path = ["metadata", field];
    const place = placeOf(owner, "spec", "commonMetadata", field);
    result = result.map((resource) => {
      const merged = { ...mappingAt(resource.manifest, ...path), ...entries };
      return edited(resource, withValue(resource.manifest, path, merged), place, path);
    });
  }
  return result;
}
