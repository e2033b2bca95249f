import { type Finding, isExternal, type LintResult, type Location } from "../model/index.js";
import { jsonText, printable } from "./escape.js";
import { adviceLines } from "./finding.js";
import { distinctFingerprints, repositoryPath } from "./forge.js";
import type { ReportOptions } from "./options.js";
import { notesOf, summaryLine } from "./summary.js";

const LEVELS = { error: "error", warning: "warning", info: "note" } as const;

// GitHub refuses a file with more results, and keeps no more locations.
const MOST_RESULTS = 25_000;
const MOST_RELATED = 100;

export function formatSarif(result: LintResult, options: ReportOptions): string {
  const fingerprintOf = distinctFingerprints();
  const rules = result.rules.map(({ id, severity, summary }) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: `${summary} Run \`gitops-lint explain ${id}\` for the reason and the safe way out.` },
    defaultConfiguration: { level: LEVELS[severity] },
  }));
  const results = result.findings.slice(0, MOST_RESULTS).map((finding) => ({
    ruleId: finding.rule,
    level: LEVELS[finding.severity],
    message: messageOf([printable(finding.message), ...adviceLines(finding)].join("\n")),
    locations: [{ physicalLocation: physicalLocation(finding, options) }],
    relatedLocations: relatedLocations(finding, options),
    // `upload-sarif` computes `primaryLocationLineHash` itself, and warns if ours differs.
    partialFingerprints: { "gitopsLint/v1": fingerprintOf(finding) },
  }));
  const notes = [...notesOf(result), summaryLine(result)];
  const notifications = notes.map((note) => ({ level: "note", message: messageOf(printable(note)) }));
  return jsonText({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "gitops-lint", semanticVersion: options.version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  });
}

/** Even in SARIF's plain text, `[text](target)` is a link. */
function messageOf(text: string): object {
  return { text: text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text };
}

/** A place at the base may be in a file that is gone, or on another line now. A forge cannot show another source's file. */
function relatedLocations({ related }: Finding, options: ReportOptions): object[] {
  const atHead = related
    .filter(({ revision, file }) => revision !== "base" && !isExternal(file))
    .slice(0, MOST_RELATED);
  return atHead.map((place, index) => ({
    id: index + 1,
    physicalLocation: physicalLocation(place, options),
    message: messageOf(printable(place.label)),
  }));
}

function physicalLocation({ file, line, column, excerpt }: Location, options: ReportOptions): object {
  const uri = repositoryPath(file, options).split("/").map(encodeURIComponent).join("/");
  const endColumn = excerpt?.length ? column + excerpt.length : undefined;
  return {
    artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
    region: { startLine: line, startColumn: column, endColumn },
  };
}
