import type { Inventory } from "../../graph/pass.js";
import {
  type Change,
  type Graph,
  isStuck,
  type Owner,
  type Placed,
  type Resource,
  type Tree,
  type UnreleasedChart,
} from "../../model/index.js";
import { isSameValue, remember } from "../../util/index.js";
import { changeOf } from "../change.js";
import { MANUAL } from "../likelihood.js";
import type { Sides } from "../sides.js";
import { editOf } from "../unchecked/files.js";
import { placeOfLoss } from "./edit-place.js";
import { chartVersion, editedFiles, firstEditedLine } from "./edited-files.js";

/** A release of one chart of the repository in both revisions, whose edits wait for a new version. */
interface VersionedRelease {
  readonly old: Owner;
  readonly next: Owner;
  readonly directory: string;
  readonly versions: readonly [before: Placed<string>, after: Placed<string>];
}

/** Under `reconcileStrategy: ChartVersion`, a release runs its chart as it was when the version last changed. */
export class ChartVersions {
  readonly unreleased: UnreleasedChart[] = [];
  /** By owner: what the base really has, where a bump also ships earlier edits. */
  readonly atBase = new Map<string, ReturnType<Inventory>>();
  /** By owner: what the head's values make of the base's chart, where the version stays. */
  readonly atHead = new Map<string, ReturnType<Inventory>>();
  readonly #released = new Map<string, Tree>();

  constructor(
    readonly base: Graph,
    readonly head: Graph,
    readonly ancestors: () => Iterable<Tree>,
  ) {
    for (const release of versionedReleases(base, head)) {
      if (keepsVersion(release)) this.#holdBack(release);
      else this.#shipEarlierEdits(release);
    }
  }

  #holdBack({ next, directory, versions: [, version] }: VersionedRelease): void {
    const [base, head] = [this.base.tree, this.head.tree];
    const files = editedFiles(base, head, directory, next.charts?.[0]).filter(
      (file) => editOf(base, head, file) !== "comments",
    );
    if (files.length === 0) return;
    const objects = next.charts?.[0]?.renderWith({ tree: base });
    if (objects && isSameValue(manifestsOf(objects), manifestsOf(next.objects))) return;
    if (objects) this.atHead.set(next.key, { objects, unknowns: next.unknowns });
    const file = files.find((it) => head.kind(it) === "file");
    this.unreleased.push({ owner: next, version, place: file ? firstEditedLine(base, head, file) : version.place });
  }

  #shipEarlierEdits({ old, directory, versions: [version] }: VersionedRelease): void {
    const [chart] = old.charts ?? [];
    if (!chart) return;
    const tree = remember(this.#released, directory, () => this.#firstWith(directory, version.value));
    const objects = editedFiles(tree, this.base.tree, directory, chart).length > 0 && chart.renderWith({ tree });
    if (objects) this.atBase.set(old.key, { objects, unknowns: old.unknowns });
  }

  /** The earliest revision in reach since which the chart has had this version. */
  #firstWith(directory: string, version: string): Tree {
    let first = this.base.tree;
    for (const tree of this.ancestors()) {
      if (chartVersion(tree, directory)?.value !== version) break;
      first = tree;
    }
    return first;
  }
}

function keepsVersion({
  old: { policy: old },
  next: { policy: next },
  versions: [before, after],
}: VersionedRelease): boolean {
  return (
    before.value === after.value &&
    old.waitsForChartVersion === next.waitsForChartVersion &&
    isSameValue(old.versionedSpec, next.versionedSpec)
  );
}

function manifestsOf(resources: readonly Resource[]): Resource["manifest"][] {
  return resources.map(({ manifest }) => manifest);
}

function versionedReleases(base: Graph, head: Graph): VersionedRelease[] {
  return head.owners.flatMap((next) => {
    const old = base.owner(next.key);
    if (!old?.policy.waitsForChartVersion || isStuck(next)) return [];
    const directory = next.sources[0]?.directory;
    if (isStuck(old) || directory === undefined || old.sources[0]?.directory !== directory) return [];
    const [before, after] = [chartVersion(base.tree, directory), chartVersion(head.tree, directory)];
    return before && after ? [{ old, next, directory, versions: [before, after] as const }] : [];
  });
}

/** What the edits that are not released will delete at the next bump. */
export function deletedAtNextVersion(sides: Sides): Change[] {
  return sides.unreleased.flatMap(({ owner: next, place }) => {
    const inventoryOf = (owner: Owner | undefined): Set<string> =>
      new Set(owner?.objects.filter((object) => !next.policy.untracked?.(object)).map(({ key }) => key));
    const [live, kept] = [inventoryOf(sides.after.owner(next.key)), inventoryOf(next)];
    const objects = next.charts?.length ? (sides.before.owner(next.key)?.objects ?? []) : [];
    return objects
      .filter(({ key, manifest }) => live.has(key) && !kept.has(key) && !next.policy.guard(manifest, "prune"))
      .map((before) =>
        changeOf(before, MANUAL, {
          action: "delete",
          route: "prune",
          pending: "chart-version",
          place: placeOfLoss(sides, before, next) ?? place,
        }),
      );
  });
}
