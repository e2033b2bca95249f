import { namespaceOf } from "../../../kubernetes/manifest.js";
import { declaredResources, type HandApplied } from "../../../kustomize/outermost.js";
import type { Resource, Root, Tree } from "../../../model/index.js";
import { groupBy } from "../../../util/index.js";
import { isSource } from "../api.js";
import { kustomizationSpec } from "../spec.js";
import { siblingsOf, sourceAmong } from "./found.js";

/** Flux's own layout gives each cluster a directory under `clusters/`. */
const CLUSTER_DIRECTORY = /^((?:.*\/)?clusters\/[^/]+)\//;

/** With no root in the repository, any Kustomization may be applied by one elsewhere. The graph drops the children. */
export function fallbackRoots(tree: Tree, kustomizations: readonly HandApplied[]): Root[] {
  if (kustomizations.length === 0) return [];
  const sources = declaredResources(tree, ["toolkit.fluxcd.io", "source.extensions.fluxcd.io"], isSource).map(
    ({ resource }) => resource,
  );
  const generators = sources.filter(({ manifest }) => manifest.kind === "ArtifactGenerator");
  const together = groupBy(kustomizations, ({ resource, directory }) => directory ?? resource.origin.place.file);
  return [...together.values()].flatMap((group) => {
    const siblings = siblingsOf(tree, group[0]).filter(isLookedUp);
    return group.map(({ resource, directory }, index): Root => {
      const isGenerated = kustomizationSpec(resource.manifest).sourceRef.kind === "ExternalArtifact";
      const namespace = namespaceOf(resource.manifest);
      const elsewhere =
        isGenerated && generators.some(({ manifest }) => namespaceOf(manifest) === namespace)
          ? sources
          : (sourceAmong(sources, resource) ?? []);
      return {
        kind: "fallback",
        resource,
        cluster: directory,
        clusterDirectory: CLUSTER_DIRECTORY.exec(resource.origin.place.file)?.[1],
        companions: (index === 0 ? siblings : []).concat(elsewhere),
      };
    });
  });
}

function isLookedUp({ manifest }: Resource): boolean {
  return isSource(manifest) || manifest.kind === "ConfigMap" || manifest.kind === "Secret";
}
