import { compareSeverity, compareText, type Finding, type Location, type Place, type Tree } from "../model/index.js";
import { locate } from "../yaml/locate.js";
import { clusterOf, type Draft, fingerprintOf } from "./collect.js";
import { excerptOf } from "./excerpt.js";

/** Gives drafts their positions and fingerprints, worst first. */
export function toFindings(drafts: readonly Draft[], head: Tree, base: Tree | undefined): Finding[] {
  const placed = drafts.map((draft) => ({ draft, at: locationOf(head, draft.report.at) }));
  placed.sort(
    (a, b) =>
      compareSeverity(a.draft.severity, b.draft.severity) ||
      compareText(a.at.file, b.at.file) ||
      a.at.line - b.at.line ||
      a.at.column - b.at.column ||
      compareText(a.draft.rule, b.draft.rule),
  );
  const repeats = new Map<string, number>();
  return placed.map(({ draft, at }): Finding => {
    const { rule, severity, report, reports } = draft;
    const first = fingerprintOf(draft);
    const repeat = repeats.get(first) ?? 0;
    repeats.set(first, repeat + 1);
    const clusters = reports.flatMap(({ subjects }) => subjects.flatMap((subject) => clusterOf(subject) ?? []));
    return {
      rule,
      severity,
      message: report.message,
      remedy: report.remedy,
      label: report.label,
      ...at,
      related: (report.related ?? []).map(({ at: place, label, revision }) => ({
        ...locationOf(revision && base ? base : head, place),
        label,
        revision,
      })),
      clusters: [...new Set(clusters)].sort(),
      allowDelete: [...new Set(reports.flatMap(({ allowDelete }) => allowDelete ?? []))],
      fix: report.fix,
      fingerprint: repeat === 0 ? first : fingerprintOf(draft, repeat),
    };
  });
}

function locationOf(tree: Tree, place: Place): Location {
  const span = locate(tree, place);
  return { file: place.file, line: span.line, column: span.column, excerpt: excerptOf(tree, place.file, span) };
}
