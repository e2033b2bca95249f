import type { Finding, LintResult } from "../model/index.js";
import { groupBy } from "../util/index.js";

/** A finding that is shown in full, and others that make the same point about other objects. */
export interface FindingGroup {
  readonly finding: Finding;
  readonly others: readonly Finding[];
}

const FEWEST_FOLDED = 3;

/** Each deletion needs its own decision, so findings with an `Allow-Delete:` line stay apart, as do all under `--rule`. */
export function groupFindings({ findings, rules }: LintResult): FindingGroup[] {
  const groups = groupBy(findings, (finding) =>
    rules.length === 1 || finding.allowDelete.length > 0
      ? finding
      : `${finding.severity}\0${finding.rule}\0${finding.groupKey}`,
  );
  return [...groups.values()].flatMap(([finding, ...others]) =>
    others.length + 1 >= FEWEST_FOLDED
      ? [{ finding, others }]
      : [finding, ...others].map((single) => ({ finding: single, others: [] })),
  );
}
