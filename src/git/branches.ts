import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Tree } from "../model/index.js";
import { joinPath } from "../tree/paths.js";
import { changedPaths } from "../tree/views.js";
import { RunError } from "../util/index.js";
import { Git } from "./git.js";

/** One commit: a revision of git with the files below the root as `tree` has them. */
export interface BranchCommit {
  readonly message: string;
  readonly tree: Tree;
  /** The revision that gives all else, and the same revision as a tree of the root. With no commit, the working tree. */
  readonly from: { readonly commit?: string; readonly tree: Tree };
}

export interface BranchSeries {
  readonly top: string;
  /** The root's path from the top. */
  readonly pathPrefix: string;
  readonly name: string;
  readonly parent?: string;
  readonly commits: readonly BranchCommit[];
}

const MODES: Readonly<Record<string, string>> = { file: "100644", symlink: "120000", submodule: "160000" };

/** Writes the commits one on the other, as the branches `name/1`, `name/2` and so on: all of them, or none. */
export function writeBranches({ top, pathPrefix, name, parent, commits }: BranchSeries): string[] {
  const branches = commits.map((_, index) => `${name}/${index + 1}`);
  const directory = mkdtempSync(join(tmpdir(), "gitops-lint-"));
  try {
    // An index of its own keeps the user's as it is.
    const git = new Git(top, join(directory, "index"));
    requireFree(git, name);
    if (!git.run(["var", "GIT_COMMITTER_IDENT"]).ok)
      throw new RunError("Git does not know who commits: set user.name and user.email.");
    let tip = parent;
    const creations = commits.map((commit, index) => {
      const parents = tip ? ["-p", tip] : [];
      tip = git.text(["commit-tree", writeTree(git, pathPrefix, commit), ...parents], { input: commit.message }).trim();
      return `create refs/heads/${branches[index]} ${tip}\n`;
    });
    git.text(["update-ref", "--stdin"], { input: creations.join("") });
    return branches;
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

export function deleteBranches(top: string, branches: readonly string[]): void {
  new Git(top).text(["update-ref", "--stdin"], { input: branches.map((it) => `delete refs/heads/${it}\n`).join("") });
}

/** Whether a revision has commits that `commit` lacks. */
export function isAheadOf(top: string, revision: string, commit: string): boolean {
  const range = ["rev-list", "--max-count=1", "--end-of-options", revision, `^${commit}`, "--"];
  return new Git(top).run(range).stdout.length > 0;
}

function requireFree(git: Git, name: string): void {
  if (name.startsWith("-") || !git.run(["check-ref-format", `refs/heads/${name}/1`]).ok)
    throw new RunError(`--branch ${name} is no valid name for a branch.`);
  const [taken] = git.lines(["for-each-ref", "--format=%(refname:short)", `refs/heads/${name}`]);
  if (taken) throw new RunError(`The branch ${taken} exists already: give --branch another name.`);
}

function writeTree(git: Git, pathPrefix: string, { tree, from }: BranchCommit): string {
  if (from.commit) git.text(["read-tree", from.commit]);
  else stageWorkingTree(git);
  const staged = git
    .records(["ls-files", "-z", "--stage"])
    .map((record) => /^(\d+) (\w+) \d\t(.*)$/s.exec(record) ?? []);
  const modeOfBlob = new Map(staged.map(([, mode, id]) => [id, mode]));
  const modeOfPath = new Map(staged.map(([, mode, , path]) => [path, mode]));
  const records = changedPaths(from.tree, tree).map((file) => {
    const path = joinPath(pathPrefix, file);
    const kind = tree.kind(file);
    if (!kind || kind === "directory") return `0 ${"0".repeat(from.tree.id(file).length)}\t${path}\0`;
    const known = tree.id(file);
    // A file that only moved keeps its blob. Other text passes the filters and line-end rules that `git add` would use.
    const filters = kind === "file" ? `--path=${path}` : "--no-filters";
    const id =
      kind === "submodule" || modeOfBlob.has(known)
        ? known
        : git.text(["hash-object", "-w", filters, "--stdin"], { input: tree.bytes(file) }).trim();
    const mode =
      kind === "file" && [modeOfPath.get(path), modeOfBlob.get(id)].includes("100755") ? "100755" : MODES[kind];
    return `${mode} ${id}\t${path}\0`;
  });
  git.text(["update-index", "-z", "--index-info"], { input: records.join("") });
  return git.text(["write-tree"]).trim();
}

/** What `git add --all` would make of the user's index, which knows the ignored files that were added by force. */
function stageWorkingTree(git: Git): void {
  const own = git
    .text(["rev-parse", "--path-format=absolute", "--git-path", "index"], { env: { GIT_INDEX_FILE: undefined } })
    .trim();
  const copy = git.text(["rev-parse", "--path-format=absolute", "--git-path", "index"]).trim();
  // By the index's own time, git knows which files may have changed within the second in which it was written.
  if (existsSync(own)) cpSync(own, copy, { preserveTimestamps: true });
  git.text(["add", "--all"]);
}
