import { isKind, namespaceOf } from "../../../kubernetes/manifest.js";
import { declaredResources, type HandApplied } from "../../../kustomize/outermost.js";
import { type Manifest, placeOf, type Resource, type Tree } from "../../../model/index.js";
import { filesMatching } from "../../../tree/search.js";
import { isMapping, type KeyPath, listAt, type Mapping, mappingAt, stringAt, valueAt } from "../../../util/index.js";
import { loadYaml, parseOnce } from "../../../yaml/parse.js";
import { DEFAULT_NAMESPACE, isFluxInstance, isHelmRelease, isResourceSet } from "../api.js";
import { helmReleaseSpec } from "../spec.js";
import { dataOf, findAmong } from "../substitution/variables.js";
import { siblingsOf } from "./found.js";

/** One document's share of a FluxInstance's spec, and where in that document it is written. */
export interface InstanceLayer {
  readonly spec: Mapping;
  readonly resource: Resource;
  readonly at: KeyPath;
}

/** Later layers win. */
export interface Instance {
  readonly namespace: string;
  readonly layers: readonly InstanceLayer[];
  /** Read from one document as it is written, with no kustomization or release around it. */
  readonly loose?: boolean;
}

const INSTANCE_KEY = /instance(?<=(?:^|[\s{,"]).{8})"?:\s*[\n#{&]/;

/** Every FluxInstance: as an object, as a release of its chart, or as values that something else installs. */
export function findInstances(tree: Tree): Instance[] {
  const objects = declaredResources(tree, ["FluxInstance"], isFluxInstance).map(({ resource }) =>
    instanceOf(resource, layerAt(resource, "spec")),
  );
  const documents = filesMatching(tree, INSTANCE_KEY)
    .filter((file) => /\.ya?ml$/.test(file))
    .flatMap((file) =>
      loadYaml(tree, file).documents.flatMap((manifest, document): Resource[] =>
        isMapping(manifest) ? [{ manifest, origin: { place: { file, document } } }] : [],
      ),
    );
  const valuesFiles = documents.filter(({ manifest }) => !manifest.kind && mappingAt(manifest, "instance"));
  const releases = declaredResources(tree, ["flux-instance"], isInstanceRelease).map((declared) =>
    instanceOf(declared.resource, releaseLayers(tree, declared, valuesFiles)),
  );
  const loose = documents.flatMap((document) =>
    looseLayers(tree, document).map((layer) => ({ ...instanceOf(document, [layer]), loose: true })),
  );
  return [...objects, ...releases, ...loose];
}

function instanceOf({ manifest }: Resource, layers: readonly InstanceLayer[]): Instance {
  return { namespace: namespaceOf(manifest) || DEFAULT_NAMESPACE, layers };
}

function layerAt(resource: Resource, ...at: KeyPath): InstanceLayer[] {
  const spec = mappingAt(resource.manifest, ...at);
  return spec ? [{ spec, resource, at }] : [];
}

export function isInstanceRelease(manifest: Manifest): boolean {
  if (!isHelmRelease(manifest)) return false;
  const { chart, chartRef } = helmReleaseSpec(manifest);
  return (chart.spec.chart ?? chartRef.name).includes("flux-instance");
}

function releaseLayers(tree: Tree, declared: HandApplied, valuesFiles: readonly Resource[]): InstanceLayer[] {
  const { manifest } = declared.resource;
  const find = findAmong(siblingsOf(tree, declared));
  const referenced = helmReleaseSpec(manifest).valuesFrom.flatMap(
    ({ kind, name, valuesKey = "values.yaml", targetPath }) => {
      const source = targetPath ? undefined : find(kind, namespaceOf(manifest), name);
      const entry = source && dataOf(source).find(({ key }) => key === valuesKey);
      if (!source || !entry) return [];
      // A generator's entry is a poor place for a finding, so the file that it read is preferred.
      const file = valuesFiles.find(({ origin }) => tree.read(origin.place.file) === entry.value);
      return file ? layerAt(file, "instance") : embeddedLayer(tree, source, entry);
    },
  );
  return [...referenced, ...layerAt(declared.resource, "spec", "values", "instance")];
}

function embeddedLayer(
  tree: Tree,
  resource: Resource,
  { field, key, value = "" }: ReturnType<typeof dataOf>[number],
): InstanceLayer[] {
  const spec = mappingAt(parseOnce(tree, value, placeOf(resource).file, "kubernetes").documents[0], "instance");
  return spec ? [{ spec, resource, at: [field, key, "instance"] }] : [];
}

function looseLayers(tree: Tree, document: Resource): InstanceLayer[] {
  const { manifest } = document;
  if (valueAt(manifest, "kind") === undefined) return layerAt(document, "instance");
  if (isKind(manifest, "", "ConfigMap"))
    return dataOf(document).flatMap((entry) => embeddedLayer(tree, document, entry));
  if (!isResourceSet(manifest)) return isHelmRelease(manifest) ? layerAt(document, "spec", "values", "instance") : [];
  return listAt(manifest, "spec", "resources").flatMap((item, index) =>
    stringAt(item, "kind") === "HelmRelease"
      ? layerAt(document, "spec", "resources", index, "spec", "values", "instance")
      : [],
  );
}
