import { type AppliedObject, type Change, idText, type Owner, type Plan, type Release } from "../../model/index.js";
import { awaitsAdoption } from "../../plan/guards.js";
import { isMadeBySet } from "../../plan/subjects.js";

const RELEASE_FIELDS = [
  ["name", "releaseName"],
  ["targetNamespace", "targetNamespace"],
  ["storageNamespace", "storageNamespace"],
] as const;

/** Why no order of merges keeps what this change destroys, and what to do instead. */
export function obstaclesIn(plan: Plan): string[] {
  const destroyed = plan.changes.filter(
    ({ action, acknowledged }) => (action === "delete" || action === "replace") && !acknowledged,
  );
  return [...new Set(destroyed.flatMap((change) => obstacleOf(plan, change) ?? []))];
}

function obstacleOf(plan: Plan, change: Change): string | undefined {
  const { id, before, after, successor, route, holdsData, owner } = change;
  const name = idText(id);
  const accept = `run again with --allow-delete ${name}`;
  if (before && plan.base.ownerFor(before)?.root?.appliesItself && !after && !awaitsAdoption(plan, change)) {
    return `The root ${name} would no longer find itself in its own path, and nothing takes its place. To move its directory, set the new directory as its \`path\` in your change too.`;
  }
  if (route === "force" && holdsData) {
    return `${name} cannot take this edit in place, so force deletes it with its data. Add a second object, copy the data, and then remove the first. To lose the data, ${accept}.`;
  }
  const next = (successor ?? (route === "reinstall" ? after : undefined))?.release;
  const pins = before?.release && next ? pinsFor(before.release, next) : [];
  if (pins.length > 0 || route === "reinstall") {
    const keep =
      pins.length > 0 ? `set ${pins.join(" and ")} on ${idText((successor ?? change).id)}` : "keep its chart's name";
    return `The release of ${name} becomes another one to Helm, which cannot move or rename a release. To keep it, ${keep}. To install it anew, back its volumes up and ${accept}.`;
  }
  const copy = holdsData && inOtherNamespace(plan, change);
  if (!copy || isRenamedInSet(plan, owner, copy.owner)) return undefined;
  return `${name} would become ${idText(copy.id)}, but no object can move to another namespace, so the new one would start empty. Declare both, stop what writes to the old one, and copy its data or bind its volume to the new one. Then ${accept}.`;
}

/** A set may take the namespace from the very directory that is renamed, so there the old object is kept beside the new. */
function isRenamedInSet({ base, head }: Plan, old: Owner, next: Owner): boolean {
  return isMadeBySet(old) && old.parent?.key === next.parent?.key && !head.owner(old.key) && !base.owner(next.key);
}

function pinsFor(old: Release, next: Release): string[] {
  return RELEASE_FIELDS.filter(([field]) => old[field].value !== next[field].value).map(
    ([field, key]) => `\`${key}: ${old[field].value}\``,
  );
}

/** The new object of the same kind and name, for one that the head no longer declares. */
export function inOtherNamespace({ base, head }: Plan, { id, cluster, after }: Change): AppliedObject | undefined {
  if (after) return undefined;
  const isNew = ({ key }: AppliedObject): boolean => !base.clusters.get(cluster)?.objects.has(key);
  return head.clusters
    .get(cluster)
    ?.ofKind(id.kind)
    .find((other) => other.id.name === id.name && other.id.namespace !== id.namespace && isNew(other));
}
