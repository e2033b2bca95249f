import { idKey, type Owner, type Plan } from "../../model/index.js";
import { shellLine, syncCommands, waitCommand } from "../../plan/live-checks.js";
import { applierOf } from "../../plan/subjects.js";
import { groupBy, isSameValue } from "../../util/index.js";
import type { PlannedStage } from "./stage.js";

/** The commands that show that a merge has synced, one a line. Comments name the cluster, if there are several. */
export function waitCommands({ plan, waitFor }: PlannedStage): string[] {
  const edited = plan.head.owners.filter((owner) => isChanged(plan, owner));
  const usual = (): string[] => [
    // Flux refuses to reconcile an owner that is suspended.
    ...dependenciesFirst(edited.filter(({ policy }) => !policy.suspended)).flatMap(syncCommands),
    ...deletedOwners(plan).map(({ id }) => waitCommand(id, "delete")),
  ];
  const commands = [...new Set([...plan.head.roots.flatMap((root) => byHand(plan, root)), ...(waitFor ?? usual())])];
  const clusters = [...new Set(edited.map(({ home }) => home.name))];
  const where = clusters.length > 1 ? [`# On each of ${clusters.join(", ")}, for the owners that it has:`] : [];
  return commands.length > 0 ? [...where, ...commands] : plan.head.roots.slice(0, 1).flatMap(syncCommands);
}

/** An owner cannot become ready before its parent has applied it, nor before those that it depends on. */
function dependenciesFirst(owners: readonly Owner[]): Owner[] {
  const byId = groupBy(owners, ({ id }) => idKey(id));
  const seen = new Set<Owner>();
  const withEarlier = (owner: Owner): Owner[] => {
    if (seen.has(owner)) return [];
    seen.add(owner);
    const earlier = [...(owner.parent ? [owner.parent.id] : []), ...owner.policy.appliesAfter];
    return [...earlier.flatMap((id) => byId.get(idKey(id)) ?? []).flatMap(withEarlier), owner];
  };
  return owners.flatMap(withEarlier);
}

function isChanged({ base }: Plan, { key, objects, resource }: Owner): boolean {
  const old = base.owner(key);
  const manifests = (owner: Pick<Owner, "objects">): Owner["resource"]["manifest"][] =>
    owner.objects.map((it) => it.manifest);
  return (
    !old ||
    !isSameValue(old.resource.manifest, resource.manifest) ||
    !isSameValue(manifests(old), manifests({ objects }))
  );
}

/** Those that wait for a person are left out: the command would not end. */
function deletedOwners({ base, changes }: Plan): Owner[] {
  return changes
    .filter(({ action, certainty, after }) => action === "delete" && certainty === "certain" && !after)
    .flatMap(({ before }) => (before && base.ownerFor(before)) ?? []);
}

/** No controller applies the edit of such a root. */
function byHand({ base }: Plan, root: Owner): string[] {
  const { manifest, origin } = root.resource;
  const old = base.owner(root.key);
  const isEdited = old !== undefined && !isSameValue(old.resource.manifest, manifest);
  if (!isEdited || applierOf(root) || root.root?.generated || root.root?.kind === "stub" || root.engine === "helmfile")
    return [];
  const comment = `# Nothing in this repository applies ${root.name}, so apply it as you did before.`;
  return origin.via ? [comment] : [comment, shellLine(["kubectl", "apply", "--filename", origin.place.file])];
}
