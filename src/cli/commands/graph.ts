import { buildGraph, type GraphOptions } from "../../index.js";
import { formatGraph, type GraphFormat } from "../../report/graph/index.js";
import { type Outcome, type OutputFlags, presentation } from "../command.js";

interface GraphFlags extends GraphOptions, OutputFlags {
  readonly format: GraphFormat;
}

export function run(directory: string | undefined, flags: GraphFlags): Outcome {
  return { text: formatGraph(buildGraph({ ...flags, directory }), flags.format, presentation(flags)) };
}
