import { enforceLimit } from "../model/index.js";
import { lazyBlob } from "../tree/blob.js";
import type { Blob } from "../tree/entry-tree.js";
import { remember, UnreadableFile } from "../util/index.js";
import type { Git } from "./git.js";

const LIKELY_READ = /(\.(ya?ml|json|gotmpl|env)|(^|\/)(Kustomization|\.sourceignore))$/;
const MOST_PREFETCHED_FILE_BYTES = 1024 * 1024;
const MOST_BATCH_BYTES = 32 * 1024 * 1024;

/** The blobs of one repository: one `Blob` for one id, whichever revision asks. Git is asked in bulk, at the first read. */
export class ObjectStore {
  readonly #blobs = new Map<string, Blob>();
  readonly #onDisk = new Map<string, Blob>();
  /** The paths of the blobs that have been handed out and not fetched, by id. */
  readonly #unfetched = new Map<string, string>();
  /** Undefined for an object that the clone lacks. */
  readonly #sizes = new Map<string, number | undefined>();
  readonly #contents = new Map<string, Uint8Array>();

  constructor(private readonly git: Git) {}

  /** A file on disk that may be this object. If it is, other revisions share it, and all that is cached about it. */
  offer(id: string, blob: Blob): void {
    this.#onDisk.set(id, blob);
  }

  blob(id: string, path: string): Blob {
    return remember(this.#blobs, id, () => {
      const onDisk = this.#onDisk.get(id);
      if (onDisk?.id() === id) return onDisk;
      this.#unfetched.set(id, path);
      return lazyBlob(
        () => this.#bytes(id, path),
        () => this.#size(id) ?? 0,
        () => id,
      );
    });
  }

  lacks(id: string): boolean {
    return this.#unfetched.has(id) && this.#size(id) === undefined;
  }

  #bytes(id: string, path: string): Uint8Array {
    const size = this.#size(id);
    enforceLimit("fileBytes", size ?? 0, path);
    if (size !== undefined && this.#unfetched.has(id)) this.#fetch(this.#batchWith(id, LIKELY_READ.test(path)));
    const bytes = this.#contents.get(id);
    if (!bytes) throw new UnreadableFile(path, "this clone lacks its content (a partial clone?)");
    return bytes;
  }

  #size(id: string): number | undefined {
    if (!this.#sizes.has(id)) this.#measure([...this.#unfetched.keys()].filter((other) => !this.#sizes.has(other)));
    return this.#sizes.get(id);
  }

  #measure(ids: readonly string[]): void {
    for (const id of ids) this.#sizes.set(id, undefined);
    const check = (wanted: readonly string[]): string[] =>
      this.git.lines(["cat-file", "--batch-check", "--buffer"], { input: linesOf(wanted) });
    // In a partial clone, `cat-file` tries to fetch what is missing and dies. `rev-list` can be told not to.
    const list = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin"];
    for (const line of check(this.git.lines(list, { input: linesOf(ids) }))) {
      const [id = "", type, size] = line.split(" ");
      if (type === "blob") this.#sizes.set(id, Number(size));
    }
  }

  /** One blob, and as many small ones of its sort as fit: manifests come with manifests, stragglers with stragglers. */
  #batchWith(first: string, likely: boolean): string[] {
    const batch = [first];
    let room = MOST_BATCH_BYTES;
    for (const [id, path] of this.#unfetched) {
      const size = this.#size(id);
      if (id === first || size === undefined || size > Math.min(room, MOST_PREFETCHED_FILE_BYTES)) continue;
      if (LIKELY_READ.test(path) !== likely) continue;
      batch.push(id);
      room -= size;
    }
    return batch;
  }

  #fetch(ids: readonly string[]): void {
    for (const id of ids) this.#unfetched.delete(id);
    const { stdout } = this.git.run(["cat-file", "--batch", "--buffer"], { input: linesOf(ids) });
    for (let at = 0, end = stdout.indexOf("\n"); end >= 0; end = stdout.indexOf("\n", at)) {
      const [id = "", type, size] = stdout.toString("latin1", at, end).split(" ");
      at = end + 1;
      if (type !== "blob") continue;
      const stop = at + Number(size);
      if (stop <= stdout.length) this.#contents.set(id, stdout.subarray(at, stop));
      at = stop + 1;
    }
  }
}

function linesOf(ids: readonly string[]): string {
  return ids.map((id) => `${id}\n`).join("");
}
