import type { LintResult } from "../model/index.js";
import { logText, printable } from "./escape.js";
import { allowDeleteLines } from "./finding.js";
import { positionText } from "./snippet.js";

/** One line a finding and nothing else, in the form that compilers use and editors parse. */
export function formatCompact({ findings }: LintResult): string {
  return logText(
    findings.map((finding) => {
      const text = [printable(finding.message), ...allowDeleteLines(finding).map((line) => `(${line})`)].join(" ");
      return `${positionText(finding)}: ${finding.severity}: ${text} [${printable(finding.rule)}]`;
    }),
  );
}
