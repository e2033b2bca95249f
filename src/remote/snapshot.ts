import { deflateRawSync, inflateRawSync } from "node:zlib";
import { type EntryKind, LIMITS, type Tree } from "../model/index.js";
import { lazyBlob } from "../tree/blob.js";
import { type Entry, EntryTree } from "../tree/entry-tree.js";
import { walk } from "../tree/views.js";
import { type Memo, UnreadableFile } from "../util/index.js";
import { tooLarge } from "./failure.js";

/** `stored` is the length of its deflated content, which is absent for a file that is too large to be read. */
type SnapshotEntry = [path: string, kind: EntryKind, id?: string, size?: number, stored?: number];

const MOST_BYTES = 1024 ** 3;

/** A tree as the cache holds it: a line of JSON, then each file deflated alone, since a run reads few of them. */
export function packTree(tree: Tree): Buffer {
  const contents: Buffer[] = [];
  let total = 0;
  const rows = walk(tree, ".").map((path): SnapshotEntry => {
    const kind = tree.kind(path) ?? "directory";
    if (kind === "directory" || kind === "submodule") return [path, kind];
    const size = tree.size(path);
    if (size > LIMITS.fileBytes.most) return [path, kind, tree.id(path), size];
    total += size;
    if (total > MOST_BYTES) throw tooLarge(MOST_BYTES);
    // zlib returns a slice of a larger buffer, which a copy lets go.
    const content = Buffer.from(deflateRawSync(tree.bytes(path), { level: 1 }));
    contents.push(content);
    return [path, kind, tree.id(path), size, content.length];
  });
  return Buffer.concat([Buffer.from(`${JSON.stringify(rows)}\n`), ...contents]);
}

export function unpackTree(packed: Uint8Array, memo: Memo): Tree {
  let end = packed.indexOf(0x0a) + 1;
  const rows: SnapshotEntry[] = JSON.parse(new TextDecoder().decode(packed.subarray(0, end)));
  const entries = rows.map(([path, kind, id = "", size = 0, stored]): [string, Entry] => {
    if (kind === "directory" || kind === "submodule") return [path, { kind }];
    const content = packed.subarray(end, end + (stored ?? 0));
    end += content.length;
    const bytes = (): Buffer => {
      if (stored === undefined) throw new UnreadableFile(path, "it is too large");
      return inflateRawSync(content);
    };
    const blob = lazyBlob(
      bytes,
      () => size,
      () => id,
    );
    return [path, { kind, blob }];
  });
  return new EntryTree(new Map(entries), memo);
}
