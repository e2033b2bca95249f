import { BUILT_IN } from "../../built-in.js";
import { graphOf } from "../../lint/analyse.js";
import { clusterNamed, graphOn } from "../../lint/one-cluster.js";
import { formatGraph, type GraphFormat } from "../../report/graph/index.js";
import { withFetched } from "../../session/fetching.js";
import type { RunLocation } from "../../session/location.js";
import type { GraphOptions } from "../../session/options.js";
import { openWorkspace } from "../../session/workspace.js";
import { type CommandResult, type OutputFlags, presentation } from "../command.js";

interface GraphFlags extends GraphOptions, OutputFlags {
  readonly format: GraphFormat;
  readonly cluster?: string;
}

export async function run(
  directory: string | undefined,
  flags: GraphFlags,
  location: RunLocation,
): Promise<CommandResult> {
  const { head, settings } = await withFetched(
    BUILT_IN,
    openWorkspace(BUILT_IN, { ...flags, directory }, location),
    flags,
  );
  const graph = graphOf(BUILT_IN, head, settings);
  const shown = flags.cluster === undefined ? graph : graphOn(graph, clusterNamed(flags.cluster, [graph]));
  return { text: formatGraph(shown, flags.format, presentation(flags)) };
}
