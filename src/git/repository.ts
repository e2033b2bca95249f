import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Tree } from "../model/index.js";
import { Disk } from "../tree/disk.js";
import { type Entry, EntryTree } from "../tree/entry-tree.js";
import { type Memo, RunError } from "../util/index.js";
import { Git } from "./git.js";
import { type Listing, listCommit, listIndex, listWorkingTree, startListing } from "./listing.js";
import { ObjectStore } from "./objects.js";

interface Layout {
  /** The top of the working tree; for a bare repository, the repository. */
  readonly top: string;
  readonly gitDirectory: string;
  readonly bare: boolean;
  readonly shallow: boolean;
  readonly algorithm: string;
  /** The branch that is checked out, and origin's default one, where there are such. */
  readonly branches: readonly string[];
}

/** A directory that git cannot speak for. */
export interface NoRepository {
  /** A clause on why, if it looks like a repository all the same. */
  readonly problem?: string;
}

/** The repository that holds a directory, which must be given by its real path. */
export function findRepository(directory: string): Repository | NoRepository {
  const asked = ["--is-bare-repository", "--is-shallow-repository", "--show-object-format", "--absolute-git-dir"];
  // Each process costs more than its answer. A pattern, unlike a name, lets git go on if the default branch is unknown.
  const names = ["--revs-only", "--symbolic-full-name", "--glob=refs/remotes/origin/HEA[D]", "HEAD"];
  const { ok, stdout, complaint } = new Git(directory).run(["rev-parse", ...asked, "--show-cdup", ...names]);
  if (!ok) return isBelowDotGit(directory) ? { problem: `git failed: ${complaint}` } : {};
  const [bare, shallow, algorithm = "", gitDirectory = "", ...rest] = stdout.toString().split("\n");
  const [up = ""] = rest.filter((line) => !/^(refs\/|HEAD$)/.test(line));
  // Anything but a way up means that `core.worktree` points elsewhere.
  if (!/^(\.\.\/)*$/.test(up)) return {};
  const top = resolve(directory, up);
  const branches = rest.flatMap((line) => branchName(line) ?? []).reverse();
  return new Repository({ top, gitDirectory, algorithm, branches, bare: bare === "true", shallow: shallow === "true" });
}

function isBelowDotGit(directory: string): boolean {
  return existsSync(join(directory, ".git")) || (dirname(directory) !== directory && isBelowDotGit(dirname(directory)));
}

/** A git repository, read only. Commits are named by their full ids, so that none can be taken for an option. */
export class Repository {
  readonly top: string;
  readonly shallow: boolean;
  readonly #layout: Layout;
  readonly #git: Git;
  readonly #objects: ObjectStore;

  constructor(layout: Layout) {
    this.top = layout.top;
    this.shallow = layout.shallow;
    this.#layout = layout;
    this.#git = new Git(layout.top, indexOfHook(layout));
    this.#objects = new ObjectStore(this.#git);
  }

