import { type Change, type Graph, idText, type Plan } from "../../model/index.js";
import { keyOf } from "../../plan/change.js";
import { awaitsAdoption, movedUnknown } from "../../plan/guards.js";
import { appliesItself, directoryOf } from "../../plan/roots.js";
import { renamingField } from "../../plan/unknowns.js";
import { listed } from "../../util/index.js";
import { inOtherNamespace } from "./obstacles.js";
import type { PlannedStage } from "./stage.js";

const MOST_NAMED = 20;

/** What the change would have deleted in one merge, and the stages leave on the cluster with no owner. */
export function leftoverNotes(direct: Plan, stages: readonly PlannedStage[]): string[] {
  const orphans = new Set(
    stages.flatMap(({ plan }) => plan.changes.filter(({ action }) => action === "orphan").map(keyOf)),
  );
  const left = direct.changes.filter(
    (change) =>
      change.action === "delete" && !change.after && orphans.has(keyOf(change)) && !awaitsAdoption(direct, change),
  );
  const names = listed(
    left.filter(({ holdsData }) => !holdsData).map(({ id }) => idText(id)),
    MOST_NAMED,
  );
  const rest = `The change no longer declares ${names}, which the guards leave on the cluster. Delete by hand what is not needed.`;
  return [
    ...new Set([
      ...left.filter(({ holdsData }) => holdsData).map((change) => keptData(direct, change)),
      ...(names ? [rest] : []),
      ...direct.changes.flatMap((change) => renamedUnknown(direct, change) ?? []),
      ...abandonedRoots(direct),
    ]),
  ];
}

/** A directory that shares too few files with the old one is taken for a new cluster, which it may not be. */
function abandonedRoots({ base, head }: Plan): string[] {
  const onlyIn = (graph: Graph, other: Graph): string[] =>
    graph.roots
      .filter(appliesItself)
      .map(directoryOf)
      .filter((directory) => !other.tree.kind(directory));
  const [gone, added] = [listed(onlyIn(base, head)), listed(onlyIn(head, base))];
  if (!gone || !added) return [];
  return [
    `The change is taken to retire the cluster of ${gone}, whose root then applies nothing, and to add another in ${added}. If they are one cluster, first migrate a change that only moves the directory.`,
  ];
}

function keptData(plan: Plan, change: Change): string {
  const name = idText(change.id);
  const copy = inOtherNamespace(plan, change);
  const next = copy
    ? `${idText(copy.id)} is another object, and starts empty: copy the data by hand, or keep the namespace ${change.id.namespace} in your change.`
    : `Nothing moves the data for you. To delete it instead, run again with --allow-delete ${name}.`;
  return `${name} stays on the cluster with its data, but the change no longer declares it. ${next}`;
}

function renamedUnknown(plan: Plan, change: Change): string | undefined {
  const [before, after] = [change.unknown, movedUnknown(plan, change)];
  const field = before && after && renamingField({ before, after });
  return (
    field &&
    `${before.reference} could not be seen, and its ${field} changes. If its objects get new names, the old ones stay beside them, and new claims start empty. Keep that ${field} to be sure.`
  );
}
