import { createHash } from "node:crypto";
import { nameOf, namespaceOf } from "../kubernetes/manifest.js";
import {
  isUnresolved,
  type KeyPath,
  type Lookup,
  type Manifest,
  type Release,
  type ReleaseField,
  type Resource,
  stringAt,
} from "../model/index.js";
import { isHelmRelease } from "./api.js";
import { helmReleaseSpec } from "./spec.js";

type Spec = ReturnType<typeof helmReleaseSpec>;

const LONGEST_NAME = 53;

/** The effective values that helm-controller's `ReleaseTargetChanged` compares: if one differs, it reinstalls. */
export function releaseOf({ manifest }: Resource, lookup: Lookup): Release | undefined {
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
    chart: chartName(spec, namespaceOf(manifest), lookup),
    upgradesAcrossCharts: spec.upgrade.chartNameChangeStrategy === "InPlaceUpdate",
    uninstalls: !spec.suspend,
  };
}

function releaseName(manifest: Manifest, { releaseName, targetNamespace }: Spec): ReleaseField {
  if (releaseName) return { value: shortened(releaseName), path: ["spec", "releaseName"] };
  if (!targetNamespace) return { value: shortened(nameOf(manifest)), path: ["metadata", "name"] };
  return { value: shortened(`${targetNamespace}-${nameOf(manifest)}`), path: ["spec", "targetNamespace"] };
}

function shortened(name: string): string {
  if (name.length <= LONGEST_NAME || isUnresolved({ group: "", kind: "", namespace: "", name })) return name;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 12);
  return `${name.slice(0, LONGEST_NAME - hash.length - 1)}-${hash}`;
}

function chartName({ chart, chartRef }: Spec, namespace: string, lookup: Lookup): ReleaseField | undefined {
  if (!chartRef.name) return chartAt(chart.spec.chart, chart.spec.sourceRef.kind, ["spec", "chart", "spec", "chart"]);
  const source = lookup.find(chartRef.kind, chartRef.namespace ?? namespace, chartRef.name)?.manifest;
  const location = stringAt(source, "spec", chartRef.kind === "HelmChart" ? "chart" : "url");
  return chartAt(location, stringAt(source, "spec", "sourceRef", "kind"), ["spec", "chartRef", "name"]);
}

/** Only a HelmRepository's index is keyed by the chart's own name. Elsewhere that name is inside the artifact. */
function chartAt(
  location: string | undefined,
  sourceKind: string | undefined,
  path: KeyPath,
): ReleaseField | undefined {
  const value = location?.split("/").findLast((part) => part !== "" && part !== ".");
  if (value === undefined) return undefined;
  if (sourceKind === "HelmRepository" && value === location) return { value, path };
  return { value: value.replace(/(-v?\d+\.\d+\.\d+[^/]*)?\.tgz$/, ""), path, inferred: true };
}
