import {
  buildChart,
  type ChartRequest,
  chartArtifact,
  chartReference,
  fileLayer,
  parametersOf,
  unreadLayer,
  unseenChart,
} from "../../helm/index.js";
import { type Input, type Place, type ValueLayer, withFields, within } from "../../model/index.js";
import { isMapping } from "../../util/index.js";
import { addUnknown, type BuildContext, pathOf } from "../context.js";
import { BuildError } from "../failure.js";
import { findRemote } from "../files/find-remote.js";
import type { PathTarget } from "../files/loader.js";
import { isRemote, remoteTarget } from "../files/remote.js";
import { helmChart, type Kustomization } from "../kustomization/fields.js";
import { includedVia, newResource } from "../resources/resource.js";

type HelmChartEntry = ReturnType<typeof helmChart>;

export function addCharts(context: BuildContext, fields: Kustomization): void {
  for (const chart of fields.helmCharts)
    addChart(context, chart, fields.helmGlobals?.chartHome, fields.namespace.value);
  for (const old of fields.helmChartInflationGenerator) {
    const { chartName: name, chartRepoUrl: repo, chartVersion: version, values: valuesFile } = old;
    const { valuesLocal: valuesInline, releaseNamespace: namespace, releaseName, valuesMerge, place } = old;
    const chart = { name, repo, version, valuesFile, valuesInline, namespace, releaseName, valuesMerge };
    addChart(context, { ...helmChart({}, place), ...chart }, old.chartHome, fields.namespace.value);
  }
}

/** Kustomize's `HelmChartInflationGenerator`. `namespace` is the kustomization's. */
export function addChart(context: BuildContext, chart: HelmChartEntry, home = "", namespace = ""): void {
  const { loader, mode, state } = context;
  const request = requestOf(context, chart, home || "charts", chart.namespace || namespace);
  const build = mode.charts
    ? buildChart(request, mode.charts)
    : unseenChart(request, "Of the controllers, only Argo CD renders helmCharts.");
  // Helm keeps renders of its own, by all that they read.
  if (request.location) loader.dependOn((tree) => tree === loader.tree);
  for (const input of build.inputs) state.inputs.push(input);
  for (const value of build.secretValues ?? []) state.secretValues.add(value);
  state.charts.push(...(build.charts ?? []));
  if (build.failure) throw new BuildError(build.failure);
  for (const unknown of build.unknowns) {
    addUnknown(context, makesApplications(request) ? withFields(unknown, { reachesAll: true }) : unknown);
  }
  const via = context.via({ place: chart.place, target: request.reference });
  for (const resource of build.resources) state.items.add(includedVia(newResource(resource), via), chart.place);
}

function requestOf(context: BuildContext, chart: HelmChartEntry, home: string, namespace: string): ChartRequest {
  const { name, repo, version, releaseName, place, kubeVersion, apiVersions, includeCRDs, skipHooks, skipTests } =
    chart;
  const { tree } = context.loader;
  const at = (field: string) => (): Place => within(place, field);
  const files = [chart.valuesFile, ...chart.additionalValuesFiles].map((file) =>
    isRemote(file) ? download(context, file) : find(context, file),
  );
  // A chart that is already there is used unchecked.
  const local = find(context, repo && version ? `${home}/${name}-${version}/${name}` : `${home}/${name}`);
  const isLocal = local !== undefined && (local.kind === "directory" || (!repo && local.kind === "missing"));
  return {
    reference: chartReference(repo, name, version),
    // A chart that moves to another repository is still the same release.
    identity: releaseName && releaseName !== name ? `${name} as ${releaseName}` : name,
    place,
    location: isLocal ? { tree, path: local.path } : undefined,
    artifact: chartArtifact(repo, name, version),
    releaseName: releaseName || "release-name",
    namespace,
    values: () => layersOf(context, chart, files),
    inputs: files.flatMap((file): Input[] =>
      file ? [{ file: file.origin, role: "other", place, external: file.remote && { identity: file.origin } }] : [],
    ),
    parameters: parametersOf({
      version: [version, at("version")],
      releaseName: [releaseName, at("releaseName")],
      namespace: [chart.namespace, at("namespace")],
      nameTemplate: [chart.nameTemplate, at("nameTemplate")],
      includeCRDs: [includeCRDs, at("includeCRDs")],
      skipHooks: [skipHooks, at("skipHooks")],
      kubeVersion: [kubeVersion, at("kubeVersion")],
      apiVersions: [apiVersions, at("apiVersions")],
    }),
    options: { includeCrds: includeCRDs, skipHooks, skipTests, kubeVersion, apiVersions },
    obstacle: chart.nameTemplate
      ? "Its release is named by a template."
      : local?.kind === "missing" && !repo
        ? `${local.origin} is not in the repository.`
        : undefined,
  };
}

function find({ loader, directory }: BuildContext, reference: string): PathTarget | undefined {
  const found = reference && !isRemote(reference) ? loader.find(pathOf(directory, reference)) : undefined;
  return found?.kind === "outside" ? undefined : found;
}

function download({ loader, mode }: BuildContext, url: string): PathTarget | undefined {
  const found = mode.charts && findRemote(remoteTarget(url, "file"), loader, mode.charts);
  return found && "kind" in found ? found : undefined;
}

/** `valuesMerge` decides between the file and the inline values. Further files go over both. */
function layersOf(
  { loader }: BuildContext,
  chart: HelmChartEntry,
  files: readonly (PathTarget | undefined)[],
): ValueLayer[] {
  const { valuesFile, additionalValuesFiles, valuesInline, valuesMerge, place } = chart;
  const [own = [], ...further] = [valuesFile, ...additionalValuesFiles].map((written, index) => {
    const file = files[index];
    if (!written) return [];
    return [file?.kind === "file" ? fileLayer(file.remote ?? loader.tree, file.path) : unreadLayer(written, place)];
  });
  if (!isMapping(valuesInline) || Object.keys(valuesInline).length === 0) return [...own, ...further.flat()];
  const inline: ValueLayer = { values: valuesInline, placeOf: (...path) => within(place, "valuesInline", ...path) };
  const first = valuesMerge === "replace" ? [inline] : valuesMerge === "merge" ? [inline, ...own] : [...own, inline];
  return [...first, ...further.flat()];
}

function makesApplications({ values }: ChartRequest): boolean {
  return values().some((layer) => /\brepoURL"?:/.test(layer.unread ?? JSON.stringify(layer.values)));
}
