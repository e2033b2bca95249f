import { apiVersionOf, nameOf, resourcesIn } from "../../kubernetes/manifest.js";
import { kustomizationsIn } from "../../kustomize/file-name.js";
import type { Dropped, Tree, Unknown } from "../../model/index.js";
import { isInside } from "../../tree/paths.js";
import { walk } from "../../tree/views.js";
import { loadYaml } from "../../yaml/parse.js";
import { SourceView } from "./source/view.js";

export interface Scan {
  /** Manifest files, and directories that have a kustomization. */
  readonly paths: readonly string[];
  readonly dropped: readonly Dropped[];
  readonly unknowns: readonly Unknown[];
}

const SCANNED = /\.ya?ml$/;
const LOOKS_SCANNED = /\.(?:ya?ml|json)$/i;

/** What Flux lists for a directory that has no kustomization (`scanManifests`). `repository` is what `tree` is a view of. */
export function scan(tree: Tree, top: string, repository: Tree): Scan {
  const paths: string[] = [];
  const dropped: Dropped[] = [];
  const unknowns: Unknown[] = [];
  const drop = (cause: Dropped["cause"], file: string): void => {
    dropped.push({ cause, name: file, place: { file } });
  };
  const visit = (directory: string): void => {
    for (const path of tree.list(directory)) {
      const kind = tree.kind(path);
      if (kind === "directory" && kustomizationsIn(tree, path).length === 0) visit(path);
      else if (kind === "directory" || (kind === "file" && SCANNED.test(path))) paths.push(path);
      else if (kind === "file" && holdsManifest(tree, path)) drop("extension", tree.origin(path));
      else if (kind === "submodule") {
        unknowns.push({ reason: "submodule", reference: tree.origin(path), place: { file: tree.origin(path) } });
      }
    }
    for (const link of tree instanceof SourceView ? tree.droppedLinks(directory) : []) {
      if (leadsToOtherManifests(repository, tree.origin(link), tree.origin(top))) drop("symlink", tree.origin(link));
    }
  };
  visit(top);
  return { paths, dropped, unknowns };
}

function holdsManifest(tree: Tree, file: string): boolean {
  if (!LOOKS_SCANNED.test(file)) return false;
  const resources = resourcesIn(loadYaml(tree, file).documents, file);
  return resources.some(({ manifest }) => apiVersionOf(manifest) && nameOf(manifest));
}

/** A link to what the scan finds anyway loses nothing. */
function leadsToOtherManifests(repository: Tree, link: string, scanned: string): boolean {
  const target = repository.resolve(link);
  if (target === undefined || isInside(target, scanned)) return false;
  if (repository.kind(target) === "file") return SCANNED.test(link) && holdsManifest(repository, target);
  return walk(repository, target).some((path) => repository.kind(path) === "file" && holdsManifest(repository, path));
}
