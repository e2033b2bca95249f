import type { Tree } from "./tree.js";

/** A chart in a Helm repository. Its tree starts at `Chart.yaml`. */
export interface ChartReference {
  readonly kind: "chart";
  /** The repository: `https://…`, `http://…` or `oci://…`. */
  readonly url: string;
  readonly name: string;
  /** A version or a range. Absent for the latest. */
  readonly version?: string;
  /** The registry speaks plain HTTP. */
  readonly insecure?: boolean;
}

/** A layer of an OCI artifact, unpacked. The first of `digest`, `semver` and `tag` counts; the default is `latest`. */
export interface OciReference {
  readonly kind: "oci";
  readonly url: string;
  readonly digest?: string;
  readonly semver?: string;
  readonly semverFilter?: string;
  readonly tag?: string;
  /** Selects the first layer of this type, instead of the first of all. */
  readonly mediaType?: string;
  /** If it is a Helm chart, its top is the chart's own folder. */
  readonly unpacksChart?: boolean;
  readonly insecure?: boolean;
}

/** A git repository. The first of `commit`, `revision`, `semver`, `tag` and `branch` counts; the default is `HEAD`. */
export interface GitReference {
  readonly kind: "git";
  readonly url: string;
  readonly commit?: string;
  /** Whatever git would take: a commit id, a full ref name, a tag or a branch. Failing those, a range of tags. */
  readonly revision?: string;
  readonly semver?: string;
  readonly tag?: string;
  readonly branch?: string;
}

/** One file over HTTP. Its tree holds only `DOWNLOADED_FILE`. */
export interface FileReference {
  readonly kind: "file";
  readonly url: string;
}

export const DOWNLOADED_FILE = "download";

/** Something outside the repository that an owner reads. */
export type ArtifactReference = ChartReference | OciReference | GitReference | FileReference;

export interface Artifact {
  readonly tree: Tree;
  /** The version, tag or ref that the reference resolved to. */
  readonly version?: string;
  /** The commit id, or the digest of the OCI manifest, the chart's archive or the file. A local checkout has none. */
  readonly revision?: string;
  /** It is a branch as an earlier run saw it. */
  readonly mayBeOutdated?: boolean;
}

export interface ArtifactMiss {
  readonly tree?: undefined;
  /** Sentences for an unknown's hint: why it cannot be had, and what would bring it. */
  readonly hint: string;
}

/** The look-up of artifacts. It never waits for the network, and equal content gives the same `Tree`. */
export interface Artifacts {
  /** With `isThisRepository`, a tag or a commit is first looked for in the clone. */
  find(reference: ArtifactReference, isThisRepository?: boolean): Artifact | ArtifactMiss;
}

export const NOT_FETCHED: ArtifactMiss = { hint: "Run with --fetch to download it." };

export const NO_ARTIFACTS: Artifacts = { find: () => NOT_FETCHED };

export interface FetchOutcome {
  /** A URL, with the chart and the version or ref that is asked for. */
  readonly reference: string;
  /** Why it was not fetched, if it was not. */
  readonly problem?: string;
  /** Its files are at hand. With a `problem`, they are those of an earlier fetch. */
  readonly isCached: boolean;
}
