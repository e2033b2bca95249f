import type { Manifest } from "../model/index.js";
import { type KeyPath, listAt, mappingAt, stringAt, type Value, valueAt } from "../util/index.js";
import { groupOf, kindOf, nameOf } from "./manifest.js";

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

type Names = (spec: Value | undefined, own: string) => readonly (string | undefined)[];

const ownName: Names = (_, own) => [own];
const field =
  (...path: KeyPath): Names =>
  (spec, own) => [stringAt(spec, ...path) ?? own];
const each =
  (list: string, key: string): Names =>
  (spec) =>
    listAt(spec, list).map((item) => stringAt(item, key));

/** By `group/Kind`: the Secrets that an operator makes of an object. */
const SECRET_MAKERS = new Map<string, Names>([
  ["bitnami.com/SealedSecret", field("template", "metadata", "name")],
  ["cert-manager.io/Certificate", field("secretName")],
  ["external-secrets.io/ExternalSecret", field("target", "name")],
  ["isindir.github.com/SopsSecret", each("secretTemplates", "name")],
  ["k8s.bitwarden.com/BitwardenSecret", field("secretName")],
  ["objectbucket.io/ObjectBucketClaim", ownName],
  ["onepassword.com/OnePasswordItem", ownName],
  ["postgresql.cnpg.io/Cluster", (_, own) => ["app", "superuser", "ca"].map((suffix) => `${own}-${suffix}`)],
  ["secrets-store.csi.x-k8s.io/SecretProviderClass", each("secretObjects", "secretName")],
  ["secrets.doppler.com/DopplerSecret", field("managedSecret", "name")],
  ["secrets.hashicorp.com/VaultDynamicSecret", field("destination", "name")],
  ["secrets.hashicorp.com/VaultStaticSecret", field("destination", "name")],
  ["secrets.infisical.com/InfisicalSecret", field("managedSecretReference", "secretName")],
]);

/** The Secrets and ConfigMaps that an operator makes of an object, in its namespace. */
export function configMadeBy(manifest: Manifest): ConfigReference[] {
  const [kind, own] = [kindOf(manifest), nameOf(manifest)];
  // An operator that is not listed mostly names its Secret after the object.
  const names = SECRET_MAKERS.get(`${groupOf(manifest)}/${kind}`) ?? (/.Secret$/.test(kind) ? ownName : undefined);
  const secrets = (names?.(manifest.spec, own) ?? []).flatMap((name) => (name ? [{ kind: "Secret", name }] : []));
  return kind === "ObjectBucketClaim" ? [...secrets, { kind: "ConfigMap", name: own }] : secrets;
}
