import { globMatcher } from "./glob.js";
import { baseName } from "./paths.js";

/** One line of a file in the syntax of `.gitignore`. */
export interface IgnorePattern {
  /** The line starts with `!`. */
  readonly restores: boolean;
  /** Tests the path itself, and not the directories above it. The path starts at the file's directory. */
  matches(path: string, isDirectory: boolean): boolean;
}

export function parseGitignore(text: string): IgnorePattern[] {
  return text
    .split("\n")
    .map(withoutTrailingSpaces)
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map(parsePattern);
}

/** A backslash keeps the space after it. */
function withoutTrailingSpaces(line: string): string {
  const trimmed = line.trimEnd();
  return trimmed.endsWith("\\") ? line.slice(0, trimmed.length + 1) : trimmed;
}

function parsePattern(line: string): IgnorePattern {
  const glob = line.replace(/^!|\/$/g, "");
  const isAnchored = glob.includes("/");
  const onlyDirectories = line.endsWith("/");
  const isMatch = globMatcher(glob.replace(/^\//, ""), "gitignore");
  return {
    restores: line.startsWith("!"),
    matches: (path, isDirectory) => (isDirectory || !onlyDirectories) && isMatch(isAnchored ? path : baseName(path)),
  };
}
