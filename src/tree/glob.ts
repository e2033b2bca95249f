import { RE2JS } from "re2js";
import { goRegex } from "../util/index.js";

/** Glob syntaxes differ in what a star crosses. Argo CD alone uses the first four. */
const DIALECTS = {
  /** `directory.include` and `exclude`. */
  directory: { any: ".", braces: true, globstar: false },
  /** A git generator's `directories`: Go's `path.Match`. */
  path: { any: "[^/]", braces: false, globstar: false },
  /** A git generator's `files`: a git pathspec. */
  pathspec: { any: ".", braces: false, globstar: false },
  /** The same with the controller's new file globbing, and a plugin's discovery. */
  doublestar: { any: "[^/]", braces: true, globstar: true },
  /** A line of `.gitignore` or `.sourceignore`. */
  gitignore: { any: "[^/]", braces: false, globstar: true },
  /** A chart's `.Files.Glob`, where two stars cross directories wherever they stand. */
  helm: { any: "[^/]", braces: true, globstar: false },
} as const;

const TOKEN = /\\.|\[[^\]]+\]|(?<=^|\/)\*\*(?:\/|$)|\*+|./gsu;

/** A test of whole paths, in linear time since the pattern is the repository's. A malformed one matches nothing. */
export function globMatcher(pattern: string, dialect: keyof typeof DIALECTS): (path: string) => boolean {
  const { any, braces, globstar } = DIALECTS[dialect];
  if (literalPrefix(pattern) === pattern) return (path) => path === pattern;
  const [before = "", after, more] = pattern.split("*");
  // The usual `apps/*` or `*.yaml` needs no engine, which is slow to load.
  if (after !== undefined && more === undefined && !/[?[{\\]/.test(pattern)) {
    const fits = (middle: string): boolean => any === "." || !middle.includes("/");
    return (path) =>
      path.length >= pattern.length - 1 &&
      path.startsWith(before) &&
      path.endsWith(after) &&
      fits(path.slice(before.length, path.length - after.length));
  }
  let depth = 0;
  const translate = (token: string): string => {
    if (globstar && token === "**/") return "(?:.*/)?";
    if (globstar && token === "**") return ".*";
    if (dialect === "helm" && token.startsWith("**")) return token.endsWith("/") ? ".*/" : ".*";
    if (token.startsWith("*")) return `${any}*${token.endsWith("/") ? "/" : ""}`;
    if (token === "?") return any;
    if (token.startsWith("[")) return dialect === "path" ? token : token.replace(/^\[!/, "[^");
    if (braces && token === "," && depth > 0) return "|";
    if (braces && (token === "{" || (token === "}" && depth > 0))) {
      depth += token === "{" ? 1 : -1;
      return token === "{" ? "(?:" : ")";
    }
    return RE2JS.quote(token.replace(/^\\(?=.)/s, ""));
  };
  const regex = goRegex(`(?s)${pattern.replace(TOKEN, translate)}`);
  const prefix = literalPrefix(pattern);
  return (path) => path.startsWith(prefix) && regex?.matches(path) === true;
}

/** What every match starts with. */
export function literalPrefix(pattern: string): string {
  return pattern.replace(/[*?[{\\].*/s, "");
}
