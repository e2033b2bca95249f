import { createHash, randomUUID } from "node:crypto";
import { type Cache, enforceLimit } from "../../model/index.js";
import { type Mapping, remember } from "../../util/index.js";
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

class RunCache {
  readonly build = typeof BUILD_ID === "string" ? BUILD_ID : randomUUID();
  readonly renders = new Map<string, MeasuredRender>();
  /** The large objects that have been read, by their keys. */
  readonly bodies = new Map<string, Mapping | undefined>();
  /** What stands in an entry for each object that has been written. */
  readonly written = new WeakMap<Mapping, Mapping | string>();
  steps = 0;
  nodes = 0;
}

const runs = (): RunCache => new RunCache();

/** An object of this much JSON, mostly a CRD, is an entry of its own, which all releases and revisions share. */
const LARGE_BODY = 16 * 1024;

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
  const key = keyOf(text);
  return remember(run.renders, key, () => {
    enforceLimit("runChartSteps", run.steps, "the run");
    enforceLimit("runChartNodes", run.nodes, "the run");
    const disk = request.hasSecretValues || request.hasCredentials ? undefined : cache;
    const stored = disk && read(disk, key, run);
    const result = stored ?? render();
    // An unknown may come from the machine, as when a file cannot be read.
    if (disk && !stored && result.outcome.state !== "unknown") write(disk, key, result, run);
    run.steps += result.steps;
    run.nodes += result.nodes;
    return result;
  });
}

function keyOf(text: string): string {
  return `render ${createHash("sha256").update(text).digest("hex")}`;
}

function read(disk: Cache, key: string, { bodies }: RunCache): MeasuredRender | undefined {
  const entry = parsed<MeasuredRender>(disk.get(key));
  if (entry?.outcome.state !== "rendered") return entry;
  for (const object of entry.outcome.objects) {
    const own: Mapping | string = object.body;
    const body = typeof own === "string" ? remember(bodies, own, () => parsed<Mapping>(disk.get(own))) : own;
    if (!body) return undefined;
    Object.assign(object, { body });
  }
  return entry;
}

function parsed<T>(bytes: Uint8Array | undefined): T | undefined {
  return bytes && JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());
}

function write(disk: Cache, key: string, render: MeasuredRender, { written }: RunCache): void {
  const stored = (body: Mapping): Mapping | string => {
    const text = JSON.stringify(body);
    if (text.length < LARGE_BODY) return body;
    const own = keyOf(text);
    disk.set(own, text);
    return own;
  };
  const { outcome } = render;
  const objects =
    outcome.state === "rendered"
      ? outcome.objects.map((object) => ({
          ...object,
          body: remember(written, object.body, () => stored(object.body)),
        }))
      : undefined;
  disk.set(key, JSON.stringify({ ...render, outcome: { ...outcome, objects } }));
}
