import {
  edited,
  type Failure,
  type Inclusion,
  included,
  type Manifest,
  type Place,
  type Resource,
} from "../model/index.js";
import type { KeyPath } from "../util/index.js";
import { type Id, identify } from "./id.js";
import { followLinks, type Link } from "./links.js";
import type { Writing } from "./spelling.js";

/** An object in a build, with what kustomize remembers of it. Never changed, so overlays share it. */
export interface Item {
  readonly resource: Resource;
  /** The resource's manifest. */
  readonly manifest: Manifest;
  readonly id: Id;
  /** Its identity before each transformer that may have renamed it, oldest first. Patches and references use these. */
  readonly earlier: readonly Id[];
  readonly prefixes: readonly string[];
  readonly suffixes: readonly string[];
  /** Its name is to end in a hash of its content. */
  readonly hashed: boolean;
  /** The `vars` that read from it. */
  readonly vars: readonly string[];
  readonly writings: readonly Writing[];
  readonly links: readonly Link[];
  /** Why it cannot be printed. That stops the build, unless a patch deletes it first. */
  readonly flaw?: Failure;
}

const NONE: readonly never[] = [];

export function newItem(resource: Resource, writings: readonly Writing[] = NONE): Item {
  const { manifest } = resource;
  const id = identify(manifest);
  return {
    resource,
    manifest,
    id,
    earlier: NONE,
    prefixes: NONE,
    suffixes: NONE,
    hashed: false,
    vars: NONE,
    writings,
    links: NONE,
    flaw: undefined,
  };
}

/** Spelt out, because this runs for each object at each step, and a spread is several times slower. */
export function revised(item: Item, changes: Partial<Omit<Item, "manifest" | "flaw">>): Item {
  const { resource = item.resource, id = item.id, earlier = item.earlier } = changes;
  const { prefixes = item.prefixes, suffixes = item.suffixes, hashed = item.hashed, vars = item.vars } = changes;
  const { writings = item.writings, links = item.links } = changes;
  const { manifest } = resource;
  return { resource, manifest, id, earlier, prefixes, suffixes, hashed, vars, writings, links, flaw: item.flaw };
}

/** The item with a new manifest. `place` and `mirrors` are as for `edited`. */
export function changed(item: Item, after: Manifest, place: Place, mirrors?: KeyPath): Item {
  const before = item.manifest;
  if (after === before) return item;
  const { manifest, links } =
    item.links.length > 0 ? followLinks(item.links, before, after) : { manifest: after, links: NONE };
  const keepsId =
    manifest.metadata === before.metadata && manifest.kind === before.kind && manifest.apiVersion === before.apiVersion;
  const resource = edited(item.resource, manifest, place, mirrors);
  return revised(item, { resource, links, id: keepsId ? item.id : identify(manifest) });
}

export function remembered(item: Item): Item {
  return item.earlier.at(-1) === item.id ? item : revised(item, { earlier: [...item.earlier, item.id] });
}

export function originalId(item: Item): Id {
  return item.earlier[0] ?? item.id;
}

export function hadId(item: Item, test: (id: Id) => boolean): boolean {
  return test(item.id) || item.earlier.some(test);
}

export function includedVia(item: Item, via: Inclusion | undefined): Item {
  const { resource } = item;
  if (via === resource.origin.via) return item;
  return revised(item, { resource: included(resource, via) });
}
