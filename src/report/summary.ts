import { type Coverage, idText, type LintResult, type PlanEntry, SEVERITIES } from "../model/index.js";
import { count, groupBy, listed } from "../util/index.js";
import { printable } from "./escape.js";
import { uncheckedSentences } from "./unknowns.js";

export function findingTotals({ findings, plan }: LintResult): string {
  const bySeverity = groupBy(findings, (finding) => finding.severity);
  const totals = SEVERITIES.flatMap((severity) => {
    const amount = bySeverity.get(severity)?.length;
    return amount ? [count(amount, severity, severity === "info" ? severity : undefined)] : [];
  });
  return `${totals.join(", ") || (plan ? "No new findings" : "No findings")}${acknowledgedTotals(plan)}.`;
}

export function acknowledgedDeletions(plan: readonly PlanEntry[] = []): PlanEntry[] {
  return plan.filter((entry) => entry.acknowledged && destroys(entry));
}

/** One wildcard can acknowledge a whole cluster, so the headline says how much it covers. */
function acknowledgedTotals(plan: LintResult["plan"]): string {
  const deletions = acknowledgedDeletions(plan);
  if (deletions.length === 0) return "";
  const data = deletions.filter((entry) => entry.data).map(({ object }) => printable(idText(object)));
  const unseen = deletions.filter((entry) => entry.hidesObjects).length;
  const among = [
    data.length > 0 && `${data.length} with data: ${listed(data, 2)}`,
    unseen > 0 && `${unseen} with contents that were not seen`,
  ].filter(Boolean);
  return `, and ${count(deletions.length, "acknowledged deletion")} (${among.join("; ") || "none with data"})`;
}

/** What the report leaves out, or nothing. */
export function hiddenTotals({ hidden: { existing, suppressed, suppressionsAdded } }: LintResult): string {
  const left = [existing && `${existing} that the base already had (--all)`, suppressed && `${suppressed} suppressed`];
  const sentences = [
    existing + suppressed > 0 && `Not shown: ${left.filter(Boolean).join(", ")}.`,
    suppressionsAdded > 0 && `This change adds ${count(suppressionsAdded, "suppression")}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function coverageTotals({ files, clusters, owners, complete }: Omit<Coverage, "unknowns">): string {
  if (owners === 0) return `Found no owner in ${count(files, "file")}.`;
  const seen = complete === owners ? count(owners, "owner") : `${complete} of ${count(owners, "owner")}`;
  return `Saw ${seen} in full (${count(clusters, "cluster")}, ${count(files, "file")}).`;
}

export function destroys({ action }: PlanEntry): boolean {
  return action === "delete" || action === "replace";
}

/** Only a plan that checked the whole change may say that nothing is deleted. */
export function planTotals({ plan = [], unchecked = [] }: LintResult): string {
  const isComplete = unchecked.length === 0;
  if (plan.length === 0) {
    return isComplete
      ? "Plan: nothing is deleted, replaced, moved or orphaned."
      : "Plan: incomplete, no deletion seen.";
  }
  const byAction = groupBy(plan, (entry) => entry.action);
  const totals = (["delete", "replace", "orphan", "move"] as const).flatMap((action) => {
    const entries = byAction.get(action);
    if (!entries) return action === "delete" ? [isComplete ? "nothing to delete" : "no deletion seen"] : [];
    const details = Object.entries({
      "with data": entries.filter((entry) => entry.data && destroys(entry)),
      possible: entries.filter((entry) => entry.certainty === "possible"),
      "on a manual prune": entries.filter((entry) => entry.certainty === "manual" && !entry.pending),
      pending: entries.filter((entry) => entry.pending),
      acknowledged: entries.filter((entry) => entry.acknowledged),
    }).flatMap(([label, { length }]) => (length ? [`${length} ${label}`] : []));
    return [`${entries.length} to ${action}${details.length ? ` (${details.join(", ")})` : ""}`];
  });
  return `Plan: ${isComplete ? "" : "incomplete, "}${totals.join(", ")}.`;
}

/** The run in one line, for formats that have no other place for it. */
export function summaryLine(result: LintResult): string {
  const { plan, coverage } = result;
  const changes = plan ? [planTotals(result), ...uncheckedSentences(result)] : [];
  const sentences = [findingTotals(result), ...changes, hiddenTotals(result), coverageTotals(coverage)];
  return sentences.filter(Boolean).join(" ");
}

export const NO_OWNER =
  "No Flux, Argo CD or Helmfile owner was found, so only the rules on single files could apply. " +
  "If what deploys this repository is declared elsewhere, name its paths under `roots` in .gitops-lint.yaml.";

export function notesOf({ notes, coverage }: LintResult): readonly string[] {
  return coverage.owners === 0 ? [NO_OWNER, ...notes] : notes;
}

/** The clusters that something concerns, or nothing if there is only one to speak of. */
export function clusterList(clusters: readonly string[], coverage: Coverage): string {
  const { size } = new Set(clusters);
  if (size === 0 || coverage.clusters <= 1) return "";
  return size === coverage.clusters && size > 3 ? `all ${size} clusters` : listed(clusters);
}