  /** Has git list the index or the working tree in the background, which in a fresh clone means reading it all. */
  async listAhead(staged: boolean): Promise<void> {
    await Promise.all(startListing(this.#git, staged));
  }

  /** List this before any commit, so that commits share its unchanged files. */
  workingTree(): Listing {
    if (this.#layout.bare) throw new RunError(`${this.top} is a bare repository: name a revision with --head.`);
    return listWorkingTree(this.#git, this.#objects, new Disk(this.top), this.#layout.algorithm);
  }

  index(): Listing {
    return listIndex(this.#git, this.#objects);
  }

  commit(id: string): Listing {
    return listCommit(this.#git, this.#objects, id);
  }

  /** The id of the commit that a revision names. */
  resolve(revision: string): string | undefined {
    const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
    return this.#git.lines(args).find(isObjectId);
  }

  /** The merge base of a commit and the merge of all the others. */
  mergeBase(commit: string, others: readonly string[]): string | undefined {
    return this.#git.lines(["merge-base", commit, ...others])[0];
  }

  /** As the commit records them, even where a shallow clone has cut them off. */
  parents(commit: string): string[] {
    const [header = ""] = this.#git.text(["cat-file", "commit", commit]).split("\n\n", 1);
    return [...header.matchAll(/^parent (\w+)$/gm)].map(([, id = ""]) => id);
  }

  /** Along first parents, nearest first. */
  ancestors(commit: string, most: number): string[] {
    return this.#git.lines(["rev-list", "--first-parent", "--skip=1", `--max-count=${most}`, commit, "--"]);
  }

  /** The messages of the commits that `heads` reach and `base` does not. */
  messages(base: string, heads: readonly string[]): string {
    return this.#git.text(["rev-list", "--format=%B", "--encoding=UTF-8", ...heads, `^${base}`, "--"]);
  }

  /** The commits that a merge in progress brings in. */
  mergeHeads(): string[] {
    const file = join(this.#layout.gitDirectory, "MERGE_HEAD");
    return existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(isObjectId) : [];
  }

  /** The message of the commit in the making. `git merge` writes one file and `git commit` the other. */
  messageFile(): string | undefined {
    const files = ["COMMIT_EDITMSG", "MERGE_MSG"].map((name) => join(this.#layout.gitDirectory, name));
    return files.filter(existsSync).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0];
  }

  /** Whether git has left some content on the server. */
  isPartial(): boolean {
    return this.#git.settings(/^remote\..*\.(promisor|partialclonefilter)$/).length > 0;
  }

  /** Whether a listing names this blob, and the clone does not hold it. */
  lacks(id: string): boolean {
    return this.#objects.lacks(id);
  }

  /** The remote-tracking branch of a branch, such as `origin/main`: its upstream, or else origin's. */
  trackingBranch(branch: string): string | undefined {
    const refs = (branch === "HEAD" ? [] : [`${branch}@{upstream}`]).concat(`refs/remotes/origin/${branch}`);
    const tracked = refs.map((ref) => this.#fullName(ref)).find((ref) => ref.startsWith("refs/remotes/"));
    return tracked?.slice("refs/remotes/".length);
  }

  remoteUrls(): string[] {
    return this.#git.settings(/^remote\..*\.(push)?url$/).map(({ value }) => value);
  }

  /** The branches that a head stands for: its own, and origin's default one. With no revision, the checkout's. */
  branches(head?: string): string[] {
    if (head === undefined) return [...this.#layout.branches];
    return [head, "refs/remotes/origin/HEAD"].flatMap((name) => this.branchOf(name) ?? []);
  }

  /** The name of the branch, local or remote, that a revision names. */
  branchOf(revision: string): string | undefined {
    return branchName(this.#fullName(revision));
  }

  #fullName(revision: string): string {
    const args = ["rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision];
    return this.#git.lines(args)[0] ?? "";
  }
}

/** The part of a listing below a directory, as a tree with that directory for its root. */
export function treeBelow(listing: Listing, directory: string, memo: Memo): Tree {
  if (directory === ".") return new EntryTree(listing, memo);
  const prefix = `${directory}/`;
  const entries = new Map<string, Entry>();
  for (const [path, entry] of listing) if (path.startsWith(prefix)) entries.set(path.slice(prefix.length), entry);
  return new EntryTree(entries, memo);
}

function branchName(ref: string): string | undefined {
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(ref)?.[1];
}

export function isObjectId(text: string): boolean {
  return /^[0-9a-f]{40,64}$/.test(text);
}

/** `git commit -a` hands its hooks a temporary index. One that lies in another repository is not meant for this one. */
function indexOfHook({ top, gitDirectory }: Layout): string | undefined {
  const file = process.env.GIT_INDEX_FILE && resolve(top, process.env.GIT_INDEX_FILE);
  if (!file || !existsSync(file)) return undefined;
  const directory = realpathSync(dirname(file));
  return directory === realpathSync(gitDirectory) || !existsSync(join(directory, "HEAD")) ? file : undefined;
}
