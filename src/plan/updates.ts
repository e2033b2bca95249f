import { refusalOf } from "../kubernetes/immutable.js";
import { idOf } from "../kubernetes/manifest.js";
import {
  type AppliedObject,
  type Change,
  type Graph,
  idKey,
  isStuck,
  type Owner,
  type Place,
  placeOf,
  type Release,
  type ReleaseField,
  type Update,
} from "../model/index.js";
import { isSameValue, valueAt } from "../util/index.js";
import { CausePlaces } from "./cause-place.js";
import { changeOf } from "./change.js";
import { placeOfUpdate } from "./charts/edit-place.js";
import { withoutTaintedChanges } from "./charts/tainted.js";
import { ASSUMED, CERTAIN, type Likelihood, MANUAL, RACE, weakest } from "./likelihood.js";
import { applyLikelihood, lagging } from "./old-spec.js";
import { counterparts, declared, type Sides } from "./sides.js";
import { afterRefusal } from "./upgrades.js";

/** Every object that keeps its identity while its manifest changes. */
export function updatesOf(sides: Sides): Update[] {
  return sides.before.owners.flatMap((owner) =>
    owner.objects.flatMap((before) => {
      const after = appliedNext(sides, before);
      if (!after) return [];
      const manifest = after.origin.chart ? withoutTaintedChanges(before, after) : after.manifest;
      const [old, next] = [releaseOf(sides.before, before), releaseOf(sides.after, after)];
      if (isSameValue(before.manifest, manifest) && old?.chart?.value === next?.chart?.value) return [];
      // What is outside the inventory is created, but never updated.
      const { policy } = after.owner;
      const isUpdated = !policy.untracked?.(after) && !policy.skips?.(after.manifest) && !cleansUp(before);
      const refused = isUpdated ? refusalOf(before.manifest, manifest) : undefined;
      const refusal = refused && { ...refused, place: placeOfUpdate(sides, before, after, refused.path) };
      return [{ before, after, refusal, acknowledged: false }];
    }),
  );
}

/** An owner that is stuck keeps its old copy of an object, but another that declares it does apply it. */
function appliedNext({ after }: Sides, before: AppliedObject): AppliedObject | undefined {
  const own = declared(after, before);
  return (own && isStuck(own.owner) && counterparts(after, before).find(({ owner }) => !isStuck(owner))) || own;
}

/** A Job that deletes itself is created anew. */
function cleansUp({ manifest }: AppliedObject): boolean {
  return valueAt(manifest, "spec", "ttlSecondsAfterFinished") !== undefined;
}

/** Where the chart is rendered, its own name takes the place of one that is read from a URL. */
function releaseOf(graph: Graph, object: AppliedObject): Release | undefined {
  const { release } = object;
  const name = release?.chart?.inferred && graph.ownerFor(object)?.charts?.[0]?.name;
  if (!name || !release.chart) return release;
  return { ...release, chart: { value: name, path: release.chart.path, guess: release.chart.value } };
}

/** The updates that tear an object down and make it anew. */
export function* replacements(sides: Sides, updates: readonly Update[]): Iterable<Change> {
  for (const update of updates)
    yield* [
      ...reinstall(sides, update),
      ...refusedAndForced(sides, update),
      ...refusedAndReinstalled(sides, update),
    ].slice(0, 1);
  const syncing = new Map<Owner, AppliedObject>(updates.map(({ after }) => [after.owner, after]));
  for (const owner of sides.after.owners) {
    const forced = owner.objects.filter(({ manifest }) => owner.policy.force(manifest)?.when === "every-sync");
    const trigger = forced.length > 0 ? syncTrigger(sides, owner, syncing.get(owner)) : undefined;
    if (trigger) yield* forced.flatMap((after) => forcedOnSync(sides, after, trigger));
  }
  for (const update of updates) yield* forcedOnceMore(sides, update, updates);
}

/** What the head declares absent, whichever owner had it. */
export function* uninstalls({ before: base, after: head }: Sides): Iterable<Change> {
  for (const { key, cluster, uninstalls: absent = [] } of head.owners) {
    for (const { resource, place } of absent) {
      const had = base.clusters.get(cluster.name)?.objects.get(idKey(idOf(resource.manifest))) ?? [];
      const before = had.find(({ owner }) => owner.key === key) ?? had[0];
      const after = before && declared(head, before);
      if (!before || (after && (before.owner.key !== key || after.owner.key === key))) continue;
      // If another owner still declares it, the repository does not say which of the two is run.
      const likelihood = resource.assumed || after ? ASSUMED : CERTAIN;
      yield changeOf(before, likelihood, { action: "delete", route: "uninstall", place });
    }
  }
}

