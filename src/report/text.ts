import type { LintResult } from "../model/index.js";
import { logText, printable } from "./escape.js";
import { briefLines, groupLines } from "./finding.js";
import { groupFindings } from "./groups.js";
import type { ReportOptions } from "./options.js";
import { planTreeLines } from "./plan-tree.js";
import { paragraphs, type Style, severityPaint, styleOf, wrap } from "./style.js";
import { acknowledgedDeletions, coverageTotals, findingTotals, hiddenTotals, notesOf, planTotals } from "./summary.js";
import { uncheckedSentences, unknownLines } from "./unknowns.js";

export function formatText(result: LintResult, options: ReportOptions): string {
  const style = styleOf(options);
  return logText(paragraphs(options.view === "plan" ? planView(style, result) : findingsView(style, result)));
}

function findingsView(style: Style, result: LintResult): string[][] {
  const { coverage, findings, plan } = result;
  const [worst] = findings;
  const explain = worst && `\`gitops-lint explain ${printable(worst.rule)}\` says why, and how to get out safely.`;
  const totals = plan && planTotals(result);
  const tree = plan?.length ? `${totals} \`gitops-lint plan\` shows what and why.` : totals;
  return [
    ...groupFindings(result).map((group) => groupLines(style, group, coverage)),
    // What cannot be seen is the same at every commit; `change-unchecked` says when a change touches it.
    plan ? [] : unknownLines(style, coverage.unknowns),
    noteLines(style, result),
    [explain && style.paint.dim(explain), tree, uncheckedLines(style, result), lastLine(style, result)].flatMap(
      (line) => line ?? [],
    ),
  ];
}

function planView(style: Style, result: LintResult): string[][] {
  const { coverage, findings, plan = [] } = result;
  const totals = [
    style.paint.bold(planTotals(result)),
    (findings.length > 0 || acknowledgedDeletions(plan).length > 0) && verdict(style, result),
  ].filter(Boolean);
  const seen = [hiddenTotals(result), coverageTotals(coverage)].filter(Boolean).join(" ");
  const isHarmless = plan.length === 0 && findings.length === 0 && !result.unchecked?.length;
  return [
    planTreeLines(style, plan, coverage),
    ...groupFindings(result).map((group) =>
      group.finding.rule.startsWith("change-") ? briefLines(style, group) : groupLines(style, group, coverage),
    ),
    noteLines(style, result),
    isHarmless
      ? [`${totals.join(" ")} ${seen}`]
      : [style.paint.dim(seen), ...uncheckedLines(style, result), totals.join(" ")],
  ];
}

/** A finding that is printed above has already said how to check it. */
function uncheckedLines(style: Style, result: LintResult): string[] {
  const [what, how] = uncheckedSentences(result);
  if (!what) return [];
  const isExplained = result.findings.some(({ remedy }) => remedy === how);
  return wrap(style, isExplained ? what : `${what} ${how}`, 0).map((line) => style.paint.yellow(line));
}

function noteLines(style: Style, result: LintResult): string[] {
  return notesOf(result).flatMap((note) =>
    wrap(style, printable(note), 6).map((line, index) => `${index ? "     " : style.paint.bold("note:")} ${line}`),
  );
}

function verdict(style: Style, result: LintResult): string {
  const [worst] = result.findings;
  const isClear = !result.unchecked?.length && acknowledgedDeletions(result.plan).length === 0;
  const calm = isClear ? style.paint.green.bold : style.paint.bold;
  return (worst ? severityPaint(style, worst.severity) : calm)(findingTotals(result));
}

function lastLine(style: Style, result: LintResult): string {
  return [verdict(style, result), hiddenTotals(result), coverageTotals(result.coverage)].filter(Boolean).join(" ");
}
