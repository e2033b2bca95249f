import { type ChartRequest, chartArtifact, chartReference, parametersOf } from "../../../helm/index.js";
import { namespaceOf } from "../../../kubernetes/manifest.js";
import {
  type Input,
  type OciReference,
  type Place,
  placeOf,
  type RenderContext,
  type Resource,
} from "../../../model/index.js";
import { type KeyPath, valueAt } from "../../../util/index.js";
import { sourceKey } from "../dependencies.js";
import { artifactPath, unknownsAt } from "../source/artifact.js";
import { resolveArtifact } from "../source/resolve.js";
import { helmChartSpec, helmReleaseSpec, type Reference, sourceSpec } from "../spec.js";

/** The chart that source-controller serves to a HelmRelease. */
export interface ServedChart
  extends Pick<ChartRequest, "reference" | "place" | "location" | "artifact" | "parameters" | "inputs" | "obstacle"> {
  readonly defaultsFiles?: readonly string[];
}

export function chartOf(owner: Resource, context: RenderContext): ServedChart {
  const { chartRef } = helmReleaseSpec(owner.manifest);
  if (!chartRef.name) return fromTemplate(owner, ["spec", "chart", "spec"], context);
  const place = placeOf(owner, "spec", "chartRef", "name");
  const namespace = chartRef.namespace || namespaceOf(owner.manifest);
  const target = context.find(chartRef.kind, namespace, chartRef.name);
  if (target && chartRef.kind === "HelmChart") return { ...fromTemplate(target, ["spec"], context, namespace), place };
  const { url = sourceKey(chartRef, namespace), version, at } = revisionOf(target);
  const parameters = parametersOf({ version: [version, at ?? (() => place)] });
  const location = chartRef.kind === "ExternalArtifact" ? locate(chartRef, namespace, ".", place, context) : undefined;
  const artifact = target && chartRef.kind === "OCIRepository" ? ociArtifact(target) : undefined;
  return { reference: chartReference(url, "", version), place, location, artifact, parameters, inputs: [] };
}

/** A HelmChart's spec, which a HelmRelease also holds as a template. */
function fromTemplate(
  holder: Resource,
  path: KeyPath,
  context: RenderContext,
  namespace = namespaceOf(holder.manifest),
): ServedChart {
  const { chart, version, sourceRef, valuesFiles, ignoreMissingValuesFiles } = helmChartSpec(
    valueAt(holder.manifest, ...path),
  );
  const at =
    (...field: KeyPath) =>
    (): Place =>
      placeOf(holder, ...path, ...field);
  const place = at("chart")();
  const repository = context.find(sourceRef.kind, sourceRef.namespace || namespace, sourceRef.name);
  const source = revisionOf(repository);
  // A chart in git or in a bucket is at the source's revision, whatever `version` says.
  const isIndexed = sourceRef.kind === "HelmRepository";
  const revision = isIndexed ? String(version ?? "") : source.version;
  const parameters = parametersOf({
    version: [revision, (!isIndexed && source.at) || at("version")],
    valuesFiles: [valuesFiles, at("valuesFiles")],
  });
  const location = isIndexed ? undefined : locate(sourceRef, namespace, chart, place, context);
  if (!location) {
    const url = source.url ?? sourceKey(sourceRef, namespace);
    const indexed = isIndexed ? chartArtifact(url, chart, revision) : undefined;
    const artifact = indexed && { ...indexed, insecure: sourceSpec(repository?.manifest ?? {}).insecure };
    const reference = chartReference(url, isIndexed ? chart : artifactPath(chart), revision);
    const defaultsFiles = valuesFiles.length > 0 ? valuesFiles.map(artifactPath) : undefined;
    return { reference, place, artifact, parameters, inputs: [], defaultsFiles };
  }
  const { tree } = location;
  const listed = valuesFiles.map(artifactPath);
  const present = listed.filter((file) => tree.kind(file) === "file");
  const missing = ignoreMissingValuesFiles ? undefined : listed.find((file) => !present.includes(file));
  return {
    reference: tree.origin(location.path),
    place,
    location,
    parameters,
    inputs: present.map((file): Input => ({ file: tree.origin(file), role: "other", place: at("valuesFiles")() })),
    defaultsFiles: present.length > 0 ? present : undefined,
    obstacle: missing && `Its values file ${missing} is not in the source's artifact.`,
  };
}

function ociArtifact({ manifest }: Resource): OciReference | undefined {
  const { url, ref, layerSelector, insecure } = sourceSpec(manifest);
  const { digest, semver, semverFilter, tag } = ref;
  return url
    ? { kind: "oci", url, digest, semver, semverFilter, tag, mediaType: layerSelector.mediaType, insecure }
    : undefined;
}

/** The field of `ref` that wins, in the order of source-controller's `getArtifactRef` and `gitCheckout`. */
function revisionOf(source: Resource | undefined): { url?: string; version: string; at?: () => Place } {
  if (!source) return { version: "" };
  const { url, ref } = sourceSpec(source.manifest);
  const field = (["digest", "commit", "name", "semver", "tag", "branch"] as const).find((key) => ref[key]);
  return field
    ? { url, version: ref[field] ?? "", at: () => placeOf(source, "spec", "ref", field) }
    : { url, version: "" };
}

function locate(
  source: Reference,
  namespace: string,
  chart: string,
  place: Place,
  context: RenderContext,
): ChartRequest["location"] {
  if (chart.includes("${")) return undefined;
  const path = artifactPath(chart);
  const artifact = resolveArtifact(source, { namespace, path, place }, context);
  return artifact.tree && unknownsAt(artifact, path).length === 0 ? { tree: artifact.tree, path } : undefined;
}
