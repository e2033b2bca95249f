import { BUILT_IN } from "../../built-in.js";
import { analyse } from "../../lint/analyse.js";
import type { RunLocation } from "../../session/location.js";
import { openRun } from "../../session/run.js";
import type { CommandResult } from "../command.js";
import { findingsResult, forFormat, type ReportFlags, runOptions } from "../findings.js";

export async function run(
  directory: string | undefined,
  flags: ReportFlags,
  location: RunLocation,
): Promise<CommandResult> {
  const options = { ...runOptions(directory, flags), alwaysCompare: true };
  const { registry, analysis, workspace } = await openRun(BUILT_IN, options, location);
  return findingsResult(analyse(registry, await forFormat(analysis, flags)), workspace, flags, "plan");
}
