import { PRODUCT } from "../../index.js";
import { analyse } from "../../lint/analyse.js";
import { impactOf } from "../../lint/impact.js";
import { openRun } from "../../lint/run.js";
import type { Outcome } from "../command.js";
import { type ReportFlags, reportOf, runOptions } from "../reporting.js";

export async function run(target: string, directory: string | undefined, flags: ReportFlags): Promise<Outcome> {
  const opened = await openRun(PRODUCT, runOptions(directory, flags));
  return reportOf(analyse(opened.product, impactOf(target, opened)), opened.workspace, flags, "plan");
}
