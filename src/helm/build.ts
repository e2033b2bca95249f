import { type Build, EMPTY_BUILD, type Input, type Lookup, type Settings } from "../model/index.js";
import { DEFAULT_KUBE_VERSION, renderOnCluster } from "./capabilities.js";
import { givenValues, secretValuesOf } from "./given-values.js";
import { isTestHook } from "./hooks.js";
import { fileLayer } from "./layers.js";
import { findChart, findDependency } from "./locate.js";
import { renderWithProgram } from "./program/render.js";
import { renderChart, standIn } from "./render/index.js";
import type { RenderRequest } from "./render/request.js";
import { renderedChart } from "./rendered.js";
import type { ChartLocation, ChartRequest } from "./request.js";
import { failureOf, resourceOf } from "./results.js";
import { chartUnknown } from "./unknown.js";
import { mergeLayers } from "./values.js";

/**
 * The objects of a chart, with an unknown for whatever cannot be seen of it. Every engine gets its charts through this.
 * `cluster` is where the objects go, if that can be looked at.
 */
export function buildChart(request: ChartRequest, settings: Settings, cluster?: Lookup): Build {
  const found = request.obstacle === undefined ? findChart(request, settings.artifacts) : { hint: request.obstacle };
  if ("hint" in found) return unseenChart(request, found.hint);
  const hints: string[] = [];
  const given = renderRequest(request, found, settings, hints);
  const served = { objects: cluster, apis: request.options.cluster?.apis ?? [] };
  const { outcome, conditional } = renderOnCluster(settings.helm ? renderWithProgram : renderChart, given, served);
  const read = found.isFetched
    ? []
    : outcome.files.map((file): Input => ({ file: found.tree.origin(file), role: "other" }));
  const inputs = [...request.inputs, ...read];
  const secretValues = secretValuesOf(request.values());
  const unseen = (hint: string): Build => ({ ...unseenChart({ ...request, inputs }, hints[0] ?? hint), secretValues });
  if (outcome.state === "unknown") return unseen(`It cannot be rendered: ${outcome.message}.`);
  if (outcome.state === "failed")
    return { ...EMPTY_BUILD, inputs, secretValues, failure: failureOf(outcome, request, found) };

  const { includeCrds, skipHooks, skipTests } = request.options;
  const resources = [...outcome.objects, ...conditional]
    .filter(({ role }) => (role === "crd" ? includeCrds : role === "manifest" || !skipHooks))
    .map((object) =>
      resourceOf(
        object,
        { name: outcome.chart?.name ?? "", conditional: conditional.includes(object) },
        request,
        found,
      ),
    )
    .filter(({ manifest }) => !(skipTests && isTestHook(manifest)));
  const isPartial = given.hasUnseenValues || outcome.incomplete.length > 0;
  const partial = isPartial
    ? unseen(
        `Some of what it renders depends on values or files that cannot be read. ${request.valuesHint ?? ""}`.trim(),
      )
    : EMPTY_BUILD;
  const chart = renderedChart(request, outcome, {
    build: (other) => buildChart(other, settings, cluster),
    trace: (other) =>
      renderOnCluster(
        renderChart,
        { ...given, ...givenValues(other, standIn), skipSchemaValidation: true, traceValues: true },
        served,
      ).outcome,
  });
  return { ...partial, resources, inputs, secretValues, charts: [chart] };
}

export function unseenChart(request: ChartRequest, hint: string): Build {
  return { ...EMPTY_BUILD, inputs: request.inputs, unknowns: [chartUnknown(request, hint)] };
}

/** `hints` gets the reason for each dependency that cannot be had. */
function renderRequest(
  request: ChartRequest,
  chart: ChartLocation,
  settings: Settings,
  hints: string[],
): RenderRequest {
  const { apiVersions = [], defaultsFiles, skipSchema, hasCluster, rebuildsDependencies } = request.options;
  const kubeVersion =
    request.options.kubeVersion || (request.options.cluster?.kubernetes ?? settings.versions.kubernetes);
  return {
    chart,
    ...givenValues(request, settings.helm ? undefined : standIn),
    defaults:
      defaultsFiles &&
      mergeLayers(
        defaultsFiles.flatMap((file) => (chart.tree.kind(file) === "file" ? fileLayer(chart.tree, file) : [])),
      ),
    capabilities: {
      kubeVersion: kubeVersion ?? DEFAULT_KUBE_VERSION,
      isAssumed: !kubeVersion,
      apiVersions,
      isExact: apiVersions.length > 0,
    },
    hasCluster,
    skipSchemaValidation: skipSchema,
    rebuildsDependencies: rebuildsDependencies && !chart.isFetched,
    findDependency: (dependency) => {
      const found = findDependency(dependency, settings.artifacts);
      if (!("hint" in found)) return found;
      hints.push(`Its dependency ${dependency.name} is not under charts/. ${found.hint}`);
      return undefined;
    },
    cache: settings.cache,
  };
}
