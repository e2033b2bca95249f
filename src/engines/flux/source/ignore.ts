import ignore, { type Ignore } from "ignore";
import { isInside, pathBelow } from "../../../tree/paths.js";

/** Gitignore patterns, and the directory that they are relative to. */
export interface IgnoreFile {
  readonly directory: string;
  readonly text: string;
}

export interface IgnoreRules {
  excludes(path: string, isDirectory: boolean): boolean;
  /** Some pattern is a `!`, so an excluded directory may still have files. */
  readonly restores: boolean;
}

const ALWAYS = [".git/", ".gitignore", ".gitmodules", ".gitattributes"];
const BY_DEFAULT = [
  ...["jpg", "jpeg", "gif", "png", "wmv", "flv", "tar.gz", "zip"].map((extension) => `*.${extension}`),
  ...[".github/", ".circleci/", ".travis.yml", ".gitlab-ci.yml", "appveyor.yml", ".drone.yml", "cloudbuild.yaml"],
  ...["codeship-services.yml", "codeship-steps.yml", ".goreleaser.yml", ".sops.yaml", ".flux.yaml"],
];

/**
 * What source-controller leaves out of an artifact (`SourceIgnoreFilter`). One pattern of the user's replaces all the
 * defaults. The last match wins and, unlike in git, it can restore a file below an excluded directory.
 */
export function ignoreRules(files: readonly IgnoreFile[]): IgnoreRules {
  const own = files.flatMap(({ directory, text }) =>
    text
      .split(/\r?\n/)
      .filter((line) => line.trim() !== "" && !line.startsWith("#"))
      .map((pattern) => ({ directory, pattern })),
  );
  const builtIn = [...ALWAYS, ...(own.length === 0 ? BY_DEFAULT : [])].map((pattern) => ({ directory: ".", pattern }));

  // The library follows git, so it gets only runs of patterns that all exclude or all restore.
  const runs: { directory: string; restores: boolean; matcher: Ignore }[] = [];
  for (const { directory, pattern } of [...builtIn, ...own]) {
    const restores = pattern.startsWith("!");
    let run = runs.at(-1);
    if (run?.directory !== directory || run.restores !== restores) {
      run = { directory, restores, matcher: ignore({ ignorecase: false, allowRelativePaths: true }) };
      runs.push(run);
    }
    run.matcher.add(restores ? pattern.slice(1) : pattern);
  }

  return {
    restores: runs.some((run) => run.restores),
    excludes(path, isDirectory) {
      const decisive = runs.findLast(
        ({ directory, matcher }) =>
          path !== directory &&
          isInside(path, directory) &&
          matcher.ignores(pathBelow(directory, path) + (isDirectory ? "/" : "")),
      );
      return decisive !== undefined && !decisive.restores;
    },
  };
}
