import {
  type AppliedObject,
  isNamespace,
  isPermanentNamespace,
  isSameValue,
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

/** Whether two owners would apply the same thing. One may spell out the namespace that the other is given. */
export function haveSameContent(one: AppliedObject, other: AppliedObject): boolean {
  const content = ({ manifest }: AppliedObject): Value => withValue(manifest, ["metadata", "namespace"], undefined);
  return isSameValue(content(one), content(other));
}
