import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseAllDocuments } from "yaml";
import { contentOf } from "../support/repository.js";

/** The programs of `scripts/install-tools.sh` come first. */
export const TOOLS_PATH = [fileURLToPath(new URL("../../.tools/bin", import.meta.url)), process.env.PATH].join(
  delimiter,
);

/** Runs a real program and gives its status and output. A program that is missing fails the test. */
export function runProgram(name: string, args: string[], { cwd = undefined, env = {}, input = undefined } = {}) {
  const options = { cwd, input, env: { ...process.env, PATH: TOOLS_PATH, ...env }, maxBuffer: 1 << 28 };
  const { error, status, stdout, stderr } = spawnSync(name, args, { ...options, encoding: "utf8" });
  if (error) throw new Error(`Cannot run ${name} (${error.message}). scripts/install-tools.sh installs it.`);
  return { status, stdout, stderr };
}

/** Writes files, given as for `treeOf`, to a directory that lasts as long as the synchronous `work`. */
export function withDirectory<T>(files, work: (directory: string) => T): T {
  const directory = mkdtempSync(join(tmpdir(), "gitops-lint-"));
  try {
    for (const [path, file] of Object.entries(files).filter(([, file]) => file !== null)) {
      const [target, content] = [join(directory, path), contentOf(file)];
      mkdirSync(dirname(target), { recursive: true });
      if (content.symlink) symlinkSync(content.symlink, target);
      else writeFileSync(target, content);
    }
    return work(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

/** The objects that a program printed, read by another parser than the one under test. */
export function objectsIn(text: string) {
  return [...parseAllDocuments(text, { logLevel: "silent" })].map((document) => document.toJS()).filter(Boolean);
}
