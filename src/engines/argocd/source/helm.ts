import {
  buildChart,
  type ChartRequest,
  chartArtifact,
  chartReference,
  fileLayer,
  HIDDEN_VALUE,
  parametersOf,
  setLayer,
  textLayer,
  unreadLayer,
  unseenChart,
} from "../../../helm/index.js";
import { nameOf } from "../../../kubernetes/manifest.js";
import {
  type Build,
  configuredCluster,
  EMPTY_BUILD,
  type Failure,
  type Place,
  type RenderContext,
  type Tree,
  type ValueLayer,
} from "../../../model/index.js";
import { joinPath } from "../../../tree/paths.js";
import { textOf } from "../../../tree/text.js";
import { type KeyPath, stringAt } from "../../../util/index.js";
import { targetOf } from "../clusters.js";
import { readApplication } from "../schema.js";
import { type AppSource, placeIn, type SourceDirectory, sourceName } from "./spec.js";
import { inputsOf, type ValueFile, valueFiles } from "./value-files.js";

/** `helm template` as Argo CD runs it (`util/helm/cmd.go`). `location` is absent for a chart from a Helm repository. */
export function renderChart(
  source: AppSource,
  siblings: readonly AppSource[],
  location: SourceDirectory | undefined,
  context: RenderContext,
): Build {
  const files = valueFiles(source, siblings, location, context);
  const request = requestOf(source, files, location, context.tree);
  const failure = (location && missingChart(source, location)) ?? missingValues(source, files);
  if (failure && location) return { ...EMPTY_BUILD, inputs: request.inputs, failure };
  if (failure) return { ...unseenChart(request, "Its values file is missing."), failure };
  const target = targetOf(source.app, readApplication(source.app.manifest).spec, context);
  const options = { ...request.options, cluster: configuredCluster(context.settings, target?.name ?? context.cluster) };
  return buildChart({ ...request, options }, context.settings, target ? undefined : context);
}

function requestOf(
  source: AppSource,
  files: readonly ValueFile[],
  location: SourceDirectory | undefined,
  tree: Tree,
): ChartRequest {
  const { repoURL, chart, targetRevision, helm } = source.spec;
  const at =
    (...path: KeyPath) =>
    (): Place =>
      placeIn(source, ...path);
  const releaseName = helm.releaseName || nameOf(source.app.manifest);
  const namespace = helm.namespace || destinationOf(source);
  const name = location ? sourceName(source, location) : chartReference(repoURL, chart);
  const { kubeVersion, apiVersions, skipCrds, skipTests } = helm;
  return {
    reference: location ? location.tree.origin(location.directory) : chartReference(repoURL, chart, targetRevision),
    // Under another namespace or release name, a chart makes other objects.
    identity: `${name} as ${destinationOf(source)}/${releaseName}`,
    place: placeIn(source, location ? "path" : "chart"),
    location: location && { tree: location.tree, path: location.directory },
    // Argo CD writes a registry without its scheme.
    artifact: chartArtifact(repoURL.includes("://") ? repoURL : `oci://${repoURL}`, chart, targetRevision),
    releaseName,
    namespace,
    unresolvedVariables: source.app.origin.unresolvedVariables,
    values: () => layersOf(source, files, tree),
    inputs: inputsOf(files),
    valuesHint: files.find(({ hint }) => hint)?.hint,
    parameters: parametersOf({
      version: [location ? "" : targetRevision, at("targetRevision")],
      releaseName: [releaseName, at("helm", "releaseName")],
      namespace: [helm.namespace, at("helm", "namespace")],
      kubeVersion: [kubeVersion, at("helm", "kubeVersion")],
      apiVersions: [apiVersions, at("helm", "apiVersions")],
      skipCrds: [skipCrds, at("helm", "skipCrds")],
    }),
    options: { includeCrds: !skipCrds, skipTests, skipSchema: helm.skipSchemaValidation, kubeVersion, apiVersions },
  };
}

function destinationOf({ app }: AppSource): string {
  return stringAt(app.manifest, "spec", "destination", "namespace") ?? "";
}

/** Helm takes its flags by kind, whatever their order: files, `--set`, `--set-string`, then `--set-file`. */
export function layersOf(source: AppSource, files: readonly ValueFile[], tree: Tree): ValueLayer[] {
  const { parameters } = source.spec.helm;
  const layers = files.flatMap(({ file, state, parameter, written, revision, place }) => {
    if (parameter !== undefined || state === "missing") return [];
    return file === undefined ? unreadLayer(chartReference("", written, revision), place) : fileLayer(tree, file);
  });
  layers.push(...inlineLayer(source, tree));
  for (const mode of ["typed", "string"] as const) {
    for (const [index, { name, value, forceString }] of parameters.entries()) {
      if (forceString !== (mode === "string")) continue;
      const place = placeIn(source, "helm", "parameters", index, "value");
      layers.push(setLayer(layers, `${name}=${escaped(withEnvironment(value, source))}`, mode, place));
    }
  }
  for (const { file, parameter, written, place } of files) {
    if (parameter === undefined) continue;
    layers.push(
      file ? setLayer(layers, `${parameter}=${textOf(tree, file)}`, "literal", place) : unreadLayer(written, place),
    );
  }
  return layers;
}

/** Even an empty `valuesObject` replaces `values` (`pkg/apis/application/v1alpha1/values.go`, `ValuesYAML`). */
function inlineLayer(source: AppSource, tree: Tree): ValueLayer[] {
  const { values, valuesObject } = source.spec.helm;
  if (valuesObject)
    return [{ values: valuesObject, placeOf: (...path) => placeIn(source, "helm", "valuesObject", ...path) }];
  return values ? [textLayer(tree, values, (...path) => placeIn(source, "helm", "values", ...path))] : [];
}

/** A variable that only the repo server knows, such as the revision, stays hidden. */
function withEnvironment(value: string, source: AppSource): string {
  const known: Record<string, string> = {
    ARGOCD_APP_NAME: nameOf(source.app.manifest),
    ARGOCD_APP_NAMESPACE: destinationOf(source),
  };
  return value.replaceAll(
    /\$(?:\{(ARGOCD_\w+)\}|(ARGOCD_\w+))/g,
    (_, braced, bare) => known[braced ?? bare] ?? HIDDEN_VALUE,
  );
}

/** `cleanSetParameters` escapes commas, except in a list. */
function escaped(value: string): string {
  return /^\{.*\}$/s.test(value) ? value : value.replaceAll(/(?<!\\),/g, "\\,");
}

function missingChart(source: AppSource, { tree, directory }: SourceDirectory): Failure | undefined {
  if (tree.kind(joinPath(directory, "Chart.yaml")) !== undefined) return undefined;
  const place = placeIn(source, source.explicit.includes("helm") ? "helm" : "path");
  const remedy = "Point path at the chart's directory or, if it is not a chart, remove the helm block.";
  return { message: `Argo CD runs helm on ${tree.origin(directory)}, which has no Chart.yaml`, place, remedy };
}

function missingValues(source: AppSource, files: readonly ValueFile[]): Failure | undefined {
  const missing = files.find(
    ({ state, parameter }) => state === "missing" && (parameter || !source.spec.helm.ignoreMissingValueFiles),
  );
  const remedy = "Add the file, or set helm.ignoreMissingValueFiles: true.";
  return missing && { message: `the values file ${missing.file} does not exist`, place: missing.place, remedy };
}
