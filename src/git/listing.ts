import { enforceLimit } from "../model/index.js";
import { gitId } from "../tree/blob.js";
import type { Disk } from "../tree/disk.js";
import type { Entry } from "../tree/entry-tree.js";
import { RunError } from "../util/index.js";
import { filteredPaths, filterSettings, withoutFilters } from "./filters.js";
import type { Git } from "./git.js";
import type { ObjectStore } from "./objects.js";

/** One revision's entries, by their path from the top of the repository. */
export type Listing = ReadonlyMap<string, Entry>;

const SYMLINK = "120000";
const SUBMODULE = "160000";
const LIST_INDEX = ["ls-files", "-z", "--stage", "-v"];
const LIST_WORKING_TREE = [...LIST_INDEX, "--others", "--exclude-standard"];
const LIST_CHANGES = ["diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules=dirty"];
const UNTRACKED = "? ";

/** Git never checks such a path out, but a crafted commit can hold one. */
const CRAFTED_PATH = /(^|\/)(\.\.?|\.git|)(\/|$)/;

interface IndexEntry {
  /** `H`; `S` outside a sparse checkout; `M` if unmerged; lower case if git is told to assume it unchanged. */
  readonly tag: string;
  readonly mode: string;
  readonly id: string;
  readonly path: string;
}

export function listCommit(git: Git, objects: ObjectStore, commit: string): Listing {
  const listing = new Map<string, Entry>();
  for (const { fields, path } of recordsOf(git, ["ls-tree", "-r", "-z", "--full-tree", commit]).map(rowOf)) {
    const [mode = "", , id = ""] = fields;
    if (!CRAFTED_PATH.test(path)) listing.set(path, storedEntry(objects, mode, id, path));
  }
  return listing;
}

/** Starts the commands that `listIndex` or `listWorkingTree` will run. */
export function startListing(git: Git, staged: boolean): Promise<void>[] {
  return [git.start(LIST_CHANGES, withoutFilters(git)), git.start(staged ? LIST_INDEX : LIST_WORKING_TREE)];
}

export function listIndex(git: Git, objects: ObjectStore): Listing {
  const listing = new Map<string, Entry>();
  const changes = changesOnDisk(git);
  for (const { tag, mode, id, path } of indexEntries(recordsOf(git, LIST_INDEX))) {
    if (tag === "M") throw new RunError(`${path} has a merge conflict: resolve it and run git add first.`);
    // After `git add --intent-to-add` the index lists a file that the commit will not hold.
    if (changes.get(path) !== "A") listing.set(path, storedEntry(objects, mode, id, path));
  }
  return listing;
}

/** Tracked files as they lie on disk, and untracked ones that git does not ignore. */
export function listWorkingTree(git: Git, objects: ObjectStore, disk: Disk, algorithm: string): Listing {
  const listing = new Map<string, Entry>();
  const records = recordsOf(git, LIST_WORKING_TREE);
  const index = indexEntries(records.filter((record) => !record.startsWith(UNTRACKED)));
  const changes = changesOnDisk(git);
  // On disk such a file is not what was committed: git-crypt has decrypted it, say.
  const filtered =
    filterSettings(git).length > 0
      ? filteredPaths(
          git,
          index.map(({ path }) => path),
        )
      : new Set();
  const add = (path: string, entry: Entry | undefined): void => {
    if (entry) listing.set(path, entry);
  };
  const tracked = ({ tag, mode, id, path }: IndexEntry): Entry | undefined => {
    const stored = (): Entry => storedEntry(objects, mode, id, path);
    if (changes.get(path) === "D") return undefined;
    const unchanged = tag === "H" && !changes.has(path);
    if (mode === SUBMODULE || (unchanged && (mode === SYMLINK || filtered.has(path)))) return stored();
    const entry: Entry | undefined = unchanged
      ? { kind: "file", blob: disk.known(path, id) }
      : disk.entry(path, (bytes) => idOnDisk(bytes, id, algorithm));
    if (entry?.kind === "file") objects.offer(id, entry.blob);
    return entry ?? (tag.toUpperCase() === "S" ? stored() : undefined);
  };
  for (const entry of index) add(entry.path, tracked(entry));
  const untracked = records.filter((record) => record.startsWith(UNTRACKED)).map((it) => it.slice(UNTRACKED.length));
  const identify = (bytes: Uint8Array): string => gitId(bytes, algorithm);
  for (const path of untracked) {
    // A repository inside this one is listed as a directory, and would be added as a submodule.
    if (path.endsWith("/")) add(path.slice(0, -1), { kind: "submodule" });
    else add(path, disk.entry(path, identify));
  }
  return listing;
}

function storedEntry(objects: ObjectStore, mode: string, id: string, path: string): Entry {
  if (mode === SUBMODULE) return { kind: "submodule", commit: id };
  return { kind: mode === SYMLINK ? "symlink" : "file", blob: objects.blob(id, path) };
}

/** A file that differs from the index only by the line ends that `core.autocrlf` gave it is unchanged. */
function idOnDisk(bytes: Uint8Array, indexed: string, algorithm: string): string {
  const id = gitId(bytes, algorithm);
  if (id === indexed || !bytes.includes(0x0d)) return id;
  const withLineFeeds = Buffer.from(Buffer.from(bytes).toString("latin1").replaceAll("\r\n", "\n"), "latin1");
  return gitId(withLineFeeds, algorithm) === indexed ? indexed : id;
}

function indexEntries(records: readonly string[]): IndexEntry[] {
  return records
    .map(rowOf)
    .map(({ fields, path }) => ({ tag: fields[0] ?? "", mode: fields[1] ?? "", id: fields[2] ?? "", path }));
}

function recordsOf(git: Git, args: readonly string[]): string[] {
  const records = git.records(args);
  enforceLimit("files", records.length, "The repository");
  return records;
}

function rowOf(record: string): { fields: string[]; path: string } {
  const tab = record.indexOf("\t");
  return { fields: record.slice(0, tab).split(" "), path: record.slice(tab + 1) };
}

/** Git's status letter for each tracked path that may differ from the index. */
function changesOnDisk(git: Git): Map<string, string> {
  const records = git.records(LIST_CHANGES, withoutFilters(git));
  const changes = new Map<string, string>();
  for (let at = 0; at < records.length; at += 2) changes.set(records[at + 1] ?? "", records[at] ?? "");
  return changes;
}

/** Listings of one repository share the blobs of equal content. */
export function isSameListing(a: Listing, b: Listing): boolean {
  if (a.size !== b.size) return false;
  for (const [path, entry] of a) {
    const other = b.get(path);
    if (other?.kind !== entry.kind || ("blob" in entry && "blob" in other && entry.blob !== other.blob)) return false;
  }
  return true;
}
