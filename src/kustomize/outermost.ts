import { resourcesIn } from "../kubernetes/manifest.js";
import type { Manifest, Resource, Tree } from "../model/index.js";
import { ancestorsOf, baseName, joinPath, parentOf } from "../tree/paths.js";
import { manifestsWith } from "../tree/search.js";
import { forEachLeaf, remember, stringAt, valueAt, withValue } from "../util/index.js";
import { loadYaml } from "../yaml/parse.js";
import { build } from "./build.js";
import { isKustomizationFile, kustomizationsIn } from "./file-name.js";

/** A manifest as someone would apply it by hand. */
export interface HandApplied {
  readonly resource: Resource;
  /** The outermost kustomization that it was taken through. Absent for a loose file. */
  readonly directory?: string;
}

interface References {
  /** By file or directory: the kustomizations that take its objects. */
  readonly includers: Map<string, string[]>;
  /** By file: the kustomizations that read it for something else, such as a patch. */
  readonly readers: Map<string, string[]>;
  readonly components: Set<string>;
}

const INCLUDING = ["resources", "bases", "components"];
const READING = ["patches", "patchesStrategicMerge", "patchesJson6902", "configMapGenerator", "secretGenerator"];

const references = new WeakMap<Tree, References>();

/**
 * The manifests that pass `test`, each taken through every outermost kustomization that includes it. Only files that
 * hold one of the `needles` are looked at. Patch fragments and a chart's templates are left out.
 */
export function declaredResources(
  tree: Tree,
  needles: readonly string[],
  test: (manifest: Manifest) => boolean,
): HandApplied[] {
  const declared: HandApplied[] = [];
  const overlays = new Map<string, Resource[]>();
  for (const file of new Set(needles.flatMap((needle) => manifestsWith(tree, needle)).sort())) {
    if (file.endsWith(".gotmpl") || isChartTemplate(tree, file)) continue;
    const known = remember(references, tree, () => referencesOf(tree));
    const readers = isKustomizationFile(file) ? [] : known.readers.get(file);
    const includers = known.includers.get(file);
    // A chart's defaults are long, and are no manifest.
    const isValues = baseName(file) === "values.yaml" && tree.kind(joinPath(parentOf(file), "Chart.yaml")) === "file";
    const own = (readers || isValues) && !includers ? [] : resourcesIn(loadYaml(tree, file).documents, file);
    const passing = own.filter(({ manifest }) => test(manifest));
    if (!readers && !includers) declared.push(...passing.filter((it) => !isDump(it)).map((resource) => ({ resource })));
    if (passing.length === 0 && !readers) continue;
    for (const directory of outermost([...(includers ?? []), ...(readers ?? [])], known)) {
      remember(overlays, directory, () => []).push(...passing);
    }
  }
  for (const [directory, unbuilt] of overlays) {
    const built = build(tree, directory);
    // A broken overlay must not hide its root, which is what reports the break.
    const resources = built.failure
      ? unbuilt.map((resource) => unbuiltIn(tree, directory, resource))
      : built.resources.filter(({ manifest }) => test(manifest));
    for (const resource of resources) declared.push({ resource, directory });
  }
  return declared;
}

/** A List of live objects, as `kubectl get -o yaml` writes it, tells only what a cluster once had. */
function isDump({ manifest, origin }: Resource): boolean {
  return origin.place.path !== undefined && stringAt(manifest, "metadata", "uid") !== undefined;
}

/** A broken overlay must not rename an object, so it gets the namespace that the overlay or its own kustomization sets. */
export function unbuiltIn(tree: Tree, overlay: string, resource: Resource): Resource {
  const listers = references.get(tree)?.includers.get(resource.origin.place.file) ?? [];
  const namespace = [overlay, ...(listers.length === 1 ? listers : [])]
    .flatMap((directory) => kustomizationsIn(tree, directory))
    .map((file) => stringAt(loadYaml(tree, file, "kubernetes").documents[0], "namespace"))
    .find(Boolean);
  return namespace
    ? { ...resource, manifest: withValue(resource.manifest, ["metadata", "namespace"], namespace) }
    : resource;
}

export function isChartTemplate(tree: Tree, file: string): boolean {
  return ancestorsOf(file).some(
    (directory) => baseName(directory) === "templates" && tree.kind(joinPath(parentOf(directory), "Chart.yaml")),
  );
}

/** A Component that no kustomization includes cannot be applied alone. */
function outermost(directories: readonly string[], { includers, components }: References): string[] {
  const reached = new Set(directories);
  for (const directory of reached) for (const outer of includers.get(directory) ?? []) reached.add(outer);
  return [...reached].filter((directory) => !includers.has(directory) && !components.has(directory));
}

function referencesOf(tree: Tree): References {
  const found: References = { includers: new Map(), readers: new Map(), components: new Set() };
  for (const file of tree.files.filter(isKustomizationFile)) {
    const [kustomization] = loadYaml(tree, file, "kubernetes").documents;
    const directory = parentOf(file);
    if (stringAt(kustomization, "kind") === "Component") found.components.add(directory);
    const note = (table: Map<string, string[]>, fields: readonly string[]): void => {
      for (const field of fields) {
        const entries = valueAt(kustomization, field);
        if (!entries) continue;
        forEachLeaf(entries, (leaf, path) => {
          const namesFile = path.length === 1 || path[1] === "path" || path[1] === "files";
          if (typeof leaf !== "string" || !namesFile || leaf.includes("\n")) return;
          const target = joinPath(directory, path[1] === "files" ? leaf.slice(leaf.indexOf("=") + 1) : leaf);
          remember(table, tree.resolve(target) ?? target, () => []).push(directory);
        });
      }
    };
    note(found.includers, INCLUDING);
    note(found.readers, READING);
  }
  return found;
}
