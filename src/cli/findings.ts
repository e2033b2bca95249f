import manifest from "../../package.json" with { type: "json" };
import type { Analysis } from "../lint/analyse.js";
import { compareSeverity, type LintResult } from "../model/index.js";
import { type Format, formatReport, type ReportOptions } from "../report/index.js";
import type { LintOptions, RunOptions } from "../session/options.js";
import type { Workspace } from "../session/workspace.js";
import { type CommandResult, type OutputFlags, presentation } from "./command.js";

/** The flags of the commands that report findings. */
export interface ReportFlags extends Omit<LintOptions, "directory" | "rules">, OutputFlags {
  readonly rule?: readonly string[];
  readonly format: Format;
  readonly failOn: "error" | "warning" | "never";
}

export function runOptions(directory: string | undefined, flags: ReportFlags): RunOptions {
  return { ...flags, directory, rules: flags.rule };
}

/** Only the markdown report shows the rendered difference, so no other run loads its code. */
export async function forFormat(analysis: Analysis, { format }: ReportFlags): Promise<Analysis> {
  if (format !== "markdown" || !analysis.comparison) return analysis;
  const { diffOf } = await import("../diff/index.js");
  return { ...analysis, diff: (plan, cluster) => diffOf(plan, { cluster }) };
}

export function findingsResult(
  result: LintResult,
  { pathPrefix }: Workspace,
  flags: ReportFlags,
  view: ReportOptions["view"],
): CommandResult {
  const { format, failOn } = flags;
  const fails = failOn !== "never" && result.findings.some(({ severity }) => compareSeverity(severity, failOn) <= 0);
  const text = formatReport(result, format, { ...presentation(flags), view, pathPrefix, version: manifest.version });
  // These formats hold findings alone.
  const messages = format === "compact" || format === "gitlab" ? result.notes : [];
  return { text, messages, status: fails ? 1 : 0 };
}
