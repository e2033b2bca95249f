import { BUILT_IN } from "../../built-in.js";
import { graphOf } from "../../lint/analyse.js";
import { formatGraph, type GraphFormat } from "../../report/graph/index.js";
import { withFetched } from "../../session/fetching.js";
import type { RunLocation } from "../../session/location.js";
import type { GraphOptions } from "../../session/options.js";
import { openWorkspace } from "../../session/workspace.js";
import { type CommandResult, type OutputFlags, presentation } from "../command.js";

interface GraphFlags extends GraphOptions, OutputFlags {
  readonly format: GraphFormat;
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
  return { text: formatGraph(graphOf(BUILT_IN, head, settings), flags.format, presentation(flags)) };
}
