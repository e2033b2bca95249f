import type { CoverageUnknown, Finding, LintResult, PlanEntry, UncheckedEntry } from "../model/index.js";
import { jsonText } from "./escape.js";

/** Every field here is public for ever, so each is named: none reaches the output by being added to the model. */
export function formatJson({ findings, coverage, plan, unchecked, hidden, notes }: LintResult): string {
  const { files, clusters, owners, complete, unknowns } = coverage;
  const { existing, suppressed, suppressionsAdded } = hidden;
  return jsonText({
    schemaVersion: 1,
    findings: findings.map(findingJson),
    coverage: { files, clusters, owners, complete, unknowns: unknowns.map(unknownJson) },
    plan: plan?.map(entryJson),
    unchecked: unchecked?.map(unknownJson),
    hidden: { existing, suppressed, suppressionsAdded },
    notes,
  });
}

function findingJson(finding: Finding): object {
  const { rule, severity, message, remedy, file, line, column, fingerprint, clusters, allowDelete } = finding;
  const related = finding.related.map(({ file, line, column, label, revision }) => ({
    file,
    line,
    column,
    label,
    revision,
  }));
  return { rule, severity, message, remedy, file, line, column, related, fingerprint, clusters, allowDelete };
}

export function unknownJson({
  owner,
  cluster,
  reason,
  reference,
  hint,
  file,
  line,
}: CoverageUnknown | UncheckedEntry): object {
  return { owner: owner ?? null, cluster: cluster ?? null, reason, reference, hint, file, line };
}

function entryJson({
  action,
  certainty,
  cluster,
  object,
  owner,
  cause,
  acknowledged,
  data,
  file,
  line,
}: PlanEntry): object {
  const { group, kind, namespace, name } = object;
  return {
    action,
    certainty,
    cluster,
    object: { group, kind, namespace, name },
    owner,
    cause,
    acknowledged,
    data,
    file,
    line,
  };
}
