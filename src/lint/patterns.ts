import type { Graph, ObjectId, Owner } from "../model/index.js";
import { nearMiss, RunError } from "../util/index.js";

/** `Kind/name` or `Kind/namespace/name`, with `*` wildcards and an optional `@cluster`. */
export type Pattern = (id: ObjectId, cluster: string) => boolean;

/** Undefined if the text is no pattern. `Kind/name` matches in any namespace, and `*` alone matches all. */
export function tryPattern(text: string): Pattern | undefined {
  const whole = text.trim();
  const at = whole.lastIndexOf("@");
  // The reference of an unknown may hold an `@` of its own.
  const readings = [reading(whole, "*"), at > 0 ? reading(whole.slice(0, at), whole.slice(at + 1)) : undefined];
  if (!readings.some(Boolean)) return undefined;
  return (id, cluster) => readings.some((matches) => matches?.(id, cluster));
}

function reading(object: string, cluster: string): Pattern | undefined {
  const [, kind, rest = ""] = /^([\w*]+)\/(.+)$/.exec(object === "*" ? "*/*" : object) ?? [];
  if (kind === undefined) return undefined;
  const [isKind, isName, isCluster] = [wildcard(kind.toLowerCase()), wildcard(rest), wildcard(cluster)];
  const hasNamespace = rest.includes("/");
  return (id, on) =>
    isKind(id.kind.toLowerCase()) &&
    isCluster(on) &&
    isName(hasNamespace && id.namespace ? `${id.namespace}/${id.name}` : id.name);
}

export function parsePattern(text: string): Pattern {
  const pattern = tryPattern(text);
  if (pattern) return pattern;
  throw new RunError(`"${text}" is not a pattern: write Kind/name or Kind/namespace/name, optionally with @cluster.`);
}

/** The test for `--owner`. A pattern that matches no owner is taken for a slip. */
export function ownerMatcher(pattern: string, graphs: readonly Graph[]): (owner: Owner) => boolean {
  const matches = parsePattern(pattern);
  const test = ({ id, home, cluster }: Owner): boolean => matches(id, home.name) || matches(id, cluster.name);
  const owners = graphs.flatMap((graph) => graph.owners);
  if (pattern === "*" || owners.some(test)) return test;
  const names = owners.flatMap(({ id, name }) => [name, `${id.kind}/${id.name}`]);
  const meant = nearMiss(pattern, names);
  throw new RunError(
    `No owner matches ${pattern}: ${meant ? `did you mean ${meant}?` : "gitops-lint graph lists them."}`,
  );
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
