import type { LintResult } from "../model/index.js";
import { formatCompact } from "./compact.js";
import { formatGithub } from "./github.js";
import { formatGitlab } from "./gitlab.js";
import { formatJson } from "./json.js";
import { formatMarkdown } from "./markdown.js";
import type { ReportOptions } from "./options.js";
import { formatSarif } from "./sarif.js";
import { formatText } from "./text.js";

export type { ReportOptions };

export const FORMATS = ["text", "compact", "json", "sarif", "github", "gitlab", "markdown"] as const;

export type Format = (typeof FORMATS)[number];

const FORMATTERS: Readonly<Record<Format, (result: LintResult, options: ReportOptions) => string>> = {
  text: formatText,
  compact: formatCompact,
  json: formatJson,
  sarif: formatSarif,
  github: formatGithub,
  gitlab: formatGitlab,
  markdown: formatMarkdown,
};

/** The whole report, with its last line end. */
export function formatReport(result: LintResult, format: Format, options: ReportOptions = {}): string {
  return FORMATTERS[format](result, options);
}
