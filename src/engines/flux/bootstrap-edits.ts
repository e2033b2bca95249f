import yaml from "js-yaml";
import { idOf, kindOf, nameOf, namespaceOf, resourcesIn } from "../../kubernetes/manifest.js";
import { kustomizationsIn } from "../../kustomize/file-name.js";
import {
  type Build,
  type Fix,
  type Graph,
  idKey,
  type Manifest,
  type Owner,
  placeOf,
  type Resource,
  type Tree,
} from "../../model/index.js";
import { baseName, joinPath, parentOf } from "../../tree/paths.js";
import { withFiles } from "../../tree/views.js";
import { isSameValue, type KeyPath, mappingAt, valueAt, withValue } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { isKustomization, KUSTOMIZE_GROUP } from "./api.js";
import { buildOf, directoryOf, isGenerated, isSyncFile } from "./roots/found.js";

/** Something in a sync file that the next `flux bootstrap` takes out, and that no patch puts back. */
export interface BootstrapEdit {
  readonly root: Owner;
  /** As the file has it. */
  readonly resource: Resource;
  /** Empty if the whole object was added. */
  readonly path: KeyPath;
}

/** The fields that bootstrap writes, or has written, from its flags. An interval that it resets does no harm. */
const GENERATED: Readonly<Record<string, readonly string[]>> = {
  Kustomization: ["interval", "path", "sourceRef", "validation"],
  GitRepository: ["interval", "url", "ref", "secretRef", "recurseSubmodules", "gitImplementation"],
};

export function bootstrapEdits({ roots, tree }: Graph): BootstrapEdit[] {
  return roots.flatMap((root) => {
    if (!isBootstrapped(root, tree)) return [];
    const { file } = root.resource.origin.place;
    const written = resourcesIn(loadYaml(tree, file).documents, file);
    const isBootstraps = ({ manifest }: Resource): boolean =>
      Object.hasOwn(GENERATED, kindOf(manifest)) && nameOf(manifest) === root.id.name;
    const added = written
      .filter((resource) => !isBootstraps(resource))
      .map((resource) => ({ root, resource, path: [] }));
    const generated = written.filter(isBootstraps);
    const edits = generated.flatMap((resource) =>
      editedPaths(resource.manifest).map((path) => ({ root, resource, path })),
    );
    if (edits.length === 0) return added;

    const candidate = { resource: root.resource, top: root.root?.source?.directory ?? "." };
    const text = generated.map(({ manifest }) => JSON.stringify(regenerated(manifest))).join("\n---\n");
    const [now, then] = [tree, withFiles(tree, { [file]: text })].map((revision) => buildOf(revision, candidate));
    const isLost = ({ resource, path }: BootstrapEdit): boolean => {
      const [before, after] = [now, then].map((built) => formIn(built, resource));
      return !before || !after || !isSameValue(valueAt(before, ...path), valueAt(after, ...path));
    };
    return [...edits.filter(isLost), ...added];
  });
}

/** Moves an edit of the root into a patch, in the kustomization beside the sync file, which bootstrap keeps. */
export function moveToPatch({ tree }: Graph, { resource, path }: BootstrapEdit): Fix | undefined {
  const [file] = kustomizationsIn(tree, parentOf(resource.origin.place.file));
  if (file === undefined) return undefined;
  const patch = yaml.dump([{ op: "add", path: `/${path.join("/")}`, value: valueAt(resource.manifest, ...path) }]);
  const target = { group: KUSTOMIZE_GROUP, kind: "Kustomization", name: nameOf(resource.manifest) };
  return {
    title: `Move ${path.at(-1)} to a patch in ${file}`,
    edits: [
      { op: "append", at: { file, document: 0, path: ["patches"] }, value: { target, patch } },
      { op: "remove", at: placeOf(resource, ...path) },
    ],
  };
}

/** Bootstrap names the directory, the namespace and the root alike. A file without its marker needs more evidence. */
function isBootstrapped({ root, resource }: Owner, tree: Tree): boolean {
  const { file } = resource.origin.place;
  const [directory, namespace] = [parentOf(file), namespaceOf(resource.manifest)];
  if (root?.kind !== "bootstrap" || !isSyncFile(file) || baseName(directory) !== namespace) return false;
  if (isGenerated(tree, file)) return true;
  const isInPlace = parentOf(directory) === directoryOf({ resource, top: root.source?.directory ?? "." });
  return isInPlace && isGenerated(tree, joinPath(directory, "gotk-components.yaml"));
}

function editedPaths(manifest: Manifest): KeyPath[] {
  const isDefault = (field: string): boolean => {
    const value = valueAt(manifest, "spec", field);
    return field === "prune" ? value === true : value === false || value === null;
  };
  const fields = Object.keys(mappingAt(manifest, "spec") ?? {}).filter(
    (field) => !GENERATED[kindOf(manifest)]?.includes(field) && !isDefault(field),
  );
  const metadata = ["annotations", "labels"].filter((field) => mappingAt(manifest, "metadata", field));
  return [...metadata.map((field) => ["metadata", field]), ...fields.map((field) => ["spec", field])];
}

function regenerated(manifest: Manifest): Manifest {
  const bare = editedPaths(manifest).reduce((rest: Manifest, path) => withValue(rest, path, undefined), manifest);
  return isKustomization(manifest) ? withValue(bare, ["spec", "prune"], true) : bare;
}

function formIn(built: Build | undefined, { manifest }: Resource): Manifest | undefined {
  const key = idKey(idOf(manifest));
  return built?.resources.find((resource) => idKey(idOf(resource.manifest)) === key)?.manifest;
}
