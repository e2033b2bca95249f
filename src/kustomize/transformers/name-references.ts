import { placeOf } from "../../model/index.js";
import {
  groupBy,
  isList,
  isMapping,
  type KeyPath,
  listAt,
  remember,
  stringAt,
  type Value,
  valueAt,
} from "../../util/index.js";
import type { NameReference } from "../config/defaults.js";
import { type FieldSpec, lacksField, mapList, misshapen, updateField } from "../config/field-spec.js";
import { fail } from "../failure.js";
import { CLUSTER, describe, type Gvk, hasGvk } from "../resources/id.js";
import { type BuildResource, changed, originalId } from "../resources/resource.js";
import type { ResourceMap } from "../resources/resource-map.js";

interface ReferenceRule {
  readonly target: Partial<Gvk>;
  readonly spec: FieldSpec;
}

interface Index {
  /** The renamed objects, keyed by previous name and then by present scope. */
  readonly renamed: Map<string, Map<string, BuildResource[]>>;
  /** The earlier names that are no longer the present ones. */
  readonly replaced: Set<string>;
  /** For each original scope, the present scopes of its objects. */
  readonly moves: Map<string, Set<string>>;
}

const rulesByKind = new WeakMap<readonly NameReference[], ReadonlyMap<string, readonly ReferenceRule[]>>();

/** The rules for each kind of referrer. Those under the empty kind hold for all. */
function rulesOf(references: readonly NameReference[]): Map<string, ReferenceRule[]> {
  const rules = references.flatMap(({ target, specs }) => specs.map((spec) => ({ target, spec })));
  const byKind = groupBy(rules, ({ spec }) => spec.kind ?? "");
  for (const [kind, own] of byKind) if (kind) own.push(...(byKind.get("") ?? []));
  return byKind;
}

/** Makes each field that names another object follow that object's renames. */
export function fixNameReferences(items: ResourceMap, references: readonly NameReference[]): void {
  const byKind = remember(rulesByKind, references, () => rulesOf(references));
  let index: Index | undefined;
  items.update((referrer) => {
    // A spec selects by the original kind, which a patch may have changed since.
    const id = originalId(referrer);
    let item = referrer;
    for (const rule of byKind.get(id.kind) ?? byKind.get("") ?? []) {
      if (!hasGvk(id, rule.spec) || lacksField(item.manifest, rule.spec)) continue;
      index ??= indexOf(items);
      item = follow(item, rule, index);
    }
    return item;
  });
}

function indexOf(items: ResourceMap): Index {
  const index: Index = { renamed: new Map(), replaced: new Set(), moves: new Map() };
  for (const { item } of items.slots) {
    remember(index.moves, originalId(item).scope, () => new Set()).add(item.id.scope);
    for (const name of new Set(item.previousIds.map((id) => id.name))) {
      const byScope = remember(index.renamed, name, () => new Map<string, BuildResource[]>());
      remember(byScope, item.id.scope, () => []).push(item);
      if (name !== item.id.name) index.replaced.add(name);
    }
  }
  return index;
}

function follow(referrer: BuildResource, rule: ReferenceRule, index: Index): BuildResource {
  let first: KeyPath | undefined;
  const rename = (value: Value, path: KeyPath): Value => {
    if (value === null) return value;
    if (isList(value)) return mapList(value, (element, position) => rename(element, [...path, position]));
    const name = isMapping(value) ? value.name : value;
    if (name === undefined) misshapen(referrer, path, "a name, or a mapping that has one");
    const namespace = valueAt(value, "namespace");
    const wanted = { name: String(name), namespace: namespace === undefined ? undefined : String(namespace) };
    // A bare name has no namespace to follow.
    const mayChange = (isMapping(value) ? index.renamed : index.replaced).has(wanted.name);
    const found = mayChange ? referral(referrer, wanted, rule, index) : [];
    const id = found[0]?.id;
    if (!id) return value;
    if (found.some((other) => other.id.name !== id.name || (isMapping(value) && other.id.namespace !== id.namespace))) {
      fail(
        `${describe(referrer.id)} names ${wanted.name}, which could be more than one object`,
        placeOf(referrer.resource, ...path),
      );
    }
    const moves = isMapping(value) && id.namespace !== "" && id.namespace !== namespace;
    if (id.name === wanted.name && !moves) return value;
    first ??= [...path];
    return isMapping(value) ? { ...value, name: id.name, ...(moves && { namespace: id.namespace }) } : id.name;
  };
  const set = (value: Value | undefined, path: KeyPath): Value | undefined =>
    value === undefined ? value : rename(value, path);
  const manifest = updateField(referrer, referrer.manifest, rule.spec, { set });
  return first ? changed(referrer, manifest, placeOf(referrer.resource, ...first)) : referrer;
}

/** The objects that a reference may mean, narrowed as kustomize narrows them. */
function referral(
  referrer: BuildResource,
  wanted: { name: string; namespace?: string },
  rule: ReferenceRule,
  index: Index,
): BuildResource[] {
  const own = referrer.id.scope;
  const byScope = index.renamed.get(wanted.name) ?? new Map<string, BuildResource[]>();
  const visible = own === CLUSTER ? undefined : [...new Set([own, CLUSTER, ...subjectNamespaces(referrer)])];
  let found = visible ? visible.flatMap((scope) => byScope.get(scope) ?? []) : [...byScope.values()].flat();
  // A subject's namespace is compared as written, so `default` does not reach an object that names none.
  found = found.filter(({ id }) => !visible || id.namespace !== "" || id.scope === own || id.scope === CLUSTER);
  if (wanted.namespace !== undefined) {
    const moved = index.moves.get(wanted.namespace);
    const isOriginal = moved !== undefined && (visible?.some((scope) => moved.has(scope)) ?? true);
    found = found.filter((item) => (isOriginal ? originalId(item) : item.id).scope === wanted.namespace);
  }
  const kinds = rule.spec.path.endsWith("roleRef/name") ? [rule.target, roleOf(referrer)] : [rule.target];
  found = found.filter(
    ({ id, previousIds }) =>
      kinds.every((kind) => previousIds.some((old) => hasGvk(old, kind))) &&
      (own === CLUSTER || id.scope === CLUSTER || id.scope === own || id.kind === "ServiceAccount"),
  );
  for (const orEmpty of [true, false]) {
    if (found.length > 1) found = found.filter((item) => sharesAffixes(item, referrer, orEmpty));
  }
  return found;
}

function subjectNamespaces({ id, manifest }: BuildResource): string[] {
  return (id.kind === "RoleBinding" ? listAt(manifest, "subjects") : [])
    .filter((subject) => stringAt(subject, "kind") === "ServiceAccount")
    .flatMap((subject) => stringAt(subject, "namespace") ?? []);
}

function roleOf({ manifest }: BuildResource): Partial<Gvk> {
  const [group, kind] = [stringAt(manifest, "roleRef", "apiGroup"), stringAt(manifest, "roleRef", "kind")];
  return group === undefined || kind === undefined ? {} : { group, kind };
}

/** Whether two objects last went through the same overlays, as far as their prefixes and suffixes tell. */
function sharesAffixes(a: BuildResource, b: BuildResource, orEmpty: boolean): boolean {
  return (["prefixes", "suffixes"] as const).every((side) => {
    const shorter = Math.min(a[side].length, b[side].length);
    if (shorter === 0) return orEmpty || a[side].length === b[side].length;
    return a[side].slice(-shorter).join() === b[side].slice(-shorter).join();
  });
}
