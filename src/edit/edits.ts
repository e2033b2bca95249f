import { isUtf8 } from "node:buffer";
import type { FixEdit, Tree } from "../model/index.js";
import { isSopsFile } from "../secrets/index.js";
import { withFiles } from "../tree/views.js";
import { compareText, groupBy, remember } from "../util/index.js";
import { EditableFile, EditRefused } from "../yaml/edit.js";

/** The tree with these edits, and all other text as it was. Throws `EditRefused`. */
export function withEdits(tree: Tree, edits: readonly FixEdit[]): Tree {
  return edits.length > 0 ? withFiles(tree, Object.fromEntries(editedFiles(tree, edits))) : tree;
}

/** The new text of each file that changes. */
export function editedFiles(tree: Tree, edits: readonly FixEdit[]): Map<string, string> {
  return new Map(changesBy(tree, edits).map(({ file, source, changes }) => [file, source.textWith(changes)]));
}

interface FileChanges {
  readonly file: string;
  readonly source: EditableFile;
  readonly changes: ReadonlyMap<string, string>;
}

const editableFiles = (): WeakMap<Tree, Map<string, EditableFile>> => new WeakMap();

/** What is added comes first, so that a run cut short has lost nothing. */
export function changesBy(tree: Tree, wanted: readonly FixEdit[]): FileChanges[] {
  const distinct = groupBy(wanted, (edit) => JSON.stringify(edit));
  const edits = [...distinct.values()].map(([edit]) => edit).sort(inSafeOrder);
  const sources = remember(tree.memo.table(editableFiles), tree, () => new Map<string, EditableFile>());
  return [...groupBy(edits, ({ at }) => tree.resolve(at.file) ?? at.file)].flatMap(([file, inFile]) => {
    const source = remember(sources, file, () => openForEdit(tree, file, inFile[0].at.file));
    const changes = source.changes(inFile);
    return changes.size > 0 ? { file, source, changes } : [];
  });
}

/** Removals go last, and from the end of a list, so that every index still means what the rule saw. */
function inSafeOrder(a: FixEdit, b: FixEdit): number {
  const position = ({ at }: FixEdit): string => (at.path ?? []).map((key) => String(key).padStart(9)).join("\0");
  if (a.op === "remove" && b.op === "remove") return compareText(position(b), position(a));
  return Number(a.op === "remove") - Number(b.op === "remove");
}

function openForEdit(tree: Tree, file: string, name: string): EditableFile {
  if (tree.kind(file) !== "file") throw new EditRefused(`${name} is no file within the root`);
  if (isSopsFile(tree, file)) throw new EditRefused(`${name} is encrypted, and an edit would break its MAC`);
  if (!isUtf8(tree.bytes(file))) throw new EditRefused(`${name} is not UTF-8`);
  return new EditableFile(exactText(tree, file), name);
}

/** With its byte-order mark. */
export function exactText(tree: Tree, file: string): string {
  return Buffer.from(tree.bytes(file)).toString();
}
