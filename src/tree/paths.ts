import { posix } from "node:path";

const DOTS = /^\.\/|\/\.(?=\/)/g;
const UNCLEAN = /(?:^|\/)\.{0,2}(?:\/|$)/;

/** Joins and cleans repository paths. The root is `.`; a result above it starts with `..`. */
export function joinPath(...parts: string[]): string {
  const joined = parts.join("/").replace(DOTS, "");
  if (!UNCLEAN.test(joined)) return joined;
  const path = posix.join(".", ...parts);
  return path.endsWith("/") ? path.slice(0, -1) : path;
}

export function leavesRoot(path: string): boolean {
  return path === ".." || path.startsWith("../");
}

export function parentOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Whether `path` is `directory` or lies below it. */
export function isInside(path: string, directory: string): boolean {
  return directory === "." || path === directory || path.startsWith(`${directory}/`);
}

/** The part of `path` below `directory`, which must hold it. */
export function pathBelow(directory: string, path: string): string {
  return directory === "." ? path : path.slice(directory.length + 1) || ".";
}

/** The directories above a path, nearest first, ending with the root. */
export function ancestorsOf(path: string): string[] {
  const ancestors: string[] = [];
  for (let current = path; current !== "."; ) {
    current = parentOf(current);
    ancestors.push(current);
  }
  return ancestors;
}

/** The directory that a path is sure to lie in whatever its variable parts become, unless that is the whole repository. */
export function fixedPart(path: string, isVariable: (segment: string) => boolean): string[] {
  const segments = path.split("/");
  const first = segments.findIndex(isVariable);
  const directory = joinPath(...(first < 0 ? segments : segments.slice(0, first)));
  return directory === "." ? [] : [directory];
}

/** The path lies in a folder whose files are written to be copied, not applied. */
export function isExamplePath(path: string): boolean {
  return /(?:^|\/)(?:_?(?:examples?|samples?|demos?|skeleton)_?|_templates?)\//.test(path);
}
