import type { HelmfilePin } from "../engines/helmfile/details.js";
import { findPins } from "../engines/helmfile/index.js";
import type { Graph } from "../model/index.js";

export type { HelmfileDetails, HelmfileFile, HelmfilePin, HelmfileRelease } from "../engines/helmfile/details.js";

/** The versions of helmfile that the repository asks for. It searches every file, so ask only when they matter. */
export function helmfilePins(graph: Graph): HelmfilePin[] {
  return findPins(graph.tree);
}
