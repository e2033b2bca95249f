import { nameOf } from "../../../kubernetes/manifest.js";
import { build } from "../../../kustomize/build.js";
import type { HandApplied } from "../../../kustomize/outermost.js";
import {
  inclusionsOf,
  isUnresolvedText,
  type Resource,
  type Root,
  type Settings,
  type Tree,
} from "../../../model/index.js";
import { isInside } from "../../../tree/paths.js";
import { isNamedAs, remember, type Value, withValue } from "../../../util/index.js";
import { DEFAULT_NAMESPACE } from "../api.js";
import { kustomizationSpec, sourceSpec } from "../spec.js";
import { substitute } from "../substitution/substitute.js";
import { findAmong, loadVariables } from "../substitution/variables.js";
import {
  buildOf,
  contains,
  directoryOf,
  isSyncFile,
  pathOf,
  type RootCandidate,
  rootOf,
  siblingsOf,
  sourceAmong,
  topsFor,
} from "./found.js";

/** A declared Kustomization, with the directories and files through which it is included. */
interface RootPosition extends RootCandidate {
  readonly reachedFrom: readonly string[];
  /** The kustomization at its own path is the outermost that includes it. */
  readonly listsItself: boolean;
}

/** The Kustomizations in bootstrap's sync files. One that its own path leads to comes before a stray copy. */
export function bootstrapRoots(tree: Tree, kustomizations: readonly HandApplied[]): Root[] {
  const placements = kustomizations
    .filter(({ resource }) => isSyncFile(resource.origin.place.file))
    .map((declared) => placed(tree, declared))
    .filter(({ resource }) => nameOf(resource.manifest) === kustomizationSpec(resource.manifest).sourceRef.name);
  const isHome = (placement: RootPosition): number => Number(reaches(placement, placement));
  return placements.sort((a, b) => isHome(b) - isHome(a)).map((placement) => rootOf("bootstrap", placement));
}

/** Other Kustomizations whose build contains themselves, unless they are somebody's child. */
export function selfRoots(
  tree: Tree,
  settings: Settings,
  kustomizations: readonly HandApplied[],
  others: readonly Root[],
): Root[] {
  const builds = new Map<RootCandidate, ReturnType<typeof buildOf>>();
  const renders = (parent: RootCandidate, child: RootPosition): boolean => {
    if (!reaches(parent, child)) return false;
    const built = remember(builds, parent, () => buildOf(tree, parent));
    // A broken build must not hide its root, which is what reports the break.
    return (
      contains(built, child.resource) ||
      (built.failure !== undefined && parent === child && (isConventional(child) || child.listsItself))
    );
  };

  const placements = kustomizations
    .filter(({ resource }) => kustomizationSpec(resource.manifest).sourceRef.kind !== "ExternalArtifact")
    .map((declared) => placed(tree, declared))
    .filter((placement) => mayBeLocal(placement, settings));
  const roots: RootCandidate[] = others.flatMap(({ resource, source }) =>
    source ? { resource, top: source.directory } : [],
  );
  const taken = new Set(roots.map(directoryOf));
  // The outermost path first, so that a root is known before what it renders.
  const selves = placements
    .filter((placement) => !taken.has(directoryOf(placement)) && renders(placement, placement))
    .sort((a, b) => depthOf(a) - depthOf(b) || Number(isConventional(b)) - Number(isConventional(a)));

  const isForeign = foreignTest([...others, ...selves.map((self) => rootOf("self", self))], settings);

  return selves.flatMap((self) => {
    const built = builds.get(self);
    const source =
      built?.failure && self.listsItself ? self.source : sourceAmong(built?.resources ?? [], self.resource);
    // One that does not even bring its own source may be a child at any depth, so every Kustomization is asked.
    const parents =
      source || isConventional(self) ? roots : [...roots, ...placements.filter((other) => !renders(self, other))];
    // Another repository may have a directory of the same name as one that holds its Kustomization here.
    const hosts = isForeign(self) ? placements.filter((other) => other !== self && !isForeign(other)) : [];
    if ([...parents, ...hosts].some((parent) => renders(parent, self))) return [];
    roots.push(self);
    return rootOf("self", { ...self, source: source ?? self.source });
  });
}

