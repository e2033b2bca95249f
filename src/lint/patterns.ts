import picomatch from "picomatch";
import { type ObjectId, RunError } from "../model/index.js";

/** `Kind/name` or `Kind/namespace/name`, with `*` wildcards and an optional `@cluster`. */
export type Pattern = (id: ObjectId, cluster: string) => boolean;

/** Undefined if the text is no pattern. `Kind/name` matches in any namespace, and `*` alone matches all. */
export function tryPattern(text: string): Pattern | undefined {
  const [, object = "", cluster = "*"] = /^([^@]*)(?:@(.+))?$/.exec(text.trim()) ?? [];
  const [kind = "", ...rest] = object.split("/");
  if (object !== "*" && (!kind || rest.length === 0 || rest.includes(""))) return undefined;
  const isKind = wildcard(kind.toLowerCase());
  const isCluster = wildcard(cluster);
  const isWholeName = wildcard(rest.join("/") || "*");
  const [isNamespace, isName] = [wildcard(rest[0] ?? ""), wildcard(rest.slice(1).join("/"))];
  return (id, on) =>
    isKind(id.kind.toLowerCase()) &&
    isCluster(on) &&
    (isWholeName(id.name) || (id.namespace !== "" && isNamespace(id.namespace) && isName(id.name)));
}

export function parsePattern(text: string): Pattern {
  const pattern = tryPattern(text);
  if (pattern) return pattern;
  throw new RunError(`"${text}" is not a pattern: write Kind/name or Kind/namespace/name, optionally with @cluster.`);
}

/** `*` is the only special character, and it also crosses `/`, which clusters and references hold. */
function wildcard(pattern: string): (text: string) => boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    let at = text.startsWith(first) ? first.length : -1;
    for (const part of parts) {
      const found = at < 0 ? -1 : text.indexOf(part, at);
      at = found < 0 ? -1 : found + part.length;
    }
    return at >= 0 && text.slice(at).endsWith(last);
  };
}

/** A test of repository paths against globs. A plain directory stands for all below it. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const cleaned = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, "")).filter(Boolean);
  return picomatch([...cleaned, ...cleaned.map((glob) => `${glob}/**`)], { dot: true });
}
