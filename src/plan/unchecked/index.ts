import { type Change, isStuck, type Owner, placeOf, type Unchecked, type Unknown } from "../../model/index.js";
import { listed } from "../../util/index.js";
import type { InventoryHistory } from "../inventory.js";
import type { Sides } from "../sides.js";
import { pairUnknowns, renderedChart, renders, type UnknownPair, unknownsBeyond } from "../unknowns.js";
import { editsTo } from "./edits.js";
import { ChangedFiles } from "./files.js";
import { editedHiddenValues } from "./hidden-values.js";
import { hintFor } from "./hints.js";
import { lostInventories, switchedRoots, unexplainedRoots } from "./owners.js";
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
    ...owners.flatMap((owner) => editedHiddenValues(base, owner)),
    ...unreadManifests(sides, history),
    ...head.engines.flatMap((engine) => engine.unchecked?.(base, head.graph, changedFiles) ?? []),
    ...lostInventories(sides, history),
    ...unexplainedRoots(sides, changes),
    ...switchedRoots(sides),
  ];
}

function touchedUnknowns(old: Owner | undefined, owner: Owner, files: ChangedFiles): Unchecked[] {
  if (owner.unknowns.length === 0 && !old?.unknowns.length) return [];
  const added = unknownsBeyond(owner, old);
  if (!old) return added.map((unknown) => newUnknown(owner, unknown));
  // A chart or a source is an unknown at one revision only, if it is rendered there in part or not at all.
  const atHead = added.filter((unknown) => renders(old, unknown));
  const atBase = unknownsBeyond(old, owner).filter((unknown) => renders(owner, unknown));
  return [
    ...pairUnknowns(old, owner).flatMap((pair) => editedUnknown(old, owner, pair, files)),
    ...[...atHead, ...atBase].map((unknown) => renderedOnce(old, owner, unknown, files)),
    ...added.filter((unknown) => !atHead.includes(unknown)).map((unknown) => newUnknown(owner, unknown)),
  ];
}

/** Where the other revision renders the chart, the two can still be compared by their values. */
function renderedOnce(old: Owner, owner: Owner, unseen: Unknown, files: ChangedFiles): Unchecked {
  const isAtBase = old.unknowns.includes(unseen);
  const seen = renderedChart(isAtBase ? owner : old, unseen)?.asUnknown();
  const pair = seen && (isAtBase ? { before: unseen, after: seen } : { before: seen, after: unseen });
  const [edit] = pair ? editedUnknown(old, owner, pair, files) : [];
  const place = edit?.place ?? (isAtBase ? (owner.sources[0]?.place ?? placeOf(owner.resource)) : unseen.place);
  const { reason, reference } = unseen;
  const message = `The change to a ${reason === "helm-chart" ? "chart" : "source"} of ${owner.name} was not checked: at the ${isAtBase ? "base" : "head"} it is ${unrendered(isAtBase ? old : owner, unseen)}.`;
  return { ...edit, reason, reference, owner, place, message, hint: hintFor(unseen), routine: false };
}

function unrendered(owner: Owner, unknown: Unknown): string {
  return `${unknown.reference}, which is not rendered${renderedChart(owner, unknown) ? " in full" : ""}`;
}

function editedUnknown(old: Owner, owner: Owner, pair: UnknownPair, files: ChangedFiles): Unchecked[] {
  const all = [...editsTo(pair), ...files.readBy(owner, pair)];
  const risky = all.filter(({ routine }) => !routine);
  const edits = risky.length > 0 ? risky : all;
  if (!edits[0]) return [];
  const { reason, reference } = pair.after;
  const names = listed(edits.map(({ name }) => name));
  const isSeen = renders(old, pair.before) && renders(owner, pair.after);
  const hazards = (isSeen ? [] : hazardsOf(pair)).filter(
    ({ kind }) => kind === "immutable" || owner.policy.prune !== "never",
  );
  return [
    {
      reason,
      reference,
      owner,
      before: pair.before,
      place: edits[0].place,
      message: `The change to ${names} was not checked: ${owner.name} applies ${unrendered(owner, pair.after)}.`,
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
