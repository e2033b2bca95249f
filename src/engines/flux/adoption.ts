import { nameOf, namespaceOf } from "../../kubernetes/manifest.js";
import {
  isUnresolvedText,
  type Lookup,
  type Manifest,
  type RenderContext,
  type Resource,
  type Root,
  type Tree,
} from "../../model/index.js";
import { isInside, joinPath } from "../../tree/paths.js";
import { remember } from "../../util/index.js";
import { isFluxInstance } from "./api.js";
import { isInstance, mayInstall } from "./components.js";
import { isSyncFile, pathOf } from "./roots/found.js";
import { instanceRoots } from "./roots/instance.js";
import { instanceSpec } from "./spec.js";

/** People append objects of their own to the sync file. */
function isNamedByBootstrap({ manifest }: Resource): boolean {
  return nameOf(manifest) === namespaceOf(manifest);
}

function isComponent({ origin }: Resource): boolean {
  return origin.place.file.endsWith("gotk-components.yaml");
}

function isSyncObject(resource: Resource): boolean {
  return isSyncFile(resource.origin.place.file) && isNamedByBootstrap(resource);
}

/**
 * Bootstrap's objects that the Flux Operator has taken over, because a FluxInstance is applied on their cluster. It
 * marks those that it installs against pruning, which is what lets a migration delete their files. flux-operator,
 * `internal/builder/build.go`, `generate`, with `annotationsTmpl`.
 */
export function adoptedByOperator(resources: readonly Resource[], lookup: Lookup): ReadonlySet<Manifest> {
  const components = resources.filter(isComponent);
  const sync = resources.filter(isSyncObject);
  if (components.length + sync.length === 0) return new Set();
  const instances = ["FluxInstance", "HelmRelease"].flatMap((kind) => lookup.filter(kind, isInstance));
  if (instances.length === 0) return new Set();
  // A release's values may lie elsewhere, and nearly always have a sync.
  const syncs = instances.some(({ manifest }) => !isFluxInstance(manifest) || instanceSpec(manifest).sync.url);
  const isInstalled = (resource: Resource): boolean => instances.some((instance) => mayInstall(instance, resource));
  return new Set([...components.filter(isInstalled), ...(syncs ? sync : [])].map(({ manifest }) => manifest));
}

const instancesIn = new WeakMap<Tree, Root[]>();

/**
 * The operator's migration guide applies the FluxInstance by hand, and may commit it only with the removal of
 * bootstrap's files. So one that is meant for this root may be live, though no owner has applied it.
 */
export function adoptionByHand(live: Resource, { tree, root }: RenderContext): string | undefined {
  if (!isComponent(live) && !isSyncObject(live)) return undefined;
  const hasInstance = remember(instancesIn, tree, () => instanceRoots(tree)).some(
    (other) => isMeantFor(other, root) && mayInstall(other.resource.origin.template?.resource, live),
  );
  return hasInstance ? "the FluxInstance has been applied by hand first" : undefined;
}

/** The operator takes over whatever its path. If that leads nowhere here, the place of its file tells the cluster. */
function isMeantFor({ resource, source }: Root, root: Root): boolean {
  const [path, own] = [pathOf(resource), pathOf(root.resource)];
  if (path === own || isUnresolvedText(path)) return true;
  return !source && isInside(resource.origin.place.file, joinPath(root.source?.directory ?? ".", own));
}
