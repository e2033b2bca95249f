import type { FetchConfig } from "../config/config.js";
import type { Artifact, ArtifactMiss, ArtifactReference, Artifacts } from "../model/index.js";
import { DiskCache } from "../remote/cache.js";
import { ArtifactStore } from "../remote/store.js";
import type { Memo } from "../util/index.js";
import { Checkouts } from "./checkouts.js";
import type { GraphOptions } from "./options.js";

/** Where a run finds what lies outside the repository: in a checkout that the user names, or else in the cache. */
export class RunArtifacts implements Artifacts {
  readonly store: ArtifactStore;
  readonly #checkouts: Checkouts;

  /** `isRestricted` if the run has a base, whose `config` this then is. */
  constructor(
    options: GraphOptions,
    memo: Memo,
    readonly config: FetchConfig,
    readonly isRestricted = false,
  ) {
    this.store = new ArtifactStore(new DiskCache(), memo, config.mirrors);
    this.#checkouts = new Checkouts(options.source ?? [], memo);
  }

  find(reference: ArtifactReference): Artifact | ArtifactMiss {
    return this.#checkouts.find(reference) ?? this.store.find(reference);
  }

  isLocal(reference: ArtifactReference): boolean {
    return this.#checkouts.find(reference) !== undefined;
  }
}
