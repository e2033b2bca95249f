import { parseGitignore } from "../../../tree/gitignore.js";
import { isInside, parentOf, pathBelow } from "../../../tree/paths.js";
import { remember } from "../../../util/index.js";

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
  const patternsOf = ({ directory, text }: IgnoreFile) => parseGitignore(text).map((it) => ({ ...it, directory }));
  const own = files.flatMap(patternsOf);
  const builtIn = [...ALWAYS, ...(own.length === 0 ? BY_DEFAULT : [])].join("\n");
  const patterns = [...patternsOf({ directory: ".", text: builtIn }), ...own];

  const ofDirectories = new Map([[".", -1]]);
  const ofDirectory = (path: string): number => remember(ofDirectories, path, () => lastMatch(path, true));
  /** The index of the last pattern that matches the path or a directory above it. */
  const lastMatch = (path: string, isDirectory: boolean): number =>
    Math.max(
      ofDirectory(parentOf(path)),
      patterns.findLastIndex(
        ({ directory, matches }) =>
          path !== directory && isInside(path, directory) && matches(pathBelow(directory, path), isDirectory),
      ),
    );

  return {
    restores: own.some(({ restores }) => restores),
    excludes: (path, isDirectory) => patterns[lastMatch(path, isDirectory)]?.restores === false,
  };
}
