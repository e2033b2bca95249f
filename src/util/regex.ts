import { RE2JS } from "re2js";

/**
 * A regular expression from the repository, on Go's syntax and in linear time. Undefined if Go would refuse it.
 * @internal The package's types must not depend on a bundled library's.
 */
export function goRegex(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern);
  } catch {
    return undefined;
  }
}
