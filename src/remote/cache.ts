import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Cache } from "../model/index.js";
import { RunError } from "../util/index.js";
import { systemReason } from "../util/system-error.js";

/** Only this folder of the cache's directory is ever written or removed: the user may name one that holds more. */
const STORE = "store-v1";
/** It hides a cache that lies in a checkout, as GitLab's must. Its age is the time since the last trim. */
const MARKER = ".gitignore";
const MOST_BYTES = 2 * 1024 ** 3;
const CHECKSUM_BYTES = 32;
const HOUR = 60 * 60 * 1000;
const MOST_UNUSED = 60 * 24 * HOUR;

export function cacheDirectory(env = process.env, platform = process.platform): string {
  if (env.GITOPS_LINT_CACHE_DIR) return resolve(env.GITOPS_LINT_CACHE_DIR);
  if (platform === "win32") return join(env.LOCALAPPDATA || join(homedir(), "AppData", "Local"), "gitops-lint");
  const usual = platform === "darwin" ? join(homedir(), "Library", "Caches") : join(homedir(), ".cache");
  return join(env.XDG_CACHE_HOME || usual, "gitops-lint");
}

/** One file an entry, renamed into place and led by its checksum, so that runs need no lock and damage is a miss. */
export class DiskCache implements Cache {
  readonly #store: string;
  #isUsable?: boolean;
  #writtenSinceTrim = 0;

  constructor(
    directory = cacheDirectory(),
    private readonly mostBytes = MOST_BYTES,
  ) {
    this.#store = join(directory, STORE);
  }

  get(key: string): Buffer | undefined {
    return attempt(() => {
      if (!this.#isOwn()) return undefined;
      const file = this.#file(key);
      const entry = readFileSync(file);
      const value = entry.subarray(CHECKSUM_BYTES);
      if (!checksum(key, value).equals(entry.subarray(0, CHECKSUM_BYTES))) return undefined;
      if (ageOf(file) > HOUR) attempt(() => utimesSync(file, new Date(), new Date()));
      return value;
    });
  }

  set(key: string, value: Uint8Array | string): void {
    const temporary = join(this.#store, `${randomUUID()}.tmp`);
    attempt(() => {
      mkdirSync(this.#store, { recursive: true, mode: 0o700 });
      if (!this.#isOwn()) return;
      writeFileSync(temporary, Buffer.concat([checksum(key, value), Buffer.from(value)]), { mode: 0o600 });
      renameSync(temporary, this.#file(key));
      this.#writtenSinceTrim += value.length;
      if (this.#writtenSinceTrim > this.mostBytes / 8 || ageOf(join(this.#store, MARKER)) > HOUR) this.#trim();
    });
    attempt(() => rmSync(temporary, { force: true }));
  }

  clean(): void {
    try {
      rmSync(this.#store, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      throw new RunError(`Cannot remove ${this.#store}: ${systemReason(error)}.`);
    }
  }

  #file(key: string): string {
    return join(this.#store, createHash("sha256").update(key).digest("hex"));
  }

  /** In a shared place such as /tmp, another user could have made the folder to read it or to plant entries. */
  #isOwn(): boolean {
    this.#isUsable ??= [process.getuid?.() ?? 0, 0].includes(statSync(this.#store).uid);
    return this.#isUsable;
  }

  /** Drops what killed runs left, what has long gone unused, and then the least recently used until the rest fit. */
  #trim(): void {
    this.#writtenSinceTrim = 0;
    writeFileSync(join(this.#store, MARKER), "*\n");
    const entries = readdirSync(this.#store).flatMap((name) => {
      const file = join(this.#store, name);
      const stats = name === MARKER ? undefined : statSync(file, { throwIfNoEntry: false });
      return stats ? { file, size: stats.size, usedAt: stats.mtimeMs } : [];
    });
    let total = 0;
    for (const { file, size, usedAt } of entries.sort((a, b) => b.usedAt - a.usedAt)) {
      total += size;
      const isOld = Date.now() - usedAt > (file.endsWith(".tmp") ? HOUR : MOST_UNUSED);
      if (isOld || total > this.mostBytes) rmSync(file, { force: true });
    }
  }
}

function checksum(key: string, value: Uint8Array | string): Buffer {
  return createHash("sha256").update(`${key}\0`).update(value).digest();
}

function ageOf(file: string): number {
  return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}

/** A cache that is missing, full or read-only only costs time. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
