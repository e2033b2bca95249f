import { type Change, idText, isRelease, listed, type Owner, type Plan } from "../../src/api/index.js";
import { rootCauseOf } from "./causes.js";
import { harmOf } from "./losses.js";
import { reinstallReason } from "./reinstalls.js";

/** The objects by name, the worst to lose first. */
export function namesOf(changes: readonly Change[], most = 3): string {
  const sorted = changes.toSorted((a, b) => harmOf(a) - harmOf(b));
  return listed(
    sorted.map(({ id, unknown }) => unknown?.reference ?? idText(id)),
    most,
  );
}

/** One word or the other, by how many objects `namesOf` would name. */
export function byNumber(changes: readonly Change[], one: string, many: string): string {
  return new Set(changes.map(({ id }) => idText(id))).size === 1 ? one : many;
}

/** A verb phrase such as `will be deleted`, which is as sure as the change is. */
export function predictionOf(change: Change, done = "deleted"): string {
  const { certainty, restsOnUnknown } = change;
  const when = waitOf(rootCauseOf(change));
  if (certainty === "manual") return `${restsOnUnknown ? "may" : "will"}, ${when}, be ${done}`;
  if (certainty === "certain") return `will be ${done}`;
  return `${restsOnUnknown ? "may" : "can"} be ${done}`;
}

function waitOf({ pending, owner }: Change): string {
  if (pending) return pending === "chart-version" ? "at the chart's next version" : "once the upgrade gets through";
  return owner.policy.suspended ? "on resuming" : "at the next manual sync";
}

/** A sentence on the deletions that wait for an owner's upgrade, with a space before it. Empty if there are none. */
export function pendingDeletions({ changes }: Plan, owners: readonly Owner[], reason: Change["pending"]): string {
  const waiting = changes.filter((change) => {
    const { pending, owner } = rootCauseOf(change);
    return change.action === "delete" && pending === reason && owners.some(({ key }) => key === owner.key);
  });
  if (waiting.length === 0) return "";
  const data = waiting.some(({ holdsData }) => holdsData) ? ", and data is lost" : "";
  return ` When the upgrade does run through, it deletes ${namesOf(waiting, 4)}${data}.`;
}

/** How a change comes about, from the edit down to the object. */
export function explanationOf(change: Change): string {
  const links: string[] = [];
  for (let link = change; link.parent; link = link.parent) links.unshift(linkOf(link, link.parent));
  const doubt =
    change.restsOnUnknown && !change.unknown ? " This rests on something that the repository does not show." : "";
  return `${[startOf(rootCauseOf(change)), ...links].join("; ")}.${doubt}`;
}

function startOf(change: Change): string {
  const { id, unknown, owner, route, after, certainty, restsOnUnknown, unless, renamedBy, becomes, reason } = change;
  if (reason) return reason;
  const name = unknown?.reference ?? idText(id);
  if (route === "uninstall") return `${owner.name} now declares ${name} as not installed`;
  if (route === "force") return `${after?.owner.name} applies ${name} with force, which deletes it and creates it anew`;
  if (route === "reinstall") return `${name} is uninstalled and installed anew, because ${reinstallReason(change)}`;
  if (becomes && !isRelease(owner))
    return `${name} becomes ${becomes}, which ${owner.name} does not sync, so it prunes the live object`;
  if (becomes)
    return `${name} becomes ${becomes}, which takes it out of the manifest of ${owner.name}, and Helm deletes what leaves that`;
  if (renamedBy) return `The new ${renamedBy} makes them other objects, and ${owner.name} prunes the old ones`;
  if (unless) return `${owner.name} prunes ${name} unless ${unless}`;
  const skip = skipOf(change);
  if (skip && (after || restsOnUnknown))
    return `${owner.name} prunes ${name}, whose live object gets neither a guard nor a new owner under \`${skip}\``;
  if (!after && restsOnUnknown && !unknown) return `${owner.name} prunes ${name} if it no longer renders it`;
  if (!after) return `${owner.name} no longer renders ${name}, and prunes it`;
  if (after.owner.key === owner.key) {
    return `${owner.name} can build this commit before its own spec is updated, and its old spec no longer renders ${name}`;
  }
  if (owner.policy.ignoresTakeover)
    return `${owner.name} deletes ${name} even if ${after.owner.name} has taken it over`;
  return `${owner.name} ${certainty === "certain" ? "prunes" : "can prune"} ${name} before ${after.owner.name} takes it over`;
}

/** The setting under which no apply reaches the live object. */
function skipOf({ before, after }: Change): string | undefined {
  const object = after ?? before;
  return object?.owner.policy.skips?.(object.manifest);
}

function linkOf({ route, after, owner }: Change, parent: Change): string {
  if (route === "namespace") return `deleting ${idText(parent.id)} deletes all that is in it`;
  if (route === "crd") return `deleting ${idText(parent.id)} deletes every instance`;
  if (route === "dependent") return `deleting ${idText(parent.id)} deletes its claims under \`whenDeleted: Delete\``;
  const race = after && after.owner.key !== owner.key ? `, even what ${after.owner.name} is about to take over` : "";
  if (parent.before?.release) return `uninstalling ${idText(parent.id)} deletes what its chart made${race}`;
  return `deleting ${idText(parent.id)} deletes what it applied${race}`;
}
