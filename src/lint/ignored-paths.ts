import { runInNewContext } from "node:vm";
import picomatch from "picomatch";
import { globMatcher } from "../tree/glob.js";
import { ancestorsOf } from "../tree/paths.js";
import { RunError, remember } from "../util/index.js";

type PathTest = (path: string) => boolean;

/** Negation, groups such as `@(a|b)`, and ranges such as `{1..3}`. */
const EXTENDED = /^!|[(|]|\.\./;
const MOST_MILLISECONDS = 2000;

/** A test of repository paths against the globs of an `ignore` entry. A directory stands for all below it. */
export function pathMatcher(globs: readonly string[]): PathTest {
  const tests = globs
    .map((glob) => glob.replace(/^\.?\/|\/$/g, ""))
    .filter(Boolean)
    .map((glob) => (EXTENDED.test(glob) ? extendedMatcher(glob) : plainMatcher(glob)));
  return (path) => tests.some((test) => test(path));
}

function plainMatcher(glob: string): PathTest {
  const isMatch = globMatcher(glob.replace(/\/\*\*$/, ""), "doublestar");
  return (path) => path === glob || [path, ...ancestorsOf(path).slice(0, -1)].some(isMatch);
}

/** No engine matches a negation in linear time, so these globs get a time limit instead. */
function extendedMatcher(glob: string): PathTest {
  const isMatch = picomatch([glob, `${glob}/**`], { dot: true });
  const answers = new Map<string, boolean>();
  const test = (path: string): boolean => {
    try {
      return runInNewContext("isMatch(path)", { isMatch, path }, { timeout: MOST_MILLISECONDS }) === true;
    } catch (error) {
      throw new RunError(`The ignore glob ${glob} takes too long to match: write it without groups.`, { cause: error });
    }
  };
  return (path) => remember(answers, path, () => test(path));
}
