/** A parsed YAML or JSON value. Values are shared between builds and revisions, so they are never changed in place. */
export type Value = null | boolean | number | string | readonly Value[] | Mapping;

export interface Mapping {
  readonly [key: string]: Value | undefined;
}

export type KeyPath = readonly (string | number)[];

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is readonly Value[] {
  return Array.isArray(value);
}

export function valueAt(value: Value | undefined, ...path: KeyPath): Value | undefined {
  return follow(value, path);
}

export function stringAt(value: Value | undefined, ...path: KeyPath): string | undefined {
  const found = follow(value, path);
  return typeof found === "string" ? found : undefined;
}

export function mappingAt(value: Value | undefined, ...path: KeyPath): Mapping | undefined {
  const found = follow(value, path);
  return isMapping(found) ? found : undefined;
}

/** The list at a path, or an empty one. */
export function listAt(value: Value | undefined, ...path: KeyPath): readonly Value[] {
  const found = follow(value, path);
  return isList(found) ? found : [];
}

function follow(value: Value | undefined, path: KeyPath): Value | undefined {
  let current = value;
  for (let depth = 0; depth < path.length; depth++) {
    if (typeof current !== "object" || current === null) return undefined;
    const key = path[depth] as string;
    if (Array.isArray(current)) current = current[Number(key)];
    else current = Object.hasOwn(current, key) ? (current as Mapping)[key] : undefined;
  }
  return current;
}

/** A copy with one field set, or removed if `next` is undefined. All that is off the path stays shared. */
export function withValue(mapping: Mapping, path: KeyPath, next: Value | undefined): Mapping {
  const copy = (current: Value | undefined, depth: number): Value | undefined => {
    const key = path[depth];
    if (key === undefined) return next;
    const child = copy(valueAt(current, key), depth + 1);
    if (isList(current)) return current.toSpliced(Number(key), 1, ...(child === undefined ? [] : [child]));
    const fields = isMapping(current) ? current : {};
    if (child !== undefined) return { ...fields, [key]: child };
    const { [key]: _removed, ...rest } = fields;
    return rest;
  };
  return mappingAt(copy(mapping, 0)) ?? {};
}

/** Visits every scalar. `path` is reused between calls: copy it to keep it. */
export function forEachLeaf(value: Value | undefined, visit: (leaf: Value, path: KeyPath) => void): void {
  const path: (string | number)[] = [];
  const walk = (current: Value | undefined): void => {
    if (current === undefined) return;
    if (typeof current !== "object" || current === null) {
      visit(current, path);
      return;
    }
    const depth = path.length;
    if (isList(current)) {
      for (let index = 0; index < current.length; index++) {
        path[depth] = index;
        walk(current[index]);
      }
    } else {
      for (const key of Object.keys(current)) {
        path[depth] = key;
        walk(current[key]);
      }
    }
    if (path.length > depth) path.pop();
  };
  walk(value);
}

/** Deep equality. Node's own also looks at prototypes and symbols, which takes several times as long. */
export function isSameValue(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, index) => isSameValue(item, b[index]));
  if (!isMapping(a) || !isMapping(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isSameValue(a[key], b[key]))
  );
}

/** A path as a message names it: `spec.dependsOn[0].name`. */
export function fieldName(path: KeyPath): string {
  return path.map((key, depth) => (typeof key === "number" ? `[${key}]` : `${depth > 0 ? "." : ""}${key}`)).join("");
}
