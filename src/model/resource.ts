import { remember } from "../util/memo.js";
import { isList, isSameValue, type KeyPath, type Mapping, stringAt, type Value, valueAt } from "../util/value.js";
import { type Place, within } from "./place.js";

export type Manifest = Mapping;

/** A manifest as rendered so far, with where it came from. */
export interface Resource {
  readonly manifest: Manifest;
  readonly origin: Origin;
  /** Rests on a guess, such as a cluster that is not in the repository. Never the ground of an error. */
  readonly assumed?: boolean;
}

export interface Origin {
  /** The document, List item or generator entry that declares it. */
  readonly place: Place;
  /** The latest change by a patch or transformer. */
  readonly edit?: Edit;
  /** The outermost kustomization entry that brought it in. */
  readonly via?: Inclusion;
  /** Made from part of another resource: the fields under `mirrors` are written under `at` in it. */
  readonly template?: { readonly resource: Resource; readonly at: KeyPath; readonly mirrors: KeyPath };
  /** What made it, if not a plain manifest. A `ksops` object reaches the cluster decrypted. */
  readonly generator?: "configMapGenerator" | "secretGenerator" | "ksops" | "helm";
  /** Set on the objects of a chart. */
  readonly chart?: ChartOrigin;
  /** The variables that stayed as they were written, so that a child does not take them for its own. */
  readonly unresolvedVariables?: ReadonlySet<string>;
}

export interface ChartOrigin {
  /** The identity of the unknown that stands for the chart where it is not rendered. */
  readonly identity: string;
  /** The chart's name. */
  readonly name: string;
  /** As Helm names it: `app/charts/db/templates/claim.yaml`. */
  readonly template: string;
  /** It comes from `crds/`, which Helm installs but never deletes. */
  readonly inCrds: boolean;
  /** It is rendered only if the cluster serves an API of which the repository shows no CRD. */
  readonly conditional: boolean;
  /** The fields that hold a stand-in for something random, looked up or encrypted. */
  readonly tainted: readonly KeyPath[];
  /** Those of them that differ on each render. */
  readonly random: readonly KeyPath[];
}

export interface Edit {
  readonly before: Manifest;
  readonly after: Manifest;
  readonly place: Place;
  /** Set if `place` spells out the object from this path down: `[]` for a merge patch, the target for a JSON patch's value. */
  readonly mirrors?: KeyPath;
  readonly previous?: Edit;
}

export interface Inclusion {
  /** The list item, such as `resources[2]`. */
  readonly place: Place;
  /** The repository path or URL that the item names. */
  readonly target: string;
  readonly inner?: Inclusion;
}

/** The entries that bring something in, from the outermost. */
export function inclusionsOf({ via }: { readonly via?: Inclusion }): Inclusion[] {
  return via ? [via, ...inclusionsOf({ via: via.inner })] : [];
}

/** What changed a resource, from the latest. */
export function editsOf({ origin }: Resource): Edit[] {
  const edits: Edit[] = [];
  for (let edit = origin.edit; edit; edit = edit.previous) edits.push(edit);
  return edits;
}

/** The resource with a new manifest, remembering what changed it. */
export function edited(resource: Resource, after: Manifest, place: Place, mirrors?: KeyPath): Resource {
  if (after === resource.manifest) return resource;
  const edit: Edit = { before: resource.manifest, after, place, mirrors, previous: resource.origin.edit };
  return derived(resource, after, edit, resource.origin.via);
}

/** The resource as an overlay's entry brings it in. */
export function included(resource: Resource, via: Inclusion | undefined): Resource {
  return derived(resource, resource.manifest, resource.origin.edit, via);
}

/** Spelt out, because this runs for each object at each overlay, and a spread that adds a field is slow. */
function derived({ origin, assumed }: Resource, manifest: Manifest, edit?: Edit, via?: Inclusion): Resource {
  const { place, template, generator, chart, unresolvedVariables } = origin;
  return { manifest, origin: { place, edit, via, template, generator, chart, unresolvedVariables }, assumed };
}

/** The manifest before any patch or transformer. */
export function unedited({ manifest, origin }: Resource): Manifest {
  let first = origin.edit;
  while (first?.previous) first = first.previous;
  return first?.before ?? manifest;
}

/** The place that last set a field, be it in a patch. With no path, the declaration. */
export function placeOf({ origin }: Resource, ...field: KeyPath): Place {
  let path = field;
  for (let edit = field.length > 0 ? origin.edit : undefined; edit; edit = edit.previous) {
    if (leavesAlone(edit, path)) continue;
    const earlier = pathBefore(edit, path);
    if (!isSameValue(valueAt(edit.before, ...earlier), valueAt(edit.after, ...path))) {
      return edit.mirrors ? within(edit.place, ...below(edit.mirrors, path)) : edit.place;
    }
    path = earlier;
  }
  const { template } = origin;
  if (template && path.length > 0)
    return inTemplate(template.resource, template.at.concat(below(template.mirrors, path)));
  return within(origin.place, ...path);
}

const templatePlaces = new WeakMap<Resource, Map<string, Place>>();

/** All that is made from one template asks it the same. */
function inTemplate(template: Resource, path: KeyPath): Place {
  const known = remember(templatePlaces, template, () => new Map());
  return remember(known, path.join("\0"), () => placeOf(template, ...path));
}

/** An edit shares all that it does not touch. */
function leavesAlone({ before, after }: Edit, path: KeyPath): boolean {
  let old: Value | undefined = before;
  let next: Value | undefined = after;
  for (const key of path) {
    if (typeof old !== "object" || typeof next !== "object" || !old || !next) return false;
    old = (old as Mapping)[key];
    next = (next as Mapping)[key];
    if (old === next) return true;
  }
  return false;
}

function below(prefix: KeyPath, path: KeyPath): KeyPath {
  return prefix.every((key, index) => String(key) === String(path[index])) ? path.slice(prefix.length) : [];
}

/** A merge patch reorders lists, so a named item is followed to the index that it had. */
function pathBefore({ before, after }: Edit, path: KeyPath): KeyPath {
  if (path.every((key) => typeof key === "string")) return path;
  let [old, current]: (Value | undefined)[] = [before, after];
  return path.map((key) => {
    current = valueAt(current, key);
    const name = stringAt(current, "name");
    const index = isList(old) && name !== undefined ? old.findIndex((item) => stringAt(item, "name") === name) : -1;
    const oldKey = index < 0 ? key : index;
    old = valueAt(old, oldKey);
    return oldKey;
  });
}
