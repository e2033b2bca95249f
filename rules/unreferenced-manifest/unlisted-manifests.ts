import {
  annotationOf,
  apiVersionOf,
  baseName,
  forEachLeaf,
  type Graph,
  groupOf,
  isKustomizationFile,
  joinPath,
  loadYaml,
  nameOf,
  parentOf,
  type Resource,
  resourcesIn,
  type Tree,
} from "../../src/api/index.js";

interface UnlistedManifest {
  readonly resources: readonly [Resource, ...Resource[]];
  /** The kustomization beside it. */
  readonly kustomization: string;
}

/** The manifests that lie beside a deployed kustomization, and that no build reads and no kustomization names. */
export function unlistedManifests(graph: Graph): UnlistedManifest[] {
  const { tree } = graph;
  const { used, kustomizations } = readByOwners(graph);
  const unlisted = [...kustomizations].flatMap((kustomization) => {
    // A name in a comment counts: that entry was taken out on purpose.
    const isMentioned = (file: string): boolean =>
      tree
        .read(kustomization)
        .split(/[\s"',=/#[\]{}]+/)
        .includes(baseName(file));
    return tree
      .list(parentOf(kustomization))
      .filter((file) => /\.(ya?ml|json)$/.test(file) && tree.kind(file) === "file" && !used.has(file))
      .filter((file) => !isMentioned(file))
      .flatMap((file): UnlistedManifest[] => {
        const [first, ...rest] = resourcesIn(loadYaml(tree, file).documents, file).filter(isDeployable);
        return first ? [{ resources: [first, ...rest], kustomization }] : [];
      });
  });
  if (unlisted.length === 0) return [];
  const named = namedByOthers(tree, kustomizations);
  return unlisted.filter(({ resources }) => !named.has(resources[0].origin.place.file));
}

function readByOwners({ owners, tree }: Graph): { used: Set<string>; kustomizations: Set<string> } {
  const used = new Set<string>();
  const kustomizations = new Set<string>();
  for (const owner of owners) {
    // A root is applied by hand, from a file that may lie anywhere.
    used.add(owner.resource.origin.place.file);
    for (const { paths = [] } of owner.unknowns) for (const path of paths) used.add(path);
    for (const { file, role } of owner.inputs) {
      used.add(file);
      // A build that failed stopped reading part of the way.
      if (role === "kustomization" && !owner.failure && tree.kind(file) === "file") kustomizations.add(file);
    }
  }
  return { used, kustomizations };
}

/** Every path that a kustomization which is not deployed could mean by one of its values. */
function namedByOthers(tree: Tree, deployed: ReadonlySet<string>): Set<string> {
  const named = new Set<string>();
  for (const file of tree.files) {
    if (!isKustomizationFile(file) || deployed.has(file)) continue;
    forEachLeaf(loadYaml(tree, file, "kubernetes").documents, (value) => {
      if (typeof value === "string") named.add(joinPath(parentOf(file), value.slice(value.indexOf("=") + 1)));
    });
  }
  return named;
}

/** Not the configuration of kustomize or of one of its plugins. */
function isDeployable({ manifest }: Resource): boolean {
  const isConfiguration =
    ["", "builtin"].includes(apiVersionOf(manifest)) ||
    groupOf(manifest) === "kustomize.config.k8s.io" ||
    annotationOf(manifest, "config.kubernetes.io/local-config") !== undefined;
  return nameOf(manifest) !== "" && !isConfiguration;
}
