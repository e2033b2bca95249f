import { type Manifest, type ObjectId, type Place, type Resource, within } from "../model/index.js";
import { isList, isMapping, stringAt, type Value, valueAt } from "../util/index.js";

export function kindOf(manifest: Manifest): string {
  return typeof manifest.kind === "string" ? manifest.kind : "";
}

export function apiVersionOf(manifest: Manifest): string {
  return typeof manifest.apiVersion === "string" ? manifest.apiVersion : "";
}

export function groupOf(manifest: Manifest): string {
  const apiVersion = apiVersionOf(manifest);
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

export function versionOf(manifest: Manifest): string {
  const apiVersion = apiVersionOf(manifest);
  return apiVersion.slice(apiVersion.indexOf("/") + 1);
}

export function nameOf(manifest: Manifest): string {
  return metadataText(manifest, "name");
}

/** The namespace as the manifest has it, or empty if it has none. */
export function namespaceOf(manifest: Manifest): string {
  return metadataText(manifest, "namespace");
}

function metadataText({ metadata }: Manifest, key: string): string {
  const value = isMapping(metadata) ? metadata[key] : undefined;
  return typeof value === "object" || value === undefined ? "" : String(value);
}

export function annotationOf(manifest: Manifest, key: string): string | undefined {
  const value = valueAt(manifest, "metadata", "annotations", key);
  return typeof value === "object" || value === undefined ? undefined : String(value);
}

export function labelOf(manifest: Manifest, key: string): string | undefined {
  return stringAt(manifest, "metadata", "labels", key);
}

export function isKind(manifest: Manifest, group: string, kind: string): boolean {
  return manifest.kind === kind && groupOf(manifest) === group;
}

/** The identity of a namespaced object. */
export function idOf(manifest: Manifest, defaultNamespace = ""): ObjectId {
  return {
    group: groupOf(manifest),
    kind: kindOf(manifest),
    namespace: namespaceOf(manifest) || defaultNamespace,
    name: nameOf(manifest),
  };
}

/** The documents of a file that have a `kind`, with Lists unwrapped. It judges nothing: builds do that. */
export function resourcesIn(documents: readonly Value[], file: string): Resource[] {
  const unwrap = (manifest: Value, place: Place): Resource[] => {
    if (!isMapping(manifest) || !kindOf(manifest)) return [];
    const { items } = manifest;
    if (!kindOf(manifest).endsWith("List") || !isList(items)) return [{ manifest, origin: { place } }];
    return items.flatMap((item, index) => unwrap(item, within(place, "items", index)));
  };
  return documents.flatMap((manifest, document) => unwrap(manifest, { file, document }));
}
