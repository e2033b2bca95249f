import { compareSeverity, type Finding, idText, type Location, type Report, type Tree } from "../model/index.js";
import { excerptOf } from "../secrets/excerpt.js";
import { compareText, count, listed } from "../util/index.js";
import { locate, type Span } from "../yaml/locate.js";
import { clusterOf, fingerprintOf, type MergedReport } from "./collect.js";

/** Gives merged reports their positions and fingerprints, worst first. */
export function toFindings(mergedReports: readonly MergedReport[], head: Tree, base: Tree | undefined): Finding[] {
  const placed = mergedReports.map((merged) => ({
    merged,
    at: { file: merged.report.at.file, ...locate(head, merged.report.at) },
  }));
  placed.sort(
    (a, b) =>
      compareSeverity(a.merged.severity, b.merged.severity) ||
      compareText(a.at.file, b.at.file) ||
      a.at.line - b.at.line ||
      a.at.column - b.at.column ||
      compareText(a.merged.rule, b.merged.rule),
  );
  const repeats = new Map<string, number>();
  return placed.map(({ merged, at }): Finding => {
    const { rule, severity, report } = merged;
    const reports = merged.parts.map((part) => part.report);
    const first = fingerprintOf(merged);
    const repeat = repeats.get(first) ?? 0;
    repeats.set(first, repeat + 1);
    const clusters = reports.flatMap(({ subjects }) => subjects.flatMap((subject) => clusterOf(subject) ?? []));
    return located(head, report.at.file, at, {
      rule,
      severity,
      message: report.message + otherSubjects(merged),
      remedy: report.remedy,
      label: report.label,
      groupKey: report.group ?? report.label ?? report.message,
      name: report.name ?? mainNameOf(report),
      related: (report.related ?? []).map(({ at: place, label, revision }) => {
        const tree = revision && base ? base : head;
        return located(tree, place.file, locate(tree, place), { label, revision });
      }),
      clusters: [...new Set(clusters)].sort(),
      allowDelete: [...new Set(reports.flatMap(({ allowDelete }) => allowDelete ?? []))],
      fix: report.fix,
      fingerprint: repeat === 0 ? first : fingerprintOf(merged, repeat),
    });
  });
}

function mainNameOf({ subjects: [main] }: Report): string | undefined {
  return typeof main === "object" ? idText(main.id) : undefined;
}

const MOST_NAMED = 50;

/** The message follows one report. Where a shared file makes the same finding for other objects, it names them all. */
function otherSubjects({ parts, report }: MergedReport): string {
  const ids = parts.flatMap(
    ({
      report: {
        subjects: [main],
      },
    }) => (typeof main === "object" ? main.id : []),
  );
  const names = [...new Set(ids.map(idText))];
  const words = new Set(report.message.split(/[,.;:]?(?: |$)/));
  if (names.length < 2 || names.every((name) => words.has(name))) return "";
  const [kind = "object", otherKind] = new Set(ids.map((id) => id.kind));
  const noun = otherKind || /[sxy]$/.test(kind) ? "object" : kind;
  return ` This line does that for ${count(names.length, noun)}: ${listed(names.sort(), MOST_NAMED)}.`;
}

function located<T extends object>(tree: Tree, file: string, span: Span, fields: T): T & Location {
  return {
    ...fields,
    file,
    line: span.line,
    column: span.column,
    // Masking takes a slow parse, and most reports show few excerpts or none.
    get excerpt() {
      return excerptOf(tree, file, span);
    },
  };
}
