import { refusalOf } from "../kubernetes/immutable.js";
import { idOf } from "../kubernetes/manifest.js";
import {
  type AppliedObject,
  type Change,
  idKey,
  type Owner,
  placeOf,
  type Release,
  type ReleaseField,
  type Update,
} from "../model/index.js";
import { isSameValue } from "../util/index.js";
import { changeOf } from "./change.js";
import { ASSUMED, CERTAIN, type Likelihood, MANUAL, weakest } from "./likelihood.js";
import { counterparts, declared, type Sides } from "./sides.js";

/** Every object that keeps its identity while its manifest changes. */
export function updatesOf({ before: base, after: head }: Sides): Update[] {
  return base.owners.flatMap((owner) =>
    owner.objects.flatMap((before) => {
      const after = declared(head, before);
      const isSame =
        !after ||
        (isSameValue(before.manifest, after.manifest) && before.release?.chart?.value === after.release?.chart?.value);
      return isSame ? [] : [{ before, after, acknowledged: false }];
    }),
  );
}

/** The updates that tear an object down and make it anew. */
export function* replacements(sides: Sides, updates: readonly Update[]): Iterable<Change> {
  for (const update of updates) yield* [...reinstall(update), ...refusedAndForced(update)].slice(0, 1);
  const syncing = new Map<Owner, AppliedObject>(updates.map(({ after }) => [after.owner, after]));
  for (const owner of sides.after.owners) {
    const forced = owner.objects.filter(({ manifest }) => owner.policy.force(manifest)?.when === "every-sync");
    const arrival = forced.length > 0 ? owner.objects.find((object) => !declared(sides.before, object)) : undefined;
    const trigger = syncing.get(owner) ?? arrival;
    if (trigger) yield* forced.flatMap((after) => forcedOnSync(sides, after, trigger));
  }
  for (const update of updates) yield* forcedOnceMore(update, updates);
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

function applyLikelihood({ policy }: Owner): Likelihood {
  return policy.suspended ? MANUAL : CERTAIN;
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

function reinstall({ before, after }: Update): Change[] {
  const field = before.release && after.release && changedIdentity(before.release, after.release);
  const [old, next] = field ? [before.release?.[field], after.release?.[field]] : [];
  if (!old || !next) return [];
  const isAssumed = old.inferred || next.inferred || (old.value + next.value).includes("${");
  const likelihood = weakest(
    applyLikelihood(after.owner),
    isAssumed ? ASSUMED : CERTAIN,
    after.release?.uninstalls ? CERTAIN : MANUAL,
  );
  return [
    changeOf(before, likelihood, { action: "replace", route: "reinstall", place: placeOf(after, ...next.path), after }),
  ];
}

function refusedAndForced({ before, after }: Update): Change[] {
  const { policy } = after.owner;
  const refusal =
    (policy.force(after.manifest) ?? policy.force(before.manifest)) && refusalOf(before.manifest, after.manifest);
  if (!refusal) return [];
  return [
    changeOf(before, weakest(applyLikelihood(after.owner), refusal.certain ? CERTAIN : ASSUMED), {
      action: "replace",
      route: "force",
      place: placeOf(after, ...refusal.path),
      after,
    }),
  ];
}

function forcedOnSync(sides: Sides, after: AppliedObject, trigger: AppliedObject): Change[] {
  const likelihood = applyLikelihood(after.owner);
  return counterparts(sides.before, after)
    .slice(0, 1)
    .map((before) =>
      changeOf(before, likelihood, { action: "replace", route: "force", place: placeOf(trigger), after }),
    );
}

/** Removing a force setting starts no sync by itself, but the next sync still finds it on the live object. */
function forcedOnceMore({ before, after }: Update, updates: readonly Update[]): Change[] {
  const { owner } = after;
  if (!before.owner.policy.force(before.manifest)?.readFromLive || owner.policy.force(after.manifest)?.readFromLive)
    return [];
  const syncs = updates.some((other) => other.after.owner === owner && other.after !== after);
  const likelihood = weakest(applyLikelihood(owner), syncs ? CERTAIN : ASSUMED);
  return [
    changeOf(before, likelihood, { action: "replace", route: "force", place: placeOf(after, "metadata"), after }),
  ];
}
