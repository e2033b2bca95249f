import { createHash } from "node:crypto";
import { nameOf, namespaceOf } from "../../../kubernetes/manifest.js";
import {
  isUnresolved,
  type Manifest,
  type Release,
  type ReleaseContext,
  type ReleaseField,
  type Resource,
} from "../../../model/index.js";
import { isHelmRelease } from "../api.js";
import { type HelmReleaseSpec, helmReleaseSpec } from "../spec.js";
import { chartName } from "./chart-name.js";

const LONGEST_NAME = 53;

/** The effective values that helm-controller's `ReleaseTargetChanged` compares: if one differs, it reinstalls. */
export function releaseOf({ manifest }: Resource, context: ReleaseContext): Release | undefined {
  if (!isHelmRelease(manifest)) return undefined;
  const spec = helmReleaseSpec(manifest);
  const namespaceIn = (field: "targetNamespace" | "storageNamespace"): ReleaseField =>
    spec[field]
      ? { value: spec[field], path: ["spec", field] }
      : { value: namespaceOf(manifest), path: ["metadata", "namespace"] };
  return {
    name: releaseName(manifest, spec),
    targetNamespace: namespaceIn("targetNamespace"),
    storageNamespace: namespaceIn("storageNamespace"),
    chart: chartName(spec, namespaceOf(manifest), context),
    upgradesAcrossCharts: spec.upgrade.chartNameChangeStrategy === "InPlaceUpdate",
    uninstalls: !spec.suspend,
  };
}

export function releaseName(manifest: Manifest, { releaseName, targetNamespace }: HelmReleaseSpec): ReleaseField {
  if (releaseName) return { value: shortened(releaseName), path: ["spec", "releaseName"] };
  if (!targetNamespace) return { value: shortened(nameOf(manifest)), path: ["metadata", "name"] };
  return { value: shortened(`${targetNamespace}-${nameOf(manifest)}`), path: ["spec", "targetNamespace"] };
}

function shortened(name: string): string {
  if (name.length <= LONGEST_NAME || isUnresolved({ group: "", kind: "", namespace: "", name })) return name;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 12);
  return `${name.slice(0, LONGEST_NAME - hash.length - 1)}-${hash}`;
}
