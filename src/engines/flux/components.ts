import { labelOf, nameOf } from "../../kubernetes/manifest.js";
import { definedKind } from "../../kubernetes/scope.js";
import { type DroppedComponent, type Manifest, placeOf, type Resource } from "../../model/index.js";
import { type KeyPath, listAt, mappingAt } from "../../util/index.js";
import { HELM_GROUP, isFluxInstance, KUSTOMIZE_GROUP, SOURCE_GROUP } from "./api.js";
import { isInstanceRelease } from "./roots/instance-values.js";

const IMAGE_GROUP = "image.toolkit.fluxcd.io";

/** Flux's controllers, each with the kinds whose CRDs it brings. */
const COMPONENTS: readonly Omit<DroppedComponent, "place">[] = [
  {
    name: "source-controller",
    group: SOURCE_GROUP,
    kinds: ["Bucket", "ExternalArtifact", "GitRepository", "HelmChart", "HelmRepository", "OCIRepository"],
  },
  { name: "kustomize-controller", group: KUSTOMIZE_GROUP, kinds: ["Kustomization"] },
  { name: "helm-controller", group: HELM_GROUP, kinds: ["HelmRelease"] },
  {
    name: "notification-controller",
    group: "notification.toolkit.fluxcd.io",
    kinds: ["Alert", "Provider", "Receiver"],
  },
  { name: "image-reflector-controller", group: IMAGE_GROUP, kinds: ["ImagePolicy", "ImageRepository"] },
  { name: "image-automation-controller", group: IMAGE_GROUP, kinds: ["ImageUpdateAutomation"] },
  { name: "source-watcher", group: "source.extensions.fluxcd.io", kinds: ["ArtifactGenerator"] },
];

/** flux-operator, `api/v1/fluxinstance_types.go`, `GetComponents`. */
const DEFAULTS = ["source-controller", "kustomize-controller", "helm-controller", "notification-controller"];

/** Whether it is a FluxInstance, or a release of its chart, for the cluster that it is applied to. */
export function isInstance({ manifest }: Resource): boolean {
  return isFluxInstance(manifest) || (isInstanceRelease(manifest) && !mappingAt(manifest, "spec", "kubeConfig"));
}

function componentsPath(instance: Manifest): KeyPath {
  return isFluxInstance(instance) ? ["spec", "components"] : ["spec", "values", "instance", "components"];
}

/** The controllers that an instance installs. Undefined if a variable, or values that lie elsewhere, may decide. */
function componentsOf({ manifest }: Resource): readonly string[] | undefined {
  const listed = listAt(manifest, ...componentsPath(manifest)).map(String);
  if (listed.length === 0) return listAt(manifest, "spec", "valuesFrom").length > 0 ? undefined : DEFAULTS;
  return listed.every((name) => COMPONENTS.some((component) => component.name === name)) ? listed : undefined;
}

/** The controller to which one of bootstrap's objects belongs. Undefined for those that all share. */
function componentOf(manifest: Manifest): string | undefined {
  const names = [labelOf(manifest, "app.kubernetes.io/component"), nameOf(manifest)];
  const defined = definedKind(manifest);
  return COMPONENTS.find(
    ({ name, group, kinds }) => names.includes(name) || (defined?.group === group && kinds.includes(defined.kind)),
  )?.name;
}

/** Whether an instance may take one of bootstrap's objects over. */
export function mayInstall(instance: Resource | undefined, { manifest }: Resource): boolean {
  const component = componentOf(manifest);
  return !component || !instance || !isInstance(instance) || (componentsOf(instance)?.includes(component) ?? true);
}

/** The operator prunes all of a component that leaves the list. flux-operator, `fluxinstance_controller.go`, `apply`. */
export function droppedComponents(before: Resource, after: Resource): DroppedComponent[] {
  const [old, next] = isInstance(after) ? [componentsOf(before), componentsOf(after)] : [];
  if (!old || !next) return [];
  const place = placeOf(after, ...componentsPath(after.manifest));
  return COMPONENTS.filter(({ name }) => old.includes(name) && !next.includes(name)).map((it) => ({ ...it, place }));
}
