import { existsSync } from "node:fs";
import { BUILT_IN } from "../../built-in.js";
import { impactOf } from "../../edit/impact.js";
import { analyse } from "../../lint/analyse.js";
import type { RunLocation } from "../../session/location.js";
import { openRun } from "../../session/run.js";
import { pathFrom, realPath } from "../../tree/disk-paths.js";
import type { CommandResult } from "../command.js";
import { findingsResult, type ReportFlags, runOptions } from "../findings.js";

export async function run(
  text: string,
  directory: string | undefined,
  flags: ReportFlags,
  location: RunLocation,
): Promise<CommandResult> {
  const { registry, analysis, workspace } = await openRun(BUILT_IN, runOptions(directory, flags), location);
  const target = { text, path: pathFrom(workspace.root, realPath(text)), isOnDisk: existsSync(text) };
  return findingsResult(analyse(registry, impactOf(target, registry, analysis)), workspace, flags, "plan");
}