function placed(tree: Tree, declared: HandApplied): RootPosition {
  const resource = withOwnPath(tree, declared);
  const { file } = resource.origin.place;
  const isPacked = isSyncFile(file) || kustomizationSpec(resource.manifest).sourceRef.kind !== "GitRepository";
  const [top = "."] = isPacked ? topsFor(tree, file, pathOf(resource)) : [];
  const reachedFrom = [file, declared.directory ?? file];
  for (const via of inclusionsOf(resource.origin)) reachedFrom.push(via.place.file);
  return {
    resource,
    top,
    reachedFrom,
    listsItself: declared.directory === directoryOf({ resource, top }),
    get source() {
      return sourceAmong(siblingsOf(tree, declared), resource);
    },
  };
}

/** A root substitutes in its own manifest, so its path may use its own variables. */
function withOwnPath(tree: Tree, declared: HandApplied): Resource {
  const { resource, directory } = declared;
  const { path, postBuild } = kustomizationSpec(resource.manifest);
  const at = (own: Value | undefined): Resource => ({
    ...resource,
    manifest: withValue(resource.manifest, ["spec", "path"], own),
  });
  if (directory !== undefined && isUnpatchedRoot(tree, resource, directory))
    return { ...at(`./${directory}`), assumed: true };
  const variables = isUnresolvedText(path) && loadVariables(resource, postBuild, findAmong(siblingsOf(tree, declared)));
  if (!variables) return resource;
  const [own] = substitute([{ ...resource, manifest: { path } }], variables, resource, tree.memo).resources;
  return at(own?.manifest.path);
}

/** A shared root that gets its path from an overlay which is broken. The overlay's own directory is the likely one. */
function isUnpatchedRoot(tree: Tree, resource: Resource, overlay: string): boolean {
  const isShared = !isInside(resource.origin.place.file, overlay) && tree.kind(pathOf(resource)) === undefined;
  return isShared && nameOf(resource.manifest) === DEFAULT_NAMESPACE && build(tree, overlay).failure !== undefined;
}

/** Only then can its build hold the other, which spares building every Kustomization twice. */
function reaches(parent: RootCandidate, child: RootPosition): boolean {
  const directory = directoryOf(parent);
  return child.reachedFrom.some((file) => isInside(file, directory));
}

/** The top of any repository would hold the Kustomization, so that path needs a sign that it means this one. */
function mayBeLocal(placement: RootPosition, { remotes }: Settings): boolean {
  if (pathOf(placement.resource) !== "." || isConventional(placement)) return true;
  const { url } = sourceSpec(placement.source?.manifest ?? {});
  return url !== undefined && isNamedAs(url, remotes);
}

/** Tells a Kustomization whose git source has another name than this repository, where some root vouches for that. */
function foreignTest(roots: readonly Root[], { remotes }: Settings): (candidate: RootCandidate) => boolean {
  const isVouched = ({ kind, source }: Root): boolean => kind !== "self" || isNamedAs(source?.url ?? "", remotes);
  const urls = roots.filter(isVouched).flatMap(({ source }) => source?.url ?? []);
  return ({ source }) => {
    const url = source?.manifest.kind === "GitRepository" ? sourceSpec(source.manifest).url : undefined;
    return urls.length > 0 && url !== undefined && !isNamedAs(url, [...urls, ...remotes]);
  };
}

function isConventional({ resource }: RootCandidate): boolean {
  return nameOf(resource.manifest) === DEFAULT_NAMESPACE;
}

function depthOf(candidate: RootCandidate): number {
  const directory = directoryOf(candidate);
  return directory === "." ? 0 : directory.split("/").length;
}
