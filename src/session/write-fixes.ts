import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Fixes } from "../edit/fix.js";
import { RunError } from "../util/index.js";
import { systemReason } from "../util/system-error.js";

const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Ctrl-C takes effect once the files are written, so that it leaves neither a temporary file nor half of a fix. */
export async function writeFixes(root: string, fixes: Fixes): Promise<void> {
  let received: NodeJS.Signals | undefined;
  const defer = (signal: NodeJS.Signals): void => {
    received = signal;
  };
  for (const signal of INTERRUPTS) process.on(signal, defer);
  try {
    replaceFiles(root, fixes);
  } finally {
    // Node delivers a signal when it polls, which it does between two turns.
    await setImmediate();
    await setImmediate();
    for (const signal of INTERRUPTS) process.off(signal, defer);
    if (received) process.kill(process.pid, received);
  }
}

/** Writes every file beside its original before it replaces any, so that a full disk or a closed file changes nothing. */
function replaceFiles(root: string, { before, after, files }: Fixes): void {
  const writes = files.map((file) => {
    const path = join(realpathSync(root), file);
    return { file, path, temporary: join(dirname(path), `.gitops-lint-${randomUUID()}.tmp`) };
  });
  const each = (step: (write: (typeof writes)[number]) => void): void => {
    for (const write of writes) {
      try {
        step(write);
      } catch (error) {
        throw error instanceof RunError
          ? error
          : new RunError(`${write.file} cannot be fixed: ${systemReason(error)}.`);
      }
    }
  };
  try {
    each(({ file, path, temporary }) => {
      if (realpathSync(path) !== path || !readFileSync(path).equals(before.bytes(file))) {
        throw new RunError(`${file} on disk is not the file that was checked, so nothing was fixed.`);
      }
      accessSync(path, constants.W_OK);
      const { mode, uid, gid } = statSync(path);
      writeFileSync(temporary, after.bytes(file), { flag: "wx", mode: 0o600, flush: true });
      // A run as root, as in a container, must not take the user's file.
      if (process.getuid?.() === 0) chownSync(temporary, uid, gid);
      chmodSync(temporary, mode);
    });
    each(({ path, temporary }) => renameSync(temporary, path));
  } finally {
    for (const { temporary } of writes) rmSync(temporary, { force: true });
  }
}
