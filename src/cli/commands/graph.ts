import { BUILT_IN } from "../../built-in.js";
import { graphOf } from "../../lint/analyse.js";
import { formatGraph, type GraphFormat } from "../../report/graph/index.js";
import type { RunLocation } from "../../session/location.js";
import type { GraphOptions } from "../../session/options.js";
import { openWorkspace } from "../../session/workspace.js";
import { type CommandResult, type OutputFlags, presentation } from "../command.js";

interface GraphFlags extends GraphOptions, OutputFlags {
  readonly format: GraphFormat;
}

export function run(directory: string | undefined, flags: GraphFlags, location: RunLocation): CommandResult {
  const { head, settings } = openWorkspace(BUILT_IN, { ...flags, directory }, location);
  return { text: formatGraph(graphOf(BUILT_IN, head, settings), flags.format, presentation(flags)) };
}
