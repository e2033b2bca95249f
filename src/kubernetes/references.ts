import type { Manifest } from "../model/index.js";
import { type KeyPath, listAt, mappingAt, stringAt, valueAt } from "../util/index.js";

/** A Secret or a ConfigMap, in the namespace of the object that names it. */
export interface ConfigReference {
  readonly kind: string;
  readonly name: string;
}

export interface NeededConfig extends ConfigReference {
  /** The field that holds the name. */
  readonly path: KeyPath;
}

const POD_SPECS: readonly KeyPath[] = [
  ["spec", "jobTemplate", "spec", "template", "spec"],
  ["spec", "template", "spec"],
  ["spec"],
];

/** The keys under which a volume, an `env` entry or an `envFrom` entry names its source. */
const SOURCES: Readonly<Record<string, string>> = {
  secret: "Secret",
  secretRef: "Secret",
  secretKeyRef: "Secret",
  configMap: "ConfigMap",
  configMapRef: "ConfigMap",
  configMapKeyRef: "ConfigMap",
};

/** The Secrets and ConfigMaps without which a workload's pods do not start, or a HelmRelease does not upgrade. */
export function configNeededBy(manifest: Manifest): NeededConfig[] {
  const items = (...path: KeyPath): KeyPath[] => listAt(manifest, ...path).map((_, index) => [...path, index]);
  const needed = (kind: string, path: KeyPath): NeededConfig[] => {
    const source = mappingAt(manifest, ...path);
    const field = source?.secretName === undefined ? "name" : "secretName";
    const name = stringAt(source, field);
    return name && source?.optional !== true ? [{ kind, name, path: [...path, field] }] : [];
  };
  const pod = POD_SPECS.find((path) => valueAt(manifest, ...path, "containers"));
  if (!pod) return items("spec", "valuesFrom").flatMap((at) => needed(stringAt(manifest, ...at, "kind") ?? "", at));
  const holders = [
    ...items(...pod, "volumes").flatMap((volume) => [volume, ...items(...volume, "projected", "sources")]),
    ...[...items(...pod, "initContainers"), ...items(...pod, "containers")].flatMap((container) => [
      ...items(...container, "envFrom"),
      ...items(...container, "env").map((entry) => [...entry, "valueFrom"]),
    ]),
  ];
  return holders.flatMap((at) => Object.entries(SOURCES).flatMap(([key, kind]) => needed(kind, [...at, key])));
}
