import { existsSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../git/git.js";
import { findRepository, Repository, treeBelow } from "../git/repository.js";
import type { Artifact, ArtifactReference, GitReference, Tree } from "../model/index.js";
import { parseRefs, shortName, targetOf } from "../remote/git-refs.js";
import { directoryTree } from "../tree/directory.js";
import { realDirectory } from "../tree/disk-paths.js";
import { type Memo, parseConstraint, RunError, remember } from "../util/index.js";
import { normaliseUrl } from "../util/url.js";

/** The directories of `--source URL=DIR`, which stand for the sources at those URLs. */
export class Checkouts {
  readonly #directories = new Map<string, string>();
  readonly #trees = new Map<string, Tree>();
  readonly #clones = new Map<string, Clone | undefined>();

  constructor(
    flags: readonly string[],
    private readonly memo: Memo,
  ) {
    for (const flag of flags) {
      const [, url, directory] = /^([^=]+)=(.+)$/s.exec(flag) ?? [];
      if (!url || !directory)
        throw new RunError("--source takes URL=DIR, as in --source https://example.com/shop=../shop.");
      this.#directories.set(normaliseUrl(url), realDirectory(directory));
    }
  }

  get urls(): string[] {
    return [...this.#directories.keys()];
  }

  find(reference: ArtifactReference): Artifact | undefined {
    const directory = this.#directories.size > 0 ? this.#directoryOf(reference) : undefined;
    if (directory === undefined) return undefined;
    const clone = remember(this.#clones, directory, () => cloneAt(directory, this.memo));
    // If the working tree stood for both tags, a move from one to the other would look harmless.
    if (reference.kind === "git" && clone?.isPinned(reference)) return clone.find(reference);
    return { tree: remember(this.#trees, directory, () => directoryTree(directory, this.memo)) };
  }

  #directoryOf(reference: ArtifactReference): string | undefined {
    const own = this.#directories.get(normaliseUrl(reference.url));
    if (reference.kind !== "chart") return reference.kind === "file" ? undefined : own;
    const below = own && /^\w[\w.-]*$/.test(reference.name) ? join(own, reference.name) : undefined;
    const named = this.#directories.get(normaliseUrl(`${reference.url}/${reference.name}`));
    return named ?? (below && existsSync(below) ? below : undefined);
  }
}

function cloneAt(directory: string, memo: Memo): Clone | undefined {
  const found = findRepository(directory);
  return found instanceof Repository && found.top === directory ? new Clone(found, memo) : undefined;
}

/** The tags and commits of a repository on this machine. Its branches may lag behind their remote, so they are not read. */
export class Clone {
  readonly #artifacts = new Map<string, Tree | undefined>();
  #tags?: ReadonlyMap<string, string>;

  constructor(
    private readonly repository: Repository,
    private readonly memo: Memo,
  ) {}

  isPinned(reference: GitReference): boolean {
    const { commit, revision, semver, tag } = reference;
    if (commit || !revision) return Boolean(commit || semver || tag);
    return (
      revision.startsWith("refs/tags/") || Boolean(parseConstraint(revision) || targetOf(reference, this.#listTags()))
    );
  }

  find(reference: GitReference): Artifact | undefined {
    const { ref, commit } = targetOf(reference, this.#listTags()) ?? {};
    if (!commit) return undefined;
    const tree = remember(this.#artifacts, commit, () => {
      const id = this.repository.resolve(commit);
      return id === undefined ? undefined : treeBelow(this.repository.commit(id), ".", this.memo);
    });
    return tree && { tree, version: shortName(ref), revision: commit };
  }

  #listTags(): ReadonlyMap<string, string> {
    this.#tags ??= parseRefs(new Git(this.repository.top).lines(["show-ref", "--tags", "--dereference"]).join("\n"));
    return this.#tags;
  }
}
