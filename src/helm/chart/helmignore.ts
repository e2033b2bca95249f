import { globMatcher } from "../../tree/glob.js";
import { baseName } from "../../tree/paths.js";

export type IgnoreTest = (path: string, isDirectory: boolean) => boolean;

/**
 * Reads a `.helmignore` (Helm's `pkg/ignore/rules.go`), or gives the line that Helm refuses. Unlike in git, any rule that
 * applies ignores the path, and a negated rule applies to all that it does not match.
 */
export function parseHelmignore(text: string): IgnoreTest | number {
  const rules: IgnoreTest[] = [(path) => /^templates\/\.[^/]+$/.test(path)];
  for (const [index, line] of text.split("\n").entries()) {
    const rule = line.trim();
    if (rule === "" || rule.startsWith("#")) continue;
    if (rule.includes("**")) return index + 1;
    const pattern = rule.replace(/^!/, "").replace(/\/$/, "");
    const glob = pattern.replace(/^\//, "");
    const fits = /[*?[\\]/.test(glob) ? globMatcher(glob, "path") : (path: string): boolean => path === glob;
    const matches: IgnoreTest = (path, isDirectory) =>
      (isDirectory || !rule.endsWith("/")) && fits(pattern.includes("/") ? path : baseName(path));
    rules.push((path, isDirectory) => matches(path, isDirectory) !== rule.startsWith("!"));
  }
  return (path, isDirectory) => rules.some((applies) => applies(path, isDirectory));
}
