import type { Tree } from "../model/index.js";
import { archiveTree } from "../tree/archive.js";
import { EntryTree } from "../tree/entry-tree.js";
import { entryOf } from "../tree/views.js";
import { FetchError } from "./failure.js";

/** A packaged chart without the folder that it is packed in, whatever its name, as in Helm's `LoadArchiveFiles`. */
export function chartTree(archive: Uint8Array): Tree {
  const packed = archiveTree(archive);
  const inFolder = packed.files.filter((file) => file.includes("/"));
  const entries = new Map(inFolder.map((file) => [file.slice(file.indexOf("/") + 1), entryOf(packed, file)]));
  if (!entries.has("Chart.yaml")) throw new FetchError("its archive holds no chart");
  return new EntryTree(entries, packed.memo);
}
