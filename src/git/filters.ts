import type { Git, GitCall } from "./git.js";

/** The config keys by which git would run, or insist on, a content filter such as git-crypt or LFS. */
export function filterSettings(git: Git): string[] {
  return git.settings(/^filter\..*\.(clean|process|required)$/s).map(({ key }) => key);
}

/**
 * Git passes a file as new as the index through its filter to compare it, and a filter is a program. Unlike `-c`, the
 * environment can empty a key that holds `=`.
 */
export function withoutFilters(git: Git): GitCall {
  const keys = filterSettings(git);
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const env: NodeJS.ProcessEnv = { GIT_CONFIG_COUNT: String(first + keys.length) };
  for (const [index, key] of keys.entries()) {
    env[`GIT_CONFIG_KEY_${first + index}`] = key;
    env[`GIT_CONFIG_VALUE_${first + index}`] = "";
  }
  return { env };
}

/** Those of the paths to which `.gitattributes` gives a filter. */
export function filteredPaths(git: Git, paths: readonly string[]): Set<string> {
  const input = paths.map((path) => `${path}\0`).join("");
  // Three records answer each path: the path, the attribute and its value.
  const answers = git.records(["check-attr", "-z", "--stdin", "filter"], { input });
  return new Set(paths.filter((_, index) => !["unspecified", "unset"].includes(answers[index * 3 + 2] ?? "unset")));
}
