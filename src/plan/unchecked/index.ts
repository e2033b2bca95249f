import {
  type Change,
  isStuck,
  type Owner,
  placeOf,
  type Unchecked,
  type Unknown,
  withFields,
} from "../../model/index.js";
import { listed } from "../../util/index.js";
import type { InventoryHistory } from "../inventory.js";
import type { Sides } from "../sides.js";
import { pairUnknowns, renderedOnlyBy, type UnknownPair, unknownsBeyond } from "../unknowns.js";
import { editsTo } from "./edits.js";
import { ChangedFiles } from "./files.js";
import { hintFor } from "./hints.js";
import { lostInventories, unexplainedRoots } from "./owners.js";
import { unreadManifests } from "./unread.js";
import { hazardsOf } from "./usual-keys.js";

/** All that a change touches and that could not be seen. */
export function uncheckedBy(sides: Sides, history: InventoryHistory, changes: readonly Change[]): Unchecked[] {
  const { before: base, head } = sides;
  const { changedFiles } = history;
  const files = new ChangedFiles(base, head.graph, changedFiles);
  // An owner that does not build applies nothing, whatever its unknowns are given.
  const owners = head.graph.owners.filter((owner) => !isStuck(owner));
  return [
    ...owners.flatMap((owner) => touchedUnknowns(base.owner(owner.key), owner, files)),
    ...unreadManifests(sides, history),
    ...head.engines.flatMap((engine) => engine.unchecked?.(base, head.graph, changedFiles) ?? []),
    ...lostInventories(sides, history),
    ...unexplainedRoots(sides, changes),
  ];
}

function touchedUnknowns(old: Owner | undefined, owner: Owner, files: ChangedFiles): Unchecked[] {
  if (owner.unknowns.length === 0 && !old?.unknowns.length) return [];
  const added = unknownsBeyond(owner, old);
  if (!old) return added.map((unknown) => newUnknown(owner, unknown));
  const [atHead, atBase] = [renderedOnlyBy(old, owner), renderedOnlyBy(owner, old)];
  const place = owner.sources[0]?.place ?? placeOf(owner.resource);
  return [
    ...pairUnknowns(old, owner).flatMap((pair) => editedUnknown(owner, pair, files)),
    ...atHead.map((unknown) => renderedOnce(owner, unknown, "head")),
    ...atBase.map((unknown) => renderedOnce(owner, withFields(unknown, { place }), "base")),
    ...added.filter((unknown) => !atHead.includes(unknown)).map((unknown) => newUnknown(owner, unknown)),
  ];
}

function renderedOnce(owner: Owner, unknown: Unknown, unseenAt: "base" | "head"): Unchecked {
  const { reason, reference, place } = unknown;
  const message = `The change to a ${reason === "helm-chart" ? "chart" : "source"} of ${owner.name} was not checked: at the ${unseenAt} it is ${reference}, which is not rendered.`;
  return { reason, reference, owner, place, message, hint: hintFor(unknown) };
}

function editedUnknown(owner: Owner, pair: UnknownPair, files: ChangedFiles): Unchecked[] {
  const all = [...editsTo(pair), ...files.readBy(owner, pair)];
  const risky = all.filter(({ routine }) => !routine);
  const edits = risky.length > 0 ? risky : all;
  if (!edits[0]) return [];
  const { reason, reference } = pair.after;
  const names = listed(edits.map(({ name }) => name));
  const hazards = hazardsOf(pair).filter(({ kind }) => kind === "immutable" || owner.policy.prune !== "never");
  return [
    {
      reason,
      reference,
      owner,
      before: pair.before,
      place: edits[0].place,
      message: `The change to ${names} was not checked: ${owner.name} applies ${reference}, which is not rendered.`,
      hint: hintFor(pair.after),
      routine: risky.length === 0,
      hazards,
    },
  ];
}

/** Nothing of it is live yet, so it has nothing to delete. */
function newUnknown(owner: Owner, unknown: Unknown): Unchecked {
  const { reason, reference, place } = unknown;
  const message = `${owner.name} starts to apply ${reference}, which is not rendered.`;
  return { reason, reference, owner, place, message, hint: hintFor(unknown), routine: true };
}
