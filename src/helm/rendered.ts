import type { Build, RenderedChart, Tree } from "../model/index.js";
import { localOrigin } from "../tree/external.js";
import { isInside } from "../tree/paths.js";
import { type Mapping, remember } from "../util/index.js";
import { type SecretsInField, secretsInFields } from "./credentials.js";
import type { ChartRender } from "./render/request.js";
import type { ChartRequest } from "./request.js";
import { chartUnknown } from "./unknown.js";

interface Renderers {
  build(request: ChartRequest): Build;
  /** A render that tells which values it reads. */
  trace(request: ChartRequest): ChartRender;
}

/** What the plan may ask of a chart. Nothing is rendered until it does. */
export function renderedChart(
  request: ChartRequest,
  { chart, objects, files }: ChartRender & { state: "rendered" },
  render: Renderers,
): RenderedChart {
  const { identity, location } = request;
  const traced = new Map<string, SecretsInField>();
  return {
    identity,
    name: chart?.name ?? "",
    version: chart?.version ?? "",
    path: location && !location.isFetched ? localOrigin(location.tree, location.path) : undefined,
    filesBeside:
      location && !location.isFetched
        ? [...files, ...(request.options.defaultsFiles ?? [])]
            .filter((file) => !isInside(file, location.path))
            .map((file) => location.tree.origin(file))
        : [],
    asUnknown: () => chartUnknown(request, ""),
    values: request.values,
    valuesRead(values) {
      const outcome = render.trace({ ...request, values: () => values });
      return outcome.state === "rendered" && outcome.incomplete.length === 0 ? outcome.valuesRead : undefined;
    },
    secretsIn: (secretValues) =>
      remember(traced, secretValues.join("\0"), () => {
        // The defaults of a download are public.
        const layers = (location && !location.isFetched && chartUnknown(request, "").values) || request.values();
        const withValues = (values: Mapping): ChartRender =>
          render.trace({ ...request, values: () => [{ values, placeOf: () => request.place, secret: true }] });
        return secretsInFields(objects, layers, secretValues, withValues);
      }),
    renderWith({ values, tree }) {
      const other = tree ? inTree(request, tree) : request;
      const { resources, charts } = render.build(values ? { ...other, values: () => values } : other);
      return charts && resources;
    },
  };
}

/** The request for the same chart in another revision of the repository. */
function inTree(request: ChartRequest, tree: Tree): ChartRequest {
  const { location, options } = request;
  if (!location) return request;
  const defaultsFiles = options.defaultsFiles?.map((file) => location.tree.origin(file));
  const path = location.tree.origin(location.path);
  return { ...request, location: { tree, path }, options: { ...options, defaultsFiles } };
}
