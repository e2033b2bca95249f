import {
  type AppliedObject,
  isNamespace,
  isPermanentNamespace,
  isSameValue,
  type Resource,
  type Value,
  withValue,
} from "../../src/api/index.js";

/** Whether the object would be deleted, with nobody asked, if its owner stopped rendering it. */
export function isPrunable(object: AppliedObject): boolean {
  const { id, manifest } = object;
  const { policy } = object.owner;
  if (policy.untracked?.(object)) return false;
  if (isNamespace(id) && isPermanentNamespace(id.name)) return false;
  return policy.prune === "automatic" && policy.guard(manifest, "prune") === undefined;
}

/** Whether two copies of an object are the same. One may spell out the namespace that the other is given. */
export function haveSameContent(one: Resource, other: Resource): boolean {
  const content = ({ manifest }: Resource): Value => withValue(manifest, ["metadata", "namespace"], undefined);
  return isSameValue(content(one), content(other));
}
