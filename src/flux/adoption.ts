import { nameOf, namespaceOf } from "../kubernetes/manifest.js";
import { type Lookup, type Manifest, mappingAt, type Resource } from "../model/index.js";
import { isFluxInstance } from "./api.js";
import { isSyncFile } from "./roots/found.js";
import { isInstanceRelease } from "./roots/instance-values.js";
import { instanceSpec } from "./spec.js";

function isInstance({ manifest }: Resource): boolean {
  return isFluxInstance(manifest) || (isInstanceRelease(manifest) && !mappingAt(manifest, "spec", "kubeConfig"));
}

/** People append objects of their own to the sync file. */
function isNamedByBootstrap({ manifest }: Resource): boolean {
  return nameOf(manifest) === namespaceOf(manifest);
}

/**
 * Bootstrap's objects that the Flux Operator has taken over, because a FluxInstance is applied on their cluster. It
 * marks the live ones against pruning, which is what lets a migration delete their files.
 */
export function adoptedByOperator(resources: readonly Resource[], lookup: Lookup): ReadonlySet<Manifest> {
  const fileOf = ({ origin }: Resource): string => origin.place.file;
  const components = resources.filter((resource) => fileOf(resource).endsWith("gotk-components.yaml"));
  const sync = resources.filter((resource) => isSyncFile(fileOf(resource)) && isNamedByBootstrap(resource));
  if (components.length + sync.length === 0) return new Set();
  const instances = ["FluxInstance", "HelmRelease"].flatMap((kind) => lookup.filter(kind, isInstance));
  if (instances.length === 0) return new Set();
  // A release's values may lie elsewhere, and nearly always have a sync.
  const syncs = instances.some(({ manifest }) => !isFluxInstance(manifest) || instanceSpec(manifest).sync.url);
  return new Set([...components, ...(syncs ? sync : [])].map(({ manifest }) => manifest));
}
