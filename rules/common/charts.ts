import {
  type AppliedObject,
  idText,
  type Place,
  placeOf,
  type Related,
  type RenderedChart,
} from "../../src/api/index.js";

export function chartOf({ origin, owner }: AppliedObject): RenderedChart | undefined {
  return origin.chart && owner.charts?.find(({ identity }) => identity === origin.chart?.identity);
}

/** Where the author asks for an object: its manifest or, for an object of a chart, the field that names the chart. */
export function requestedAt(object: AppliedObject): Place {
  return chartOf(object)?.asUnknown().place ?? placeOf(object);
}

/** The template of a chart's object. The repository shows no line of a downloaded one, so the label names it. */
export function templateOf(object: AppliedObject, verb = "comes"): Related[] {
  const { place, chart } = object.origin;
  if (!chart) return [];
  const template = place.line === undefined ? `${chart.template} in this chart` : "this template";
  return [{ at: place, label: `${idText(object.id)} ${verb} from ${template}` }];
}
