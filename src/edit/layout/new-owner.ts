import { idKey, type Manifest, type Owner } from "../../model/index.js";
import { baseName, joinPath, parentOf } from "../../tree/paths.js";
import { type Mapping, mappingAt } from "../../util/index.js";
import { freeName } from "./listing.js";
import { linkFrom } from "./relink.js";

/** Where a new owner's files go: beside the folder of all clusters, or beside the directory of this one. */
export type DirectoryChoice = "apart" | "beside";

export function directoryOf({ sources }: Owner): string {
  return sources[0]?.directory ?? ".";
}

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

/** A manifest of the same kind as `model` and in its namespace, under a name that is free there. */
export function ownerLike(
  model: Owner,
  wanted: string,
  spec: Mapping,
  metadata: Mapping = {},
): { name: string; manifest: Manifest } {
  const { id, home, resource } = model;
  const name = freeName(wanted, (it) => home.objects.has(idKey({ ...id, name: it })) || it === id.name);
  const { apiVersion, kind } = resource.manifest;
  return { name, manifest: { apiVersion, kind, metadata: { name, namespace: id.namespace, ...metadata }, spec } };
}

/** Those of the fields that an owner's spec has. */
export function specFields({ resource }: Owner, fields: readonly string[]): Mapping {
  return Object.fromEntries(
    Object.entries(mappingAt(resource.manifest, "spec") ?? {}).filter(([key]) => fields.includes(key)),
  );
}
