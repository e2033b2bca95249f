import type { Manifest, Resource } from "../../model/index.js";
import { valueAt, withValue } from "../../util/index.js";

/** The new manifest, with the old value in each field that holds a stand-in at either revision. */
export function withoutTaintedChanges(before: Resource, after: Resource): Manifest {
  const paths = [before, after].flatMap(({ origin }) => origin.chart?.tainted ?? []);
  return paths
    .filter((path) => path.length > 0 && valueAt(after.manifest, ...path.slice(0, -1)) !== undefined)
    .reduce((manifest, path) => withValue(manifest, path, valueAt(before.manifest, ...path)), after.manifest);
}
