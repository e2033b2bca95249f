import { mappingAt } from "../../util/index.js";
import { makeId } from "./id.js";
import { type BuildResource, revised } from "./resource.js";

export const PREVIOUS_IDS = ["Names", "Namespaces", "Kinds"].map(
  (field) => `internal.config.kubernetes.io/previous${field}`,
);

/** Kustomize keeps earlier identities in annotations, and so believes those of a file that was saved from a build. */
export function withSavedPreviousIds(item: BuildResource): BuildResource {
  const annotations = mappingAt(item.manifest, "metadata", "annotations");
  if (!annotations || !PREVIOUS_IDS.every((field) => typeof annotations[field] === "string")) return item;
  const [names = [], namespaces = [], kinds = []] = PREVIOUS_IDS.map((field) => String(annotations[field]).split(","));
  const previousIds = names.map((name, at) =>
    makeId({ ...item.id, kind: kinds[at] ?? "" }, name, namespaces[at] ?? ""),
  );
  return revised(item, { previousIds });
}
