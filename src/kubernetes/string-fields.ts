import type { Manifest } from "../model/index.js";
import { isMapping, type KeyPath, listAt, type Mapping, remember, type Value, valueAt } from "../util/index.js";
import { groupOf, kindOf } from "./manifest.js";

const TEMPLATE = ["spec", "template"];

/** Where each kind that runs pods has the pod's `metadata` and `spec`. */
const POD_TEMPLATES: ReadonlyMap<string, KeyPath> = new Map([
  ["/Pod", []],
  ["/ReplicationController", TEMPLATE],
  ["apps/DaemonSet", TEMPLATE],
  ["apps/Deployment", TEMPLATE],
  ["apps/ReplicaSet", TEMPLATE],
  ["apps/StatefulSet", TEMPLATE],
  ["batch/CronJob", ["spec", "jobTemplate", ...TEMPLATE]],
  ["batch/Job", TEMPLATE],
]);

const metadataAt = (...path: KeyPath): KeyPath[] => [
  [...path, "labels"],
  [...path, "annotations"],
];
const METADATA = metadataAt("metadata");
const COMMON_METADATA = metadataAt("spec", "commonMetadata");
const SELECTOR = ["spec", "selector", "matchLabels"];

/** The maps of strings that a kind has, beside its own labels and annotations. */
const STRING_MAPS: ReadonlyMap<string, readonly KeyPath[]> = new Map([
  ...[...POD_TEMPLATES].map(([kind, pod]): [string, KeyPath[]] => [
    kind,
    [[...pod, "spec", "nodeSelector"], ...(pod.length > 0 ? [...metadataAt(...pod, "metadata"), SELECTOR] : [])],
  ]),
  ["/ConfigMap", [["data"]]],
  ["/Secret", [["data"], ["stringData"]]],
  ["/Service", [["spec", "selector"]]],
  ["helm.toolkit.fluxcd.io/HelmRelease", COMMON_METADATA],
  ["kustomize.toolkit.fluxcd.io/Kustomization", [...COMMON_METADATA, ["spec", "postBuild", "substitute"]]],
]);

const found = new WeakMap<Manifest, readonly KeyPath[]>();

/** The path of the pod's template, if the manifest is of one of Kubernetes' kinds that run pods. */
export function podTemplatePath(manifest: Manifest): KeyPath | undefined {
  return POD_TEMPLATES.get(`${groupOf(manifest)}/${kindOf(manifest)}`);
}

/** The fields that hold a number or a boolean, where the API server takes only a string. */
export function nonStringFields(manifest: Manifest): readonly KeyPath[] {
  return remember(found, manifest, () => search(manifest));
}

function search(manifest: Manifest): KeyPath[] {
  const kind = `${groupOf(manifest)}/${kindOf(manifest)}`;
  const paths: KeyPath[] = [];
  const searchMap = (path: KeyPath): void => {
    const map = valueAt(manifest, ...path);
    if (isMapping(map)) for (const key in map) if (isNonString(map[key])) paths.push([...path, key]);
  };
  METADATA.forEach(searchMap);
  STRING_MAPS.get(kind)?.forEach(searchMap);
  const pod = POD_TEMPLATES.get(kind);
  if (!pod) return paths;
  for (const field of ["initContainers", "containers"]) {
    const at = [...pod, "spec", field];
    for (const [index, container] of listAt(manifest, ...at).entries()) {
      for (const [position, variable] of listAt(container, "env").entries()) {
        if (isNonString((variable as Mapping | null)?.value)) paths.push([...at, index, "env", position, "value"]);
      }
    }
  }
  return paths;
}

function isNonString(value: Value | undefined): boolean {
  return typeof value === "number" || typeof value === "boolean";
}
