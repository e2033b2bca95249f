import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { enforceLimit } from "../model/index.js";
import { RunError } from "../util/index.js";
import { systemReason } from "../util/system-error.js";
import { joinPath } from "./paths.js";

/** The text of a file that the user names, wherever it lies. */
export function readTextFile(file: string): string {
  return orRefuse(file, () => {
    enforceLimit("fileBytes", statSync(file).size, file);
    return new TextDecoder().decode(readFileSync(file));
  });
}

/** The real path of a directory that the user names. */
export function realDirectory(directory: string): string {
  const real = orRefuse(directory, () => realpathSync.native(directory));
  if (!statSync(real).isDirectory()) throw new RunError(`${directory} is a file: name a directory.`);
  return real;
}

/** A path that the user names, with the symlinks above it followed as the root's are. It need not exist. */
export function realPath(path: string): string {
  const parent = dirname(resolve(path));
  return join(existsSync(parent) ? realpathSync.native(parent) : parent, basename(resolve(path)));
}

/** A path on disk as a repository path from `root`. It starts with `..` if it lies outside. */
export function pathFrom(root: string, path: string): string {
  const below = relative(root, path);
  return isAbsolute(below) ? ".." : joinPath(...below.split(sep));
}

function orRefuse<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new RunError(`Cannot read ${path || '""'}: ${systemReason(error)}.`);
  }
}