const IDENTITY = ["name", "targetNamespace", "storageNamespace", "chart"] as const;

function differ(a: ReleaseField, b: ReleaseField): boolean {
  return a.value !== b.value && !(a.inferred && a.value === b.guess) && !(b.inferred && b.value === a.guess);
}

/** The field of a release whose change makes Helm uninstall it. */
function changedIdentity(old: Release, next: Release): (typeof IDENTITY)[number] | undefined {
  return IDENTITY.find((field) => {
    const [a, b] = [old[field], next[field]];
    return a && b && differ(a, b) && !(field === "chart" && next.upgradesAcrossCharts);
  });
}

function reinstall(sides: Sides, { before, after }: Update): Change[] {
  const [was, is] = [releaseOf(sides.before, before), releaseOf(sides.after, after)];
  const field = was && is && changedIdentity(was, is);
  const [old, next] = field ? [was[field], is[field]] : [];
  if (!old || !next) return [];
  const isAssumed = old.inferred || next.inferred || (old.value + next.value).includes("${");
  const likelihood = weakest(
    applyLikelihood(sides, after.owner),
    isAssumed ? ASSUMED : CERTAIN,
    after.release?.uninstalls ? CERTAIN : MANUAL,
  );
  return [
    changeOf(before, likelihood, { action: "replace", route: "reinstall", place: placeOf(after, ...next.path), after }),
  ];
}

function refusedAndReinstalled(sides: Sides, update: Update): Change[] {
  const { owner } = update.before;
  const before = owner.parent?.objects.find((object) => sides.before.ownerFor(object) === owner);
  if (!before || !update.refusal || afterRefusal(update) !== "reinstall") return [];
  const fields = { place: update.refusal.place, after: declared(sides.after, before), refused: update };
  return [
    changeOf(before, applyLikelihood(sides, update.after.owner), { action: "replace", route: "reinstall", ...fields }),
  ];
}

function refusedAndForced(sides: Sides, { before, after, refusal }: Update): Change[] {
  const { policy } = after.owner;
  const isForced = policy.force(after.manifest) ?? policy.force(before.manifest);
  if (!refusal || !(isForced || lagging(sides, after.owner)?.policy.force(after.manifest))) return [];
  return [
    changeOf(
      before,
      weakest(applyLikelihood(sides, after.owner), refusal.certain ? CERTAIN : ASSUMED, isForced ? CERTAIN : RACE),
      {
        action: "replace",
        route: "force",
        place: refusal.place,
        after,
      },
    ),
  ];
}

interface SyncTrigger {
  readonly place: Place;
  readonly likelihood: Likelihood;
}

/** What starts a sync: an object that is updated, that arrives, or that leaves, even if a guard keeps it. */
function syncTrigger(sides: Sides, owner: Owner, updated: AppliedObject | undefined): SyncTrigger | undefined {
  const applied = updated ?? owner.objects.find((object) => declared(sides.before, object)?.owner.key !== owner.key);
  if (applied) {
    const old = updated && declared(sides.before, updated);
    return { place: old ? placeOfUpdate(sides, old, applied, []) : placeOf(applied), likelihood: CERTAIN };
  }
  const old = owner.policy.prune === "automatic" ? sides.before.owner(owner.key) : undefined;
  const left = old?.objects.filter((object) => declared(sides.after, object)?.owner !== owner) ?? [];
  const gone = left.find((object) => !declared(sides.after, object));
  const departed = gone ?? left[0];
  if (!old || !departed) return undefined;
  // An object that another owner takes over first leaves nothing to sync.
  return { place: new CausePlaces(sides, old, owner, []).ofObject(departed), likelihood: gone ? CERTAIN : RACE };
}

function forcedOnSync(sides: Sides, after: AppliedObject, { place, likelihood: start }: SyncTrigger): Change[] {
  const likelihood = weakest(applyLikelihood(sides, after.owner), start);
  return counterparts(sides.before, after)
    .slice(0, 1)
    .map((before) => changeOf(before, likelihood, { action: "replace", route: "force", place, after }));
}

/** Removing a force setting starts no sync by itself, but the next sync still finds it on the live object. */
function forcedOnceMore(sides: Sides, { before, after }: Update, updates: readonly Update[]): Change[] {
  const { owner } = after;
  if (!before.owner.policy.force(before.manifest)?.readFromLive || owner.policy.force(after.manifest)?.readFromLive)
    return [];
  const syncs = updates.some((other) => other.after.owner === owner && other.after !== after);
  const likelihood = weakest(applyLikelihood(sides, owner), syncs ? CERTAIN : ASSUMED);
  return [
    changeOf(before, likelihood, { action: "replace", route: "force", place: placeOf(after, "metadata"), after }),
  ];
}
