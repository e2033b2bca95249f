import {
  type Artifact,
  type ArtifactMiss,
  type ArtifactReference,
  type Artifacts,
  type Cache,
  NOT_FETCHED,
  type Tree,
} from "../model/index.js";
import { maskCredentials } from "../secrets/index.js";
import { isSameValue, type Memo, remember } from "../util/index.js";
import { FetchError } from "./failure.js";
import { canMove, isExactVersion, wantedOf, whyUnfetchable } from "./references.js";
import { packTree, unpackTree } from "./snapshot.js";
import { type Mirrors, withoutEndSlash } from "./urls.js";

/** What a reference resolved to. */
export type Answer = {
  /** The key of its files: a digest that was verified, so that equal content is kept once. */
  readonly content: string;
  readonly version?: string;
  readonly revision: string;
};

/** The artifacts that the cache holds or that this run fetched. An answer stays the same until `settle` changes it. */
export class ArtifactStore implements Artifacts {
  readonly #answers = new Map<string, Answer | undefined>();
  readonly #failures = new Map<string, FetchError>();
  readonly #settled = new Set<string>();
  readonly #trees = new Map<string, Tree | undefined>();

  constructor(
    readonly cache: Cache,
    readonly memo: Memo,
    readonly mirrors: Mirrors = {},
  ) {}

  find(reference: ArtifactReference): Artifact | ArtifactMiss {
    const answer = this.answer(reference);
    const tree = answer && this.#tree(answer.content);
    return tree
      ? { tree, version: answer.version, revision: answer.revision, mayBeOutdated: this.#mayBeOutdated(reference) }
      : (this.failure(reference) ?? NOT_FETCHED);
  }

  /** Why it was not fetched in this run, even if an earlier answer stands. */
  failure(reference: ArtifactReference): ArtifactMiss | undefined {
    const failure = this.#failures.get(this.keyOf(reference)) ?? whyUnfetchable(reference, this.mirrors);
    return (
      failure && { hint: maskCredentials(`It was not fetched: ${failure.message}. ${failure.remedy ?? ""}`.trim()) }
    );
  }

  /** The last answer, if its files are still there. */
  answer(reference: ArtifactReference): Answer | undefined {
    const key = this.keyOf(reference);
    return remember(this.#answers, key, () => {
      const stored = this.cache.get(key);
      const answer: Answer | undefined = stored && JSON.parse(new TextDecoder().decode(stored));
      return answer && this.has(answer.content) ? answer : undefined;
    });
  }

  /** Whether the network could add to what is known of it. It is asked once a run, so both revisions get one answer. */
  needsFetch(reference: ArtifactReference): boolean {
    if (this.#settled.has(this.keyOf(reference)) || whyUnfetchable(reference, this.mirrors)) return false;
    return canMove(reference) || !this.answer(reference);
  }

  settle(reference: ArtifactReference, outcome: Answer | FetchError): void {
    const key = this.keyOf(reference);
    this.#settled.add(key);
    if (outcome instanceof FetchError) this.#failures.set(key, outcome);
    else if (!isSameValue(outcome, this.answer(reference))) {
      this.#answers.set(key, outcome);
      this.cache.set(key, JSON.stringify(outcome));
    }
  }

  has(content: string): boolean {
    return this.#tree(content) !== undefined;
  }

  /** Downloads the files of `content`, unless they are here already. */
  async ensure(content: string, download: () => Promise<Tree> | Tree): Promise<string> {
    if (this.has(content)) return content;
    const packed = packTree(await download());
    this.cache.set(content, packed);
    this.#trees.set(content, unpackTree(packed, this.memo));
    return content;
  }

  /** The mirrors are part of the key, so that one repository's config cannot choose what another gets. */
  keyOf(reference: ArtifactReference): string {
    const fields = Object.entries({ ...reference, url: withoutEndSlash(reference.url) }).filter(([, value]) => value);
    return `answer ${JSON.stringify([fields.sort(), Object.entries(this.mirrors).sort()])}`;
  }

  /** A tag that is a version seldom moves. */
  #mayBeOutdated(reference: ArtifactReference): boolean {
    const key = this.keyOf(reference);
    const isFresh = this.#settled.has(key) && !this.#failures.has(key);
    return !isFresh && canMove(reference) && !isExactVersion(wantedOf(reference));
  }

  #tree(content: string): Tree | undefined {
    return remember(this.#trees, content, () => {
      const packed = this.cache.get(content);
      return packed && unpackTree(packed, this.memo);
    });
  }
}
