import type { KeyPath, Value } from "../util/value.js";
import type { ObjectId } from "./identity.js";
import type { Manifest, Resource } from "./resource.js";

/** How an object can go: its owner stops rendering it, or its owner is itself deleted. */
export type Route = "prune" | "cascade";

/** An owner's deletion decisions. The plan knows the controllers through this alone. */
export interface Policy {
  /** When an object that leaves the render is deleted. `never` also forgets it, as Flux does. */
  readonly prune: "automatic" | "manual" | "never";
  /** False if automatic pruning refuses to remove every object at once. */
  readonly allowEmpty: boolean;
  /** It applies and prunes nothing until someone resumes it. */
  readonly suspended: boolean;
  /** It applies a commit only when someone tells it to. */
  readonly appliesManually?: boolean;
  /** Whether deleting the owner deletes its objects. */
  readonly cascade: "always" | "race" | "never";
  /** It makes owners that leave their objects behind when they go. */
  readonly preservesResources: boolean;
  /** False if it creates objects but never changes them. */
  readonly updates?: boolean;
  /** That it prunes rests on something that the repository does not show for sure. */
  readonly prunesByGuess?: boolean;
  /** What registers its destination. Once that is gone, deleting the owner leaves its objects behind. */
  readonly registration?: Resource;
  /** The object that fetches its files. Without it, the owner applies and prunes nothing. */
  readonly source?: ObjectId;
  /** Objects that something else has guarded on the cluster, which holds whatever this policy becomes. */
  readonly adopted?: ReadonlySet<Manifest>;
  /** What may have guarded an object on the cluster, out of the repository's sight, as a clause to follow `unless`. */
  unseenGuard?(live: Resource): string | undefined;
  /** A child that it prunes is finalized only after all else is applied, so it can take over that child's objects. */
  readonly appliesBeforePruning: boolean;
  /** Owners on its own cluster that apply each revision before it does. */
  readonly appliesAfter: readonly ObjectId[];
  /** It deletes what it once applied, even if another owner has taken that over. */
  readonly ignoresTakeover?: boolean;
  /** When its namespace changes, it looks in the new one for the objects that name none, and so leaves them behind. */
  readonly uninstallsInNewNamespace?: boolean;
  /** Edits to the chart that it builds reach the cluster only with a new version in `Chart.yaml`. */
  readonly waitsForChartVersion?: boolean;
  /** An edit to these fields gives the chart a new version too. */
  readonly versionedSpec?: Value;
  /** For an object that it creates but keeps out of its inventory, and so never prunes: what that is, as in `a hook`. */
  untracked?(object: Resource): string | undefined;
  /** Whether an object is on the cluster only for a moment, if at all. */
  isTransient?(manifest: Manifest): boolean;
  /** What it does if the update of this object is refused: `stop` before it prunes, or `reinstall` everything. */
  afterRefusal?(manifest: Manifest): "stop" | "reinstall";
  /**
   * Whether the live object survives a route: `keep`, or `confirm` if it waits for a person. It is `unsure` if the
   * owner skips the object, so that the manifest does not show what is live.
   */
  guard(live: Manifest, route: Route): "keep" | "confirm" | "unsure" | undefined;
  /** The setting, as a message would quote it, under which an apply leaves the live object as it is. */
  skips?(manifest: Manifest): string | undefined;
  /** For a manifest that no sync applies or compares, so that a live object of its name is stale: what that is. */
  excludes?(manifest: Manifest): string | undefined;
  /** Whether an apply deletes and recreates it: on each sync, or when the update is refused. */
  force(manifest: Manifest): Force | undefined;
  readonly advice: Advice;
}

export interface Force {
  readonly when: "every-sync" | "refused";
  /** The live object's setting counts too, so removing it costs one more sync. */
  readonly readFromLive?: boolean;
  /** The setting, as a message would quote it: `force: true`. */
  readonly setting: string;
  /** Where it is set: on the object, or on the owner. */
  readonly on: "object" | "owner";
  readonly path: KeyPath;
}

/** The controller's own words, for remedies and fixes. */
export interface Advice {
  /** The annotation that guards an object on every route. */
  readonly guard?: { readonly annotation: string; readonly value: string };
  /** The edits of the owner after which deleting it deletes nothing else. */
  readonly orphan?: readonly FieldEdit[];
  /** The edits of the owner after which it does not prune by itself. */
  readonly stopPruning?: readonly FieldEdit[];
  /** How to see that a merge is live, with `%s` for the owner's name: `%s is Ready at that revision`. */
  readonly synced: string;
  /** The commands, as lists of words, that end once the owner has applied the latest commit. */
  syncCommands?(owner: ObjectId): readonly (readonly string[])[];
}

/** A change to one field of a manifest. `append` and `remove` give the items that a list gains or loses. */
export type FieldEdit =
  | { readonly op: "set"; readonly path: KeyPath; readonly value: Value; readonly onlyIfSet?: boolean }
  | { readonly op: "append" | "remove"; readonly path: KeyPath; readonly value: readonly Value[] };

/** A Helm release, which a HelmRelease or a helmfile entry stands for. */
export interface Release {
  readonly name: ReleaseField;
  readonly targetNamespace: ReleaseField;
  readonly storageNamespace: ReleaseField;
  /** Absent if the chart's source is not in the repository. */
  readonly chart?: ReleaseField;
  /** A new chart name is an upgrade, not a reinstall. */
  readonly upgradesAcrossCharts: boolean;
  /** False if deleting the object leaves the release installed. */
  readonly uninstalls: boolean;
}

export interface ReleaseField {
  /** The effective value. */
  readonly value: string;
  /** The field of the object that decides it. */
  readonly path: KeyPath;
  /** Read from a URL or a path, which usually but not always ends in the chart's name. */
  readonly inferred?: boolean;
  /** What would have been inferred, for comparing with a side that has no more than that. */
  readonly guess?: string;
}
