import type { ObjectId } from "./identity.js";

/** How one object on one cluster differs between two renders. It holds no secret value. */
export interface ObjectDiff {
  readonly action: "create" | "update" | "delete";
  readonly cluster: string;
  readonly owner: string;
  readonly object: ObjectId;
  /** A unified diff of its normalised YAML. Empty if only folded fields differ. */
  readonly diff: string;
  /** It leaves the render, but nothing deletes it from the cluster. */
  readonly orphaned?: boolean;
}

/** A chart or an image that comes, goes or gets another version. */
export interface VersionChange {
  readonly type: "release" | "image";
  /** The owner that installs the chart, or the image's repository. */
  readonly name: string;
  readonly from?: string;
  readonly to?: string;
  readonly cluster: string;
}

/** What a change does to the rendered objects. */
export interface RenderedDiff {
  readonly changes: readonly ObjectDiff[];
  readonly versions: readonly VersionChange[];
}
