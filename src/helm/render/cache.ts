import { createHash, randomUUID } from "node:crypto";
import { enforceLimit } from "../../model/index.js";
import { remember } from "../../util/index.js";
import type { CompleteChart } from "../chart/dependencies.js";
import type { RenderOutcome, RenderRequest } from "./request.js";

/** A digest of the program's source, which the build puts here. */
declare const BUILD_ID: string | undefined;

/** A render, with the work that it took and the size of its objects. */
export interface MeasuredRender {
  readonly outcome: RenderOutcome;
  readonly unknownApis: readonly string[];
  readonly steps: number;
  readonly nodes: number;
}

const runs = (): { build: string; renders: Map<string, MeasuredRender>; steps: number; nodes: number } => ({
  build: typeof BUILD_ID === "string" ? BUILD_ID : randomUUID(),
  renders: new Map(),
  steps: 0,
  nodes: 0,
});

/**
 * Renders once for equal inputs, in this run and in later ones. A render from the disk counts against the run's limits
 * as a fresh one does, so the cache changes no result. Throws `LimitError` once the run is over them.
 */
export function cachedRender(
  chart: CompleteChart,
  request: RenderRequest,
  render: () => MeasuredRender,
): MeasuredRender {
  const { chart: location, cache, findDependency: _, ...inputs } = request;
  const run = location.tree.memo.table(runs);
  const text = JSON.stringify([run.build, chart.digest, [...chart.missing], inputs]);
  const key = `render ${createHash("sha256").update(text).digest("hex")}`;
  return remember(run.renders, key, () => {
    enforceLimit("runChartSteps", run.steps, "the run");
    enforceLimit("runChartNodes", run.nodes, "the run");
    const disk = request.hasSecretValues ? undefined : cache;
    const stored = disk?.get(key);
    const result: MeasuredRender = stored ? JSON.parse(new TextDecoder().decode(stored)) : render();
    // An unknown may come from the machine, as when a file cannot be read.
    if (!stored && result.outcome.state !== "unknown") disk?.set(key, JSON.stringify(result));
    run.steps += result.steps;
    run.nodes += result.nodes;
    return result;
  });
}
