import type { FetchConfig } from "../config/config.js";
import type { Artifact, ArtifactMiss, ArtifactReference, Artifacts } from "../model/index.js";
import { DiskCache } from "../remote/cache.js";
import { ArtifactStore } from "../remote/store.js";
import type { Memo } from "../util/index.js";
import { Checkouts, type Clone } from "./checkouts.js";
import type { GraphOptions } from "./options.js";

/** Where a run finds what lies outside the repository: in a checkout that the user names, in its own clone, or else in the cache. */
export class RunArtifacts implements Artifacts {
  readonly store: ArtifactStore;
  readonly checkouts: Checkouts;

  /** `clone` is the repository that is checked. */
  constructor(
    options: GraphOptions,
    memo: Memo,
    { mirrors }: FetchConfig,
    private readonly clone?: Clone,
  ) {
    this.store = new ArtifactStore(new DiskCache(), memo, mirrors);
    this.checkouts = new Checkouts(options.source ?? [], memo);
  }

  find(reference: ArtifactReference, isThisRepository = false): Artifact | ArtifactMiss {
    return this.findOnDisk(reference, isThisRepository) ?? this.store.find(reference);
  }

  findOnDisk(reference: ArtifactReference, isThisRepository = false): Artifact | undefined {
    const isInClone = isThisRepository && reference.kind === "git" && this.clone?.isPinned(reference);
    return this.checkouts.find(reference) ?? (isInClone ? this.clone?.find(reference) : undefined);
  }
}
