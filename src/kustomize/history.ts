import { mappingAt, withValue } from "../util/index.js";
import { makeId } from "./id.js";
import { type Item, revised } from "./item.js";

const FIELDS = ["Names", "Namespaces", "Kinds"].map((field) => `internal.config.kubernetes.io/previous${field}`);

/** Kustomize keeps earlier identities in annotations, and so believes those of a file that was saved from a build. */
export function withWrittenHistory(item: Item): Item {
  const annotations = mappingAt(item.manifest, "metadata", "annotations");
  if (!annotations || !FIELDS.every((field) => typeof annotations[field] === "string")) return item;
  const [names = [], namespaces = [], kinds = []] = FIELDS.map((field) => String(annotations[field]).split(","));
  const earlier = names.map((name, at) => makeId({ ...item.id, kind: kinds[at] ?? "" }, name, namespaces[at] ?? ""));
  const manifest = FIELDS.reduce(
    (rest, field) => withValue(rest, ["metadata", "annotations", field], undefined),
    item.manifest,
  );
  return revised(item, { earlier, resource: { ...item.resource, manifest } });
}
