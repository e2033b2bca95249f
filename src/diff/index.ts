import { isCrd } from "../kubernetes/kinds.js";
import {
  failsToBuild,
  idKey,
  idText,
  type Manifest,
  type ObjectDiff,
  type Owner,
  type Plan,
  type RenderedDiff,
  type VersionChange,
} from "../model/index.js";
import { inheritedSecrets } from "../secrets/redact.js";
import { compareText, groupBy, isSameValue, remember, withValue } from "../util/index.js";
import { summarisedCrds } from "./crds.js";
import { masked } from "./masking.js";
import { hasRandomName, withoutStandInChanges, withoutVersionMarks } from "./noise.js";
import { changedObjects, type ObjectPair } from "./pairs.js";
import { unifiedDiff } from "./unified.js";
import { chartChanges, imageChanges } from "./versions.js";

export interface DiffOptions {
  /** Only the objects on this cluster. */
  readonly cluster?: string;
  /** Only the objects of such owners. */
  readonly hasOwner?: (owner: Owner) => boolean;
  /** Also show chart-version labels, checksums and large schemas. */
  readonly unfold?: boolean;
}

/** Two manifests as they are shown, and their diff. */
interface Shown {
  readonly old?: Manifest;
  readonly next?: Manifest;
  readonly diff: string;
}

/** How the head's render differs from the base's, by cluster and owner. */
export function diffOf(plan: Plan, { cluster, hasOwner, unfold = false }: DiffOptions = {}): RenderedDiff {
  const isWanted = (owner: Owner | undefined): boolean =>
    owner !== undefined && (cluster ?? owner.cluster.name) === owner.cluster.name && (hasOwner?.(owner) ?? true);
  const show = shownOnce(plan, unfold);
  const objects = changedObjects(plan)
    .filter(({ before, after }) => isWanted(before?.owner) || isWanted(after?.owner))
    .flatMap((pair) => {
      const shown = show(pair);
      return shown ? [{ ...pair, ...shown }] : [];
    });
  const orphans = new Set(plan.changes.filter(({ action }) => action === "orphan").map(({ before }) => before));
  const changes = objects.map(
    ({ object: { id, owner }, before, after, diff }): ObjectDiff => ({
      action: before && after ? "update" : after ? "create" : "delete",
      cluster: owner.cluster.name,
      owner: owner.name,
      object: id,
      diff,
      orphaned: before !== undefined && !after && orphans.has(before),
    }),
  );
  // The values of a rendered chart would name its images a second time.
  const withImages = objects.filter(({ object }) => !isCrd(object.id) && !plan.head.ownerFor(object)?.charts?.length);
  const images = [...groupBy(withImages, ({ object }) => object.owner.key).values()].flatMap((own) =>
    imageChanges(
      own.flatMap(({ old }) => (old ? [old] : [])),
      own.flatMap(({ next }) => (next ? [next] : [])),
      own[0].object.owner.cluster.name,
    ),
  );
  const order = ({ cluster, owner, object }: ObjectDiff): string => `${cluster}\0${owner}\0${idText(object)}`;
  return {
    changes: changes.sort((a, b) => compareText(order(a), order(b))),
    versions: [...releaseChanges(plan, isWanted), ...images],
  };
}

function releaseChanges({ base, head, changes }: Plan, isWanted: (owner: Owner) => boolean): VersionChange[] {
  const hasChart = ({ charts, unknowns }: Owner): boolean => !!charts?.length || unknowns.length > 0;
  const removed = changes.flatMap(({ before, after }) => (before && !after && base.ownerFor(before)) || []);
  const kept = head.owners.filter((owner) => hasChart(owner) && isWanted(owner));
  return [
    ...kept.flatMap((owner) => {
      const old = base.owner(owner.key);
      return old && failsToBuild(old) ? [] : chartChanges(old, owner);
    }),
    ...removed.filter(isWanted).flatMap((owner) => chartChanges(owner, undefined)),
  ];
}

/** Clusters share most of their manifests, so each pair is worked out once. */
function shownOnce(plan: Plan, unfold: boolean): (pair: ObjectPair) => Shown | undefined {
  const known = new Map<Manifest | undefined, Map<Manifest | undefined, Map<string, Shown | undefined>>>();
  return (pair) => {
    const { object, before, after } = pair;
    const secrets = [before, after].flatMap((it) => (it ? inheritedSecrets(it.owner) : []));
    const byAfter = remember(known, before?.manifest, () => new Map());
    const byName = remember(byAfter, after?.manifest, () => new Map<string, Shown | undefined>());
    return remember(byName, [idKey(object.id), ...secrets].join("\0"), () => shownOf(plan, pair, secrets, unfold));
  };
}

/** Undefined if the two differ in noise alone. */
function shownOf(plan: Plan, pair: ObjectPair, secrets: readonly string[], unfold: boolean): Shown | undefined {
  const { object, before, after } = pair;
  // Sops rewrites its own block with each edit, and the cluster never gets it.
  let [old, next] = [before?.manifest, before && after ? withoutStandInChanges(before, after) : after?.manifest].map(
    (manifest) => manifest && withValue(manifest, ["sops"], undefined),
  );
  if (isSameValue(old, next)) return undefined;
  if (!unfold && isCrd(object.id)) [old, next] = summarisedCrds(old, next);
  if (!unfold && old && next) [old, next] = [old, next].map((it) => withoutVersionMarks(it, !!object.origin.chart));
  if (isSameValue(old, next)) return hasRandomName(object) ? undefined : { old, next, diff: "" };
  [old, next] = masked(plan, pair, [old, next], secrets);
  return { old, next, diff: unifiedDiff(idText(object.id), old, next) };
}
