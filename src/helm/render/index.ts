/** Renders a chart in this process, as `helm template` does. */
import { asDict, Budget, Dict, type GoValue, isSlice, toGoValue } from "../../gotemplate/engine.js";
import { baseName } from "../../tree/paths.js";
import { type KeyPath, RunError, satisfiesConstraint, UnreadableFile } from "../../util/index.js";
import { type CompleteChart, loadWithDependencies } from "../chart/dependencies.js";
import { placeIn } from "../chart/files.js";
import { textAt } from "../chart/metadata.js";
import { type ChartPlace, ChartProblem } from "../chart/problem.js";
import { cachedRender, type MeasuredRender } from "./cache.js";
import { kubeVersionOf } from "./capabilities.js";
import { coalesce } from "./coalesce.js";
import type { ChartRender, RenderOutcome, RenderRequest } from "./request.js";
import { runTemplates, type TemplateContext } from "./run.js";
import { instantiate } from "./subcharts.js";
import { traced } from "./trace.js";
import { validateValues } from "./validate.js";

export type * from "./request.js";
export { standIn } from "./stand-ins.js";

/** It throws for no chart, however broken or large. */
export function renderChart(request: RenderRequest): ChartRender {
  const { path } = request.chart;
  let chart: CompleteChart | undefined;
  try {
    const loaded = loadWithDependencies(request.chart, request.findDependency, request.rebuildsDependencies);
    chart = loaded;
    const { outcome, unknownApis } = cachedRender(loaded, request, () => measuredRender(loaded, request));
    const { name, version } = loaded.metadata;
    return { ...outcome, chart: { name, version }, unknownApis, files: loaded.paths };
  } catch (error) {
    const outcome = outcomeOf(error, { name: baseName(path), file: path, line: 1 });
    return { ...outcome, unknownApis: [], files: chart?.paths ?? [] };
  }
}

function measuredRender(chart: CompleteChart, request: RenderRequest): MeasuredRender {
  const budget = new Budget("the chart", "chartSteps", "chartDepth");
  const output = new Budget("the chart", "chartNodes", "chartDepth");
  const unknownApis = new Set<string>();
  let outcome: RenderOutcome;
  try {
    outcome = render(chart, { request, budget, output, unknownApis });
  } catch (error) {
    outcome = outcomeOf(error, placeIn(chart.metadataFile));
  }
  if (outcome.state === "failed" && request.hasUnseenValues) outcome = { ...outcome, state: "unknown" };
  return { outcome, unknownApis: [...unknownApis].sort(), steps: budget.steps, nodes: output.steps };
}

function render(chart: CompleteChart, context: TemplateContext): RenderOutcome {
  const { request } = context;
  const place = placeIn(chart.metadataFile);
  checkInstallable(chart, request, place);
  const read = new Map<string, KeyPath>();
  const onRead = (path: KeyPath): void => void read.set(path.join("\0"), path);
  const given = userValues(request);
  const root = instantiate(chart, given, request.defaults, onRead);
  // A dependency that is switched off gives nothing, so it need not be seen.
  const [missing] = root.dependencies.flatMap(({ name, alias }) => chart.missing.get(alias || name) ?? []);
  if (missing) return { state: "unknown", message: `the dependency ${missing.name} is not in charts/`, place };
  const values = coalesce(root, given);
  if (!request.skipSchemaValidation && !request.hasUnseenValues) validateValues(root, values, context.budget);
  const { objects, incomplete } = runTemplates(root, request.traceValues ? traced(values, onRead) : values, context);
  return {
    state: "rendered",
    objects: request.hasUnseenValues ? objects.map((object) => ({ uncertain: "values", ...object })) : objects,
    incomplete,
    ...(request.traceValues && { valuesRead: [...read.values()] }),
  };
}

/** Helm's `pkg/cmd/install.go`, `checkIfInstallable`, and `pkg/action/action.go`, `renderResources`. */
function checkInstallable({ metadata }: CompleteChart, { capabilities }: RenderRequest, place: ChartPlace): void {
  if (metadata.isLibrary) throw new ChartProblem("failed", "a library chart cannot be installed", place);
  const [range, { plain }] = [textAt(metadata.fields, "kubeVersion"), kubeVersionOf(capabilities.kubeVersion)];
  if (range === "" || satisfiesConstraint(plain, range)) return;
  const state = capabilities.isAssumed ? "unknown" : "failed";
  throw new ChartProblem(state, `the chart requires Kubernetes ${range}, which ${plain} is not`, place);
}

function userValues({ values, integers = [] }: RenderRequest): Dict {
  const root = asDict(toGoValue(values, "float"));
  const child = (parent: GoValue, key: KeyPath[number] | undefined): GoValue =>
    parent instanceof Dict ? parent.get(String(key)) : isSlice(parent) ? parent[Number(key)] : undefined;
  for (const path of integers) {
    const [parent, key] = [path.slice(0, -1).reduce<GoValue>(child, root), path.at(-1)];
    const value = child(parent, key);
    if (typeof value !== "number" || !Number.isInteger(value)) continue;
    if (parent instanceof Dict) parent.set(String(key), BigInt(value));
    else if (Array.isArray(parent)) parent[Number(key)] = BigInt(value);
  }
  return root;
}

/** A limit ends only this chart. A `RangeError` is JavaScript's own limit on the stack or on a string. */
function outcomeOf(error: unknown, place: ChartPlace): RenderOutcome {
  if (error instanceof ChartProblem)
    return { state: error.state, message: error.message, place: error.place, value: error.value };
  if (error instanceof RangeError)
    return { state: "unknown", message: "the chart is too large or too deeply nested", place };
  if (!(error instanceof RunError || error instanceof UnreadableFile)) throw error;
  return { state: "unknown", message: error.message.replace(/\.$/, ""), place };
}
