import { type Build, EMPTY_BUILD, type Settings } from "../model/index.js";
import { renderWithProgram } from "./program/render.js";
import type { ChartRequest } from "./request.js";
import { chartUnknown } from "./unknown.js";

const NOT_HERE = "A chart that is kept in this repository is rendered under --helm.";

/** The objects of a chart, or the unknown that stands for them. Every engine gets its charts through this. */
export function buildChart(request: ChartRequest, settings: Settings | undefined): Build {
  const { location, obstacle, inputs } = request;
  const unseen = (hint: string): Build => ({ ...EMPTY_BUILD, inputs, unknowns: [chartUnknown(request, hint)] });
  if (!location || obstacle) return unseen(obstacle ?? NOT_HERE);
  if (!settings) return unseen("Only Argo CD runs kustomize with --enable-helm.");
  if (!settings.helm) return unseen("Pass --helm to render it.");
  if (request.values().some(({ unread }) => unread !== undefined))
    return unseen("Some of its values cannot be read from this repository.");
  return renderWithProgram(request, location) ?? unseen("helm cannot render it offline: run helm template to see why.");
}
