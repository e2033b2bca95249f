import { enforceLimit, type Tree } from "../../model/index.js";
import { archiveTree, BadArchive } from "../../tree/archive.js";
import { baseName, joinPath, leavesRoot } from "../../tree/paths.js";
import { remember } from "../../util/index.js";
import { parseHelmignore } from "./helmignore.js";
import { type ChartPlace, ChartProblem } from "./problem.js";

export interface ChartFile {
  /** Its path in its own chart. */
  readonly name: string;
  readonly tree: Tree;
  readonly path: string;
  /** The file that stands for it, if it has no place of its own in the tree that the caller gave. */
  readonly container?: string;
}

export function placeIn(file: ChartFile, line = 1, name = file.name): ChartPlace {
  return file.container ? { name, file: file.container, line: 1 } : { name, file: file.path, line };
}

/** A file's bytes. Helm drops a byte-order mark and leaves line ends as they are. */
export function contentOf({ tree, path }: ChartFile): Uint8Array {
  const bytes = tree.bytes(path);
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}

/** The files of a chart's directory or archive, with those of its subcharts. */
export function chartFiles(tree: Tree, path: string, container?: string): ChartFile[] {
  const whole = { name: baseName(path), tree, path: tree.resolve(path) ?? path, container };
  return tree.kind(whole.path) === "file" ? archivedFiles(whole) : directoryFiles(whole);
}

const archives = (): { trees: Map<string, Tree | BadArchive>; bytes: number } => ({ trees: new Map(), bytes: 0 });

/** Helm drops the first directory of every path, and reads no `.helmignore` (`pkg/chart/loader/archive`). */
export function archivedFiles(archive: ChartFile): ChartFile[] {
  const { memo } = archive.tree;
  const run = memo.table(archives);
  const tree = remember(run.trees, archive.tree.id(archive.path), () => {
    enforceLimit("runArchiveBytes", run.bytes, "the run");
    try {
      const unpacked = archiveTree(archive.tree.bytes(archive.path), memo);
      for (const path of unpacked.files) run.bytes += unpacked.size(path);
      return unpacked;
    } catch (error) {
      if (error instanceof BadArchive) return error;
      throw error;
    }
  });
  if (tree instanceof BadArchive)
    throw new ChartProblem("unknown", `the archive ${baseName(archive.name)} ${tree.message}`, placeIn(archive));
  const container = archive.container ?? archive.path;
  return tree.files.map((path) => ({ name: path.slice(path.indexOf("/") + 1), tree, path, container }));
}

/** Helm follows symlinks (`pkg/chart/v2/loader/directory.go`, `LoadDir`). */
function directoryFiles(root: ChartFile): ChartFile[] {
  const { tree, container } = root;
  const rules = { ...root, name: ".helmignore", path: tree.resolve(joinPath(root.path, ".helmignore")) ?? ".." };
  const isIgnored = parseHelmignore(tree.kind(rules.path) === "file" ? tree.read(rules.path) : "");
  if (typeof isIgnored === "number")
    throw new ChartProblem("failed", ".helmignore may not use **", placeIn(rules, isIgnored));
  const files: ChartFile[] = [];
  let visits = 0;
  const visit = (directory: string, prefix: string, depth: number): void => {
    enforceLimit("chartDepth", depth, root.path);
    for (const entry of tree.list(directory)) {
      enforceLimit("chartFiles", ++visits, root.path);
      const name = prefix + baseName(entry);
      const path = tree.resolve(entry) ?? "..";
      const kind = leavesRoot(path) ? undefined : tree.kind(path);
      if (isIgnored(name, kind !== "file")) continue;
      if (kind === "file") files.push({ name, tree, path, container });
      else if (kind === "directory") visit(path, `${name}/`, depth + 1);
      else {
        const what = kind === "submodule" ? "a submodule" : "a link to something that cannot be seen";
        throw new ChartProblem("unknown", `${name} is ${what}`, placeIn({ name, tree, path: entry, container }));
      }
    }
  };
  visit(root.path, "", 0);
  return files;
}
