import { BUILT_IN } from "../../built-in.js";
import { impactOf } from "../../edit/impact.js";
import { analyse } from "../../lint/analyse.js";
import { openRun } from "../../session/run.js";
import type { Outcome } from "../command.js";
import { type ReportFlags, reportOf, runOptions } from "../reporting.js";

export async function run(target: string, directory: string | undefined, flags: ReportFlags): Promise<Outcome> {
  const { product, analysis, workspace } = await openRun(BUILT_IN, runOptions(directory, flags));
  return reportOf(analyse(product, impactOf(target, product, analysis, workspace.root)), workspace, flags, "plan");
}
