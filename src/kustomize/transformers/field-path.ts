import { isList, isMapping, type KeyPath, type Value, valueAt } from "../../util/index.js";
import { splitPath } from "../config/field-spec.js";

/** Splits `spec.containers.[name=app].image`. Dots inside brackets do not split. */
export function splitFieldPath(path: string): string[] {
  const parts: string[] = [];
  let open: string[] = [];
  const close = (): void => {
    const joined = open.join(".");
    parts.push(open.length > 1 && !joined.includes("=") ? joined.replaceAll(/^\[+|\]+$/g, "") : joined);
    open = [];
  };
  for (const piece of splitPath(path, ".")) {
    open.push(piece);
    if (!open[0]?.startsWith("[") || piece.endsWith("]")) close();
  }
  if (open.length > 0) close();
  return parts;
}

/** The two sides of `[key=value]`. An empty key stands for the item itself. */
function filterOf(part: string): { key: string; value: string } | undefined {
  const [, key, value] = /^\[([^=]*)=(.*)\]$/s.exec(part) ?? [];
  return key === undefined || value === undefined ? undefined : { key, value };
}

function filteredText(element: Value, key: string): string | undefined {
  const field = key ? valueAt(element, key) : element;
  return field === undefined || (typeof field === "object" && field !== null) ? undefined : String(field);
}

/** The one field that a source's path names, if it is there. */
export function lookUpField(root: Value, parts: readonly string[]): KeyPath | undefined {
  const path: (string | number)[] = [];
  let node: Value | undefined = root;
  for (const part of parts.map((written) => written.trim()).filter(Boolean)) {
    const filter = filterOf(part);
    let key: string | number = part;
    if (isList(node)) {
      const matching = node.findIndex((element) => filter && filteredText(element, filter.key) === filter.value);
      key = part === "-" ? node.length - 1 : /^\d+$/.test(part) ? Number(part) : matching;
    }
    node = valueAt(node, key);
    if (node === undefined) return undefined;
    path.push(key);
  }
  return path;
}

export interface PathUpdate {
  /** Gets undefined for a field that is being created. */
  readonly set: (old: Value | undefined, path: KeyPath) => Value;
  readonly create: boolean;
  /** A filter's value is a regular expression that may match anywhere. */
  readonly matches: (pattern: string, text: string) => boolean;
  /** Goes on into the YAML or JSON that a string holds. */
  readonly descend: (text: string, parts: readonly string[]) => string | undefined;
}

/** A copy with every field that a target's path names passed through `set`. Undefined if it names none. */
export function updateMatches(
  node: Value | undefined,
  parts: readonly string[],
  update: PathUpdate,
  path: KeyPath = [],
): Value | undefined {
  const [part, ...rest] = parts;
  if (part === undefined) return update.set(node, path);
  if (typeof node === "string") return update.descend(node, parts);
  const filter = filterOf(part);
  const index = /^\d+$/.test(part) ? Number(part) : undefined;
  if (!filter && index === undefined && part !== "*") {
    const mapping = node ?? {};
    const old = valueAt(mapping, part);
    if (!isMapping(mapping) || (old === undefined && !update.create)) return undefined;
    const next = updateMatches(old, rest, update, [...path, part]);
    return next === undefined ? undefined : { ...mapping, [part]: next };
  }
  const list = node ?? [];
  if (!isList(list)) return undefined;
  const results = list.map((element, position) => {
    const text = filter && filteredText(element, filter.key);
    const isMatch = filter
      ? text !== undefined && update.matches(filter.value, text)
      : (index ?? position) === position;
    return isMatch ? updateMatches(element, rest, update, [...path, position]) : undefined;
  });
  if (results.some((result) => result !== undefined)) {
    return list.map((element, position) => (results[position] === undefined ? element : (results[position] ?? null)));
  }
  if (!update.create || !(filter || index === list.length)) return undefined;
  const fresh = filter && (filter.key ? { [filter.key]: filter.value } : filter.value);
  const created = updateMatches(fresh, rest, update, [...path, list.length]);
  return created === undefined ? undefined : [...list, created];
}
