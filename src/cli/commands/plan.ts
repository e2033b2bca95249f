import { BUILT_IN } from "../../built-in.js";
import { analyse } from "../../lint/analyse.js";
import { openRun } from "../../session/run.js";
import type { Outcome } from "../command.js";
import { type ReportFlags, reportOf, runOptions } from "../reporting.js";

export async function run(directory: string | undefined, flags: ReportFlags): Promise<Outcome> {
  const { product, analysis, workspace } = await openRun(BUILT_IN, {
    ...runOptions(directory, flags),
    alwaysCompare: true,
  });
  return reportOf(analyse(product, analysis), workspace, flags, "plan");
}
