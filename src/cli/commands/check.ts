import { BUILT_IN } from "../../built-in.js";
import { describeFixes, planFixes } from "../../edit/fix.js";
import { analyse } from "../../lint/analyse.js";
import { formatDiff } from "../../report/diff.js";
import type { RunLocation } from "../../session/location.js";
import { openRun } from "../../session/run.js";
import { writeFixes } from "../../session/write-fixes.js";
import { type CommandResult, presentation } from "../command.js";
import { findingsResult, forFormat, type ReportFlags, runOptions } from "../findings.js";

interface CheckFlags extends ReportFlags {
  readonly fix?: boolean;
  readonly diff?: boolean;
}

export async function run(
  directory: string | undefined,
  flags: CheckFlags,
  location: RunLocation,
): Promise<CommandResult> {
  const { registry, analysis, workspace } = await openRun(BUILT_IN, runOptions(directory, flags), location);
  if (!flags.fix && !flags.diff)
    return findingsResult(analyse(registry, await forFormat(analysis, flags)), workspace, flags, "findings");
  const fixes = planFixes(registry, analysis);
  if (flags.diff) {
    const { status } = findingsResult(fixes.found, workspace, flags, "findings");
    return { status, text: formatDiff(fixes, presentation(flags)), messages: describeFixes(fixes, "Would fix") };
  }
  await writeFixes(workspace.root, fixes);
  return { ...findingsResult(fixes.remaining, workspace, flags, "findings"), messages: describeFixes(fixes, "Fixed") };
}
