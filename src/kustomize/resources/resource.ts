import {
  edited,
  type Failure,
  type Inclusion,
  included,
  type Manifest,
  type Place,
  type Resource,
} from "../../model/index.js";
import type { KeyPath } from "../../util/index.js";
import { type Id, identify } from "./id.js";
import { type SharedNode, updateSharedNodes } from "./shared-nodes.js";
import type { SourceDocument } from "./spelling.js";

/** An object in a build, with what kustomize remembers of it. Never changed, so overlays share it. */
export interface BuildResource {
  readonly resource: Resource;
  /** The resource's manifest. */
  readonly manifest: Manifest;
  readonly id: Id;
  /** Its identity before each transformer that may have renamed it, oldest first. Patches and references use these. */
  readonly previousIds: readonly Id[];
  readonly prefixes: readonly string[];
  readonly suffixes: readonly string[];
  /** Its name is to end in a hash of its content. */
  readonly hashed: boolean;
  /** The `vars` that read from it. */
  readonly vars: readonly string[];
  readonly documents: readonly SourceDocument[];
  readonly sharedNodes: readonly SharedNode[];
  /** Why it cannot be printed. That stops the build, unless a patch deletes it first. */
  readonly flaw?: Failure;
}

const NONE: readonly never[] = [];

export function newResource(resource: Resource, documents: readonly SourceDocument[] = NONE): BuildResource {
  const { manifest } = resource;
  const id = identify(manifest);
  return {
    resource,
    manifest,
    id,
    previousIds: NONE,
    prefixes: NONE,
    suffixes: NONE,
    hashed: false,
    vars: NONE,
    documents,
    sharedNodes: NONE,
    flaw: undefined,
  };
}

/** The fields are listed one by one, because this runs for each object at each step, and a spread is several times slower. */
export function revised(
  item: BuildResource,
  changes: Partial<Omit<BuildResource, "manifest" | "flaw">>,
): BuildResource {
  const { resource = item.resource, id = item.id, previousIds = item.previousIds } = changes;
  const { prefixes = item.prefixes, suffixes = item.suffixes, hashed = item.hashed, vars = item.vars } = changes;
  const { documents = item.documents, sharedNodes = item.sharedNodes } = changes;
  const { manifest } = resource;
  return {
    resource,
    manifest,
    id,
    previousIds,
    prefixes,
    suffixes,
    hashed,
    vars,
    documents,
    sharedNodes,
    flaw: item.flaw,
  };
}

/** The item with a new manifest. `place` and `mirrors` are as for `edited`. */
export function changed(item: BuildResource, after: Manifest, place: Place, mirrors?: KeyPath): BuildResource {
  const before = item.manifest;
  if (after === before) return item;
  const { manifest, sharedNodes } =
    item.sharedNodes.length > 0
      ? updateSharedNodes(item.sharedNodes, before, after)
      : { manifest: after, sharedNodes: NONE };
  const keepsId =
    manifest.metadata === before.metadata && manifest.kind === before.kind && manifest.apiVersion === before.apiVersion;
  const resource = edited(item.resource, manifest, place, mirrors);
  return revised(item, { resource, sharedNodes, id: keepsId ? item.id : identify(manifest) });
}

export function withPreviousId(item: BuildResource): BuildResource {
  return item.previousIds.at(-1) === item.id ? item : revised(item, { previousIds: [...item.previousIds, item.id] });
}

export function originalId(item: BuildResource): Id {
  return item.previousIds[0] ?? item.id;
}

export function hadId(item: BuildResource, test: (id: Id) => boolean): boolean {
  return test(item.id) || item.previousIds.some(test);
}

export function includedVia(item: BuildResource, via: Inclusion | undefined): BuildResource {
  const { resource } = item;
  if (via === resource.origin.via) return item;
  return revised(item, { resource: included(resource, via) });
}
