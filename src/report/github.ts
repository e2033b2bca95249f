import type { Finding, LintResult } from "../model/index.js";
import { logText, printable } from "./escape.js";
import { adviceLines } from "./finding.js";
import { repositoryPath } from "./forge.js";
import type { ReportOptions } from "./options.js";
import { notesOf, summaryLine } from "./summary.js";

const COMMANDS = { error: "error", warning: "warning", info: "notice" } as const;

/** Workflow commands. GitHub draws only the first ten of a level, and the findings come worst first. */
export function formatGithub(result: LintResult, options: ReportOptions): string {
  const annotations = result.findings.map((finding) => `${annotation(finding, options)}\n`);
  return annotations.join("") + logText([...notesOf(result).map(printable), summaryLine(result)]);
}

function annotation(finding: Finding, options: ReportOptions): string {
  const { file, line, column, rule, severity, message } = finding;
  const properties = Object.entries({ file: repositoryPath(file, options), line, col: column, title: rule })
    .map(
      ([name, value]) =>
        `${name}=${String(value).replace(/[%:,\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, encodeURIComponent)}`,
    )
    .join(",");
  const text = [printable(message), "", ...adviceLines(finding)].join("\n");
  return `::${COMMANDS[severity]} ${properties}::${text.replace(/[%\n]/g, encodeURIComponent)}`;
}
