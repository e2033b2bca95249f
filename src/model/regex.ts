import { RE2JS } from "re2js";

/** A regular expression from the repository, on Go's syntax and in linear time. Undefined if Go would refuse it. */
export function goRegex(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern);
  } catch {
    return undefined;
  }
}
