import { labelOf, versionOf } from "../../kubernetes/manifest.js";
import type { AppliedObject, Cluster, Graph, ObjectId } from "../../model/index.js";
import { textOf } from "../../tree/text.js";
import { listAt, stringAt } from "../../util/index.js";
import { VERSION_LABEL } from "./api.js";

export interface FluxVersion {
  readonly major: number;
  readonly minor: number;
}

const CONTROLLER =
  /^(?:(?:source|kustomize|helm|notification|image-reflector|image-automation)-controller(?:-.+)?|source-watcher|flux-operator)$/;
const INSTALLERS = ["Kustomization", "HelmRelease", "FluxInstance"];
const CHARTS = ["flux-operator", "flux-instance", "flux2", "flux2-sync"];

/** Whether an object is part of Flux itself: a controller, a controller's volume, or a release that installs them. */
export function isFluxComponent({ id, manifest, release, owner }: AppliedObject): boolean {
  if (release) return CHARTS.includes(release.chart?.value ?? id.name);
  if (id.kind === "Deployment")
    return CONTROLLER.test(id.name) || labelOf(manifest, "app.kubernetes.io/part-of") === "flux";
  if (id.kind !== "PersistentVolumeClaim") return false;
  const mountsIt = (controller: AppliedObject): boolean =>
    listAt(controller.manifest, "spec", "template", "spec", "volumes").some(
      (volume) => stringAt(volume, "persistentVolumeClaim", "claimName") === id.name,
    );
  return (
    owner.cluster
      .inNamespace(id.namespace)
      .some((other) => other.id.kind === "Deployment" && isFluxComponent(other) && mountsIt(other)) ||
    INSTALLERS.some((kind) => owner.cluster.ofKind(kind).some((installer) => givesToFlux(installer, id)))
  );
}

/** Where the controllers cannot be seen, the patches or values of whatever installs them still name the claim. */
function givesToFlux(installer: AppliedObject, claim: ObjectId): boolean {
  if (installer.id.namespace !== claim.namespace) return false;
  const isInstaller = installer.id.kind === "FluxInstance" || (!!installer.release && isFluxComponent(installer));
  const settings = isInstaller ? [installer.manifest.spec] : listAt(installer.manifest, "spec", "patches");
  return settings
    .map((setting) =>
      JSON.stringify(setting ?? "")
        .replaceAll("\\n", " ")
        .split(/[^\w.-]+/),
    )
    .some(
      (words) =>
        words.some((word, index) => word === "claimName" && words[index + 1] === claim.name) &&
        (isInstaller || words.some((word) => CONTROLLER.test(word))),
    );
}

/** The Flux that runs on a cluster, if the config or what is deployed there says. A range such as `2.x` does not. */
export function fluxVersion(graph: Graph, cluster: Cluster): FluxVersion | undefined {
  const [, major, minor] =
    /^[v~=]?(\d+)\.(\d+)(?:\.|$)/.exec(graph.settings.versions.flux ?? statedVersion(graph, cluster) ?? "") ?? [];
  return major && minor ? { major: Number(major), minor: Number(minor) } : undefined;
}

function statedVersion({ tree }: Graph, cluster: Cluster): string | undefined {
  const instance = cluster.owners.find((owner) => owner.root?.kind === "instance");
  if (instance) return labelOf(instance.resource.manifest, VERSION_LABEL);
  const [operated] = cluster.ofKind("FluxInstance");
  if (operated) return stringAt(operated.manifest, "spec", "distribution", "version");

  const controller = cluster.ofKind("Deployment").find(({ id }) => id.name === "kustomize-controller");
  if (controller) {
    const header = textOf(tree, controller.origin.place.file).slice(0, 500);
    return /^# Flux Version: (\S+)/m.exec(header)?.[1] ?? labelOf(controller.manifest, VERSION_LABEL);
  }
  const packaged = cluster
    .ofKind("OCIRepository")
    .find(({ manifest }) => stringAt(manifest, "spec", "url")?.endsWith("/fluxcd/flux-manifests"));
  const tag = stringAt(packaged?.manifest, "spec", "ref", "tag");
  // Before 2.6 Flux could not have read this very object, so something else has installed a later one.
  const isStale = packaged && versionOf(packaged.manifest) === "v1" && /^v?(?:0|2\.[0-5])\./.test(tag ?? "");
  return isStale ? undefined : tag;
}
