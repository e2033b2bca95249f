import { type ChartRequest, chartArtifact, chartReference, parametersOf } from "../../../helm/index.js";
import { namespaceOf } from "../../../kubernetes/manifest.js";
import { type Input, type Place, placeOf, type RenderContext, type Resource } from "../../../model/index.js";
import { type KeyPath, type Value, valueAt } from "../../../util/index.js";
import { sourceKey } from "../dependencies.js";
import { referenceOf, revisionOf } from "../source/address.js";
import { artifactPath, unknownsAt } from "../source/artifact.js";
import { resolveArtifact } from "../source/resolve.js";
import { helmChartSpec, helmReleaseSpec, type Reference, sourceSpec } from "../spec.js";

/** The chart that source-controller serves to a HelmRelease. */
export interface ServedChart
  extends Pick<ChartRequest, "reference" | "place" | "location" | "artifact" | "parameters" | "inputs" | "obstacle"> {
  readonly defaultsFiles?: readonly string[];
  /** It is in this repository, and is built anew only when its version changes. */
  readonly waitsForVersion?: boolean;
  readonly versionedSpec?: Value;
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
  const served =
    chartRef.kind === "ExternalArtifact" ? locate(chartRef, namespace, ".", place, context) : { inputs: [] };
  const artifact = target && chartRef.kind === "OCIRepository" ? referenceOf(target.manifest) : undefined;
  return { reference: chartReference(url, "", version), place, artifact, parameters, ...served };
}

/** A HelmChart's spec, which a HelmRelease also holds as a template. */
function fromTemplate(
  holder: Resource,
  path: KeyPath,
  context: RenderContext,
  namespace = namespaceOf(holder.manifest),
): ServedChart {
  const { chart, version, sourceRef, valuesFiles, ignoreMissingValuesFiles, reconcileStrategy } = helmChartSpec(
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
  const { location, inputs = [], obstacle } = isIndexed ? {} : locate(sourceRef, namespace, chart, place, context);
  if (!location) {
    const url = source.url ?? sourceKey(sourceRef, namespace);
    const indexed = isIndexed ? chartArtifact(url, chart, revision) : undefined;
    const artifact = indexed && { ...indexed, insecure: sourceSpec(repository?.manifest ?? {}).insecure };
    const reference = chartReference(url, isIndexed ? chart : artifactPath(chart), revision);
    const defaultsFiles = valuesFiles.length > 0 ? valuesFiles.map(artifactPath) : undefined;
    return { reference, place, artifact, parameters, inputs, defaultsFiles, obstacle };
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
    inputs: [
      ...inputs,
      ...present.map((file): Input => ({ file: tree.origin(file), role: "other", place: at("valuesFiles")() })),
    ],
    defaultsFiles: present.length > 0 ? present : undefined,
    // A build of the same name and version is reused (source-controller's `internal/helm/chart/builder_local.go`, `Build`).
    waitsForVersion: reconcileStrategy !== "Revision",
    // With values files, the version holds the HelmChart's generation (`helmchart_controller.go`, `buildFromTarballArtifact`).
    versionedSpec: valuesFiles.length > 0 ? valueAt(holder.manifest, ...path) : undefined,
    obstacle: missing && `Its values file ${missing} is not in the source's artifact.`,
  };
}

/** A chart in a source's artifact, or why that cannot be seen. */
function locate(
  source: Reference,
  namespace: string,
  chart: string,
  place: Place,
  context: RenderContext,
): Pick<ServedChart, "location" | "inputs" | "obstacle"> {
  if (chart.includes("${")) return { inputs: [] };
  const path = artifactPath(chart);
  const { inputs, ...artifact } = resolveArtifact(source, { namespace, path, place }, context);
  const [unseen] = unknownsAt(artifact, path);
  return artifact.tree && !unseen
    ? { location: { tree: artifact.tree, path }, inputs }
    : { inputs, obstacle: unseen?.hint };
}
