import { nameOf } from "../../kubernetes/manifest.js";
import { idKey, type Manifest, type Owner, type Tree } from "../../model/index.js";
import { directoryOf } from "../../plan/roots.js";
import { baseName, isInside, joinPath, parentOf } from "../../tree/paths.js";
import { type Mapping, mappingAt } from "../../util/index.js";
import { freeName, manifestText, withManifest, withScanListed } from "./listing.js";
import { linkFrom } from "./relink.js";

/** Where a new owner's files go: beside the folder of all clusters, or beside the directory of this one. */
export type DirectoryChoice = "apart" | "beside";

/** A free directory for a new owner that `parent` will apply. */
export function newDirectory(
  parent: Owner,
  name: string,
  choice: DirectoryChoice,
  isTaken: (path: string) => boolean,
): string {
  const from = directoryOf(parent);
  const top = parent.top.source?.directory ?? ".";
  if (from === top) return freeName(joinPath(top, name), isTaken);
  if (choice === "beside") return freeName(`${from}-${name}`, isTaken);
  const folder = parentOf(from) === top ? top : parentOf(parentOf(from));
  return freeName(joinPath(folder, name, baseName(from)), isTaken);
}

/** The path under which a source that serves `model` has a directory of the repository. */
export function sourcePath(model: Owner, directory: string): string {
  return joinPath(model.sources[0]?.path ?? ".", linkFrom(directoryOf(model), directory));
}

/** A name that no object of the same kind has beside `model`, nor any of the owners that are being added. */
export function newName({ id, home }: Owner, wanted: string, added: readonly string[] = []): string {
  return freeName(
    wanted,
    (name) => name === id.name || added.includes(name) || home.objects.has(idKey({ ...id, name })),
  );
}

/** A manifest of the same kind as `model`, and in its namespace. */
export function ownerLike({ id, resource }: Owner, metadata: Mapping, spec: Mapping): Manifest {
  const { apiVersion, kind } = resource.manifest;
  return { apiVersion, kind, metadata: { name: metadata.name, namespace: id.namespace, ...metadata }, spec };
}

/** The tree with the manifest of a new owner, which builds `directory`, where `parent` applies it. */
export function withOwner(tree: Tree, parent: Owner, manifest: Manifest, directory: string): Tree {
  const from = directoryOf(parent);
  const file = `${freeName(joinPath(from, nameOf(manifest)), (it) => tree.kind(`${it}.yaml`) !== undefined)}.yaml`;
  return withManifest(isInside(directory, from) ? withScanListed(tree, parent) : tree, file, manifestText(manifest));
}

/** Those of the fields that an owner's spec has. */
export function specFields({ resource }: Owner, fields: readonly string[]): Mapping {
  return Object.fromEntries(
    Object.entries(mappingAt(resource.manifest, "spec") ?? {}).filter(([key]) => fields.includes(key)),
  );
}
