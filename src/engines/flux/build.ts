import { build } from "../../kustomize/build.js";
import { kustomizationsIn } from "../../kustomize/file-name.js";
import type { Overrides } from "../../kustomize/options.js";
import {
  type Build,
  type Place,
  type Placed,
  placeOf,
  type Resource,
  type Settings,
  type Tree,
} from "../../model/index.js";
import { joinPath } from "../../tree/paths.js";
import type { KeyPath } from "../../util/index.js";
import { scan } from "./scan.js";
import type { KustomizationSpec } from "./spec.js";

export interface PathRequest {
  /** The artifact, and a directory in it. */
  readonly tree: Tree;
  readonly directory: string;
  readonly repository: Tree;
  readonly place: Place;
  readonly overrides?: Overrides;
  /** Absent where remote bases need not be read. */
  readonly remotes?: Settings;
}

/** Builds a directory as kustomize-controller does: its kustomization if it has one, else all that a scan finds. */
export function buildPath({ tree, directory, repository, place, overrides, remotes }: PathRequest): Build {
  if (kustomizationsIn(tree, directory).length > 0)
    return build(tree, directory, { place, overrides, remotes, lenient: true });
  const { paths, dropped, unknowns } = scan(tree, directory, repository);
  const built = build(tree, directory, { place, overrides, remotes, lenient: true, scanned: paths });
  return { ...built, dropped: [...dropped, ...built.dropped], unknowns: [...unknowns, ...built.unknowns] };
}

/** The fields of a Kustomization that Flux merges into the kustomization at its path. */
export function overridesOf(owner: Resource, spec: KustomizationSpec, tree: Tree, directory: string): Overrides {
  const placed = <T>(value: T, ...path: KeyPath): Placed<T> => ({ value, place: placeOf(owner, "spec", ...path) });
  const text = (field: "targetNamespace" | "namePrefix" | "nameSuffix"): Placed<string> | undefined =>
    spec[field] ? placed(spec[field], field) : undefined;
  return {
    namespace: text("targetNamespace"),
    namePrefix: text("namePrefix"),
    nameSuffix: text("nameSuffix"),
    patches: spec.patches.map((patch, index) => placed(patch, "patches", index)),
    images: spec.images.map((image, index) => placed(image, "images", index)),
    components: spec.components
      .map((component, index) => placed(component, "components", index))
      .filter(({ value }) => !spec.ignoreMissingComponents || tree.kind(joinPath(directory, value))),
  };
}
