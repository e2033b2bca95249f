import type { LintResult } from "../model/index.js";
import { jsonText, printable } from "./escape.js";
import { adviceLines } from "./finding.js";
import { distinctFingerprints, repositoryPath } from "./forge.js";
import type { ReportOptions } from "./options.js";

const SEVERITIES = { error: "critical", warning: "minor", info: "info" } as const;

/** A Code Quality report. The merge request shows only the description, so that repeats the rule's id. */
export function formatGitlab({ findings }: LintResult, options: ReportOptions): string {
  const fingerprintOf = distinctFingerprints();
  return jsonText(
    findings.map((finding) => ({
      description: printable(`${finding.rule}: ${finding.message}`),
      content: { body: adviceLines(finding).join("\n") },
      check_name: finding.rule,
      fingerprint: fingerprintOf(finding),
      severity: SEVERITIES[finding.severity],
      location: { path: repositoryPath(finding.file, options), lines: { begin: finding.line } },
    })),
  );
}
