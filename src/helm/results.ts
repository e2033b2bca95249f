import type { ChartOrigin, Failure, Place, Resource } from "../model/index.js";
import type { ChartObject, ChartPlace, RenderOutcome } from "./render/request.js";
import type { ChartLocation, ChartRequest } from "./request.js";
import { placeOfValue } from "./values.js";

/** A template's line, if it is one that the repository shows. */
function templatePlace({ file, line }: ChartPlace, { tree, isFetched }: ChartLocation): Place | undefined {
  return isFetched || file.endsWith(".tgz") || tree.kind(file) !== "file"
    ? undefined
    : { file: tree.origin(file), line };
}

/** An object of a downloaded chart is declared by the field that names the chart. */
export function resourceOf(
  { body, place, role, tainted, uncertain }: ChartObject,
  { name, conditional }: Pick<ChartOrigin, "name" | "conditional">,
  request: ChartRequest,
  location: ChartLocation,
): Resource {
  const chart = {
    identity: request.identity,
    name,
    template: place.name,
    inCrds: role === "crd",
    conditional,
    tainted: tainted.map(({ path }) => path),
    random: tainted.filter(({ sources }) => sources.includes("random")).map(({ path }) => path),
  };
  return {
    manifest: body,
    origin: { place: templatePlace(place, location) ?? request.place, generator: "helm", chart },
    assumed: conditional || uncertain !== undefined,
  };
}

export function failureOf(
  { message, place, value }: Extract<RenderOutcome, { state: "failed" }>,
  request: ChartRequest,
  location: ChartLocation,
): Failure {
  return {
    message: `Helm stops at ${place.name}: ${message}`,
    place: (value?.length && placeOfValue(request.values(), value)) || request.place,
    template: templatePlace(place, location),
    remedy: "Mend the chart, or the values that it is given.",
  };
}
