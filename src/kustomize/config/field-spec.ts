import { type Manifest, type Place, placeOf } from "../../model/index.js";
import { isList, isMapping, type KeyPath, remember, type Value, valueAt } from "../../util/index.js";
import { fail } from "../failure.js";
import { describe, type Gvk, hasGvk } from "../resources/id.js";
import type { BuildResource } from "../resources/resource.js";

/** Where a transformer writes. Lists on the way are entered. */
export interface FieldSpec extends Partial<Gvk> {
  readonly path: string;
  readonly create?: boolean;
}

interface FieldUpdate {
  /** Gets undefined for a field that is to be created. `path` is reused between calls. */
  readonly set: (value: Value | undefined, path: KeyPath) => Value | undefined;
  /** Whether this transformer honours a spec's `create`. */
  readonly creates?: boolean;
}

/** Splits at each delimiter that no backslash precedes. */
export function splitPath(path: string, delimiter: "/" | "."): string[] {
  const parts = path.split(delimiter === "/" ? /(?<!\\)\// : /(?<!\\)\./);
  return parts.slice(parts.length > 1 && !parts[0] ? 1 : 0).map((part) => part.replaceAll(`\\${delimiter}`, delimiter));
}

interface Step {
  readonly key: string;
  /** It ends in `[]`. */
  readonly wantsList: boolean;
}

const steps = new WeakMap<FieldSpec, readonly Step[]>();

function stepsOf(spec: FieldSpec): readonly Step[] {
  return remember(steps, spec, () => parseSteps(spec));
}

function parseSteps({ path }: FieldSpec): Step[] {
  return splitPath(path, "/").map((part) => ({ key: part.replace(/\[\]$/, ""), wantsList: part.endsWith("[]") }));
}

/** The item's manifest with every field that the specs name passed through `set`. All else stays shared. */
export function updateFields(item: BuildResource, specs: readonly FieldSpec[], update: FieldUpdate): Manifest {
  let { manifest } = item;
  for (const spec of specs) {
    if (!hasGvk(item.id, spec) || (!(update.creates && spec.create) && lacksField(manifest, spec))) continue;
    manifest = updateField(item, manifest, spec, update);
  }
  return manifest;
}

export function updateField(
  item: BuildResource,
  manifest: Manifest,
  spec: FieldSpec,
  { set, creates }: FieldUpdate,
): Manifest {
  const parts = stepsOf(spec);
  const path: (string | number)[] = [];
  const enter = (key: string | number, value: Value | undefined, depth: number): Value | undefined => {
    path.push(key);
    const next = visit(value, depth);
    path.pop();
    return next;
  };
  const visit = (value: Value | undefined, depth: number): Value | undefined => {
    const part = parts[depth];
    if (part === undefined) return set(value, path);
    if (value === undefined || value === null) return value;
    if (isList(value)) return mapList(value, (element, index) => enter(index, element, depth) ?? null);
    if (!isMapping(value)) return misshapen(item, path, "a mapping or a list");
    const { key, wantsList } = part;
    const old = valueAt(value, key);
    const create = creates && spec.create && !wantsList;
    if (old === undefined && !create) return value;
    const blank = wantsList ? [] : depth + 1 < parts.length ? {} : undefined;
    const next = enter(key, create || wantsList ? (old ?? blank) : old, depth + 1);
    return next === old ? value : { ...value, [key]: next };
  };
  return visit(manifest, 0) as Manifest;
}

/** Most specs name a field that the object lacks, which is quicker to see than to walk. */
export function lacksField(manifest: Manifest, spec: FieldSpec): boolean {
  return lacks(manifest, stepsOf(spec), 0);
}

function lacks(start: Value | undefined, parts: readonly Step[], from: number): boolean {
  let value = start;
  for (let depth = from; value !== undefined; depth++) {
    const part = parts[depth];
    if (part === undefined || typeof value !== "object" || value === null) return false;
    if (isList(value)) return allLack(value, parts, depth);
    value = value[part.key];
  }
  return true;
}

/** Apart, because a closure in the loop above would cost an allocation at each step. */
function allLack(items: readonly Value[], parts: readonly Step[], from: number): boolean {
  return items.every((item) => lacks(item, parts, from));
}

/** As `map`, but gives the same list if no element changes. */
export function mapList(list: readonly Value[], change: (element: Value, index: number) => Value): readonly Value[] {
  const next = list.map(change);
  return next.every((element, index) => element === list[index]) ? list : next;
}

export function misshapen(item: BuildResource, path: KeyPath, expected: string): never {
  return fail(`${path.join(".")} of ${describe(item.id)} must be ${expected}`, placeOf(item.resource, ...path), {
    // Only since then does `images` look into `spec.volumes`.
    sinceKustomize5: path[0] === "spec" && path[1] === "volumes",
  });
}

/** Appends the specs that the list does not cover yet. */
export function mergeSpecs(
  specs: readonly FieldSpec[],
  more: readonly FieldSpec[],
  place: Place,
): readonly FieldSpec[] {
  const merged = [...specs];
  for (const spec of more) {
    const known = merged.find(
      ({ group = "", version = "", kind = "", path }) => path === spec.path && hasGvk({ group, version, kind }, spec),
    );
    if (!known) merged.push(spec);
    else if (!known.create !== !spec.create) fail(`two field specs for ${spec.path} disagree about create`, place);
  }
  return merged;
}
