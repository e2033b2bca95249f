import { BUILT_IN } from "../../built-in.js";
import { describeFixes, planFixes } from "../../edit/fix.js";
import { writeFixes } from "../../edit/fix-write.js";
import { analyse } from "../../lint/analyse.js";
import { formatDiff } from "../../report/diff.js";
import { openRun } from "../../session/run.js";
import { type Outcome, presentation } from "../command.js";
import { type ReportFlags, reportOf, runOptions } from "../reporting.js";

interface CheckFlags extends ReportFlags {
  readonly fix?: boolean;
  readonly diff?: boolean;
}

export async function run(directory: string | undefined, flags: CheckFlags): Promise<Outcome> {
  const { product, analysis, workspace } = await openRun(BUILT_IN, runOptions(directory, flags));
  if (!flags.fix && !flags.diff) return reportOf(analyse(product, analysis), workspace, flags, "findings");
  const fixes = planFixes(product, analysis);
  if (flags.diff) {
    const { status } = reportOf(fixes.found, workspace, flags, "findings");
    return { status, text: formatDiff(fixes, presentation(flags)), messages: describeFixes(fixes, "Would fix") };
  }
  await writeFixes(workspace.root, fixes);
  return { ...reportOf(fixes.remaining, workspace, flags, "findings"), messages: describeFixes(fixes, "Fixed") };
}
