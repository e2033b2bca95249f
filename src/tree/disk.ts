import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync, readlinkSync } from "node:fs";
import { enforceLimit, LIMITS } from "../model/index.js";
import { UnreadableFile } from "../util/index.js";
import { systemReason } from "../util/system-error.js";
import { gitId, lazyBlob } from "./blob.js";
import type { Blob, Entry } from "./entry-tree.js";

type Identify = (bytes: Uint8Array) => string;

/** The files below one directory on disk. No read follows a symlink. */
export class Disk {
  readonly #firstRead = new Map<string, Blob>();

  constructor(private readonly root: string) {}

  /** The file or symlink at a path. Sockets, pipes and the like are no part of a repository. */
  entry(path: string, identify: Identify = gitId): Entry | undefined {
    const kind = this.#kind(path);
    return kind && this.entryOfKind(kind, path, identify);
  }

  entryOfKind(kind: "file" | "symlink", path: string, identify: Identify = gitId): Entry {
    const bytes = (): Uint8Array => (kind === "file" ? this.#read(path) : this.#target(path));
    const size = (): number => this.#size(path);
    const id = (): string => {
      try {
        if (size() <= LIMITS.fileBytes.most) return identify(bytes());
      } catch (error) {
        if (!(error instanceof UnreadableFile)) throw error;
      }
      // What cannot be read equals nothing else. That must not end a run that never needs its content.
      return `unread:${path}`;
    };
    return { kind, blob: lazyBlob(bytes, size, id) };
  }

  /** A regular file whose id is already known. Copies share one text, unless git's attributes made their sizes differ. */
  known(path: string, id: string): Blob {
    const own = lazyBlob(
      () => this.#read(path),
      () => this.#size(path),
      () => id,
    );
    let text: string | undefined;
    const read = (): string => {
      const twin = this.#firstRead.get(id);
      if (twin && twin.size() === own.size()) return twin.text();
      const fresh = own.text();
      if (!twin) this.#firstRead.set(id, own);
      return fresh;
    };
    return {
      bytes: own.bytes,
      size: own.size,
      id: own.id,
      text: () => {
        text ??= read();
        return text;
      },
    };
  }

  #kind(path: string): "file" | "symlink" | undefined {
    try {
      const stats = lstatSync(`${this.root}/${path}`);
      return stats.isFile() ? "file" : stats.isSymbolicLink() ? "symlink" : undefined;
    } catch (error) {
      // Behind a closed directory, a file is unreadable rather than gone.
      return ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "") ? undefined : "file";
    }
  }

  #size(path: string): number {
    try {
      return lstatSync(`${this.root}/${path}`).size;
    } catch {
      return 0;
    }
  }

  #target(path: string): Uint8Array {
    return attempt(path, () => readlinkSync(`${this.root}/${path}`, "buffer"));
  }

  #read(path: string): Uint8Array {
    return attempt(path, () => {
      const descriptor = openSync(`${this.root}/${path}`, constants.O_RDONLY | constants.O_NOFOLLOW);
      try {
        enforceLimit("fileBytes", fstatSync(descriptor).size, path);
        return readFileSync(descriptor);
      } finally {
        closeSync(descriptor);
      }
    });
  }
}

function attempt<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UnreadableFile(path, systemReason(error));
  }
}
