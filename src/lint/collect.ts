import { createHash } from "node:crypto";
import {
  compareSeverity,
  type Graph,
  idKey,
  placeKey,
  type Report,
  type Rule,
  type RuleContext,
  type RuleSetting,
  type Severity,
  type Subject,
} from "../model/index.js";
import { groupBy } from "../util/index.js";
import { inRepository } from "./external-reports.js";
import { rate } from "./severity.js";

/** A rule as the config has set it. */
export interface ActiveRule {
  readonly rule: Rule;
  readonly setting: RuleSetting;
}

/** One report of one rule, with the severity that it ends up with. */
export interface RatedReport {
  readonly rule: string;
  readonly severity: Severity;
  readonly report: Report;
}

/** One finding before it has a position: all of a rule's reports on one place. The worst comes first, and gives the message. */
export interface MergedReport extends RatedReport {
  readonly parts: readonly RatedReport[];
}

export function mergeReports(parts: readonly [RatedReport, ...RatedReport[]]): MergedReport {
  return { ...parts[0], parts };
}

/** Runs rules, and merges what they say so that one cause gives one finding. */
export function collect(
  rules: readonly ActiveRule[],
  graph: Graph,
  check: (rule: Rule, context: RuleContext) => Iterable<Report>,
): MergedReport[] {
  const rated = rules.flatMap((active) =>
    Array.from(check(active.rule, { graph, options: active.setting.options }), (report) => ({
      rule: active.rule.id,
      ...rate(inRepository(report, active.rule, graph), active.rule, active.setting),
    })),
  );
  // The sort is stable, so among equals the earlier rule stays first.
  rated.sort((a, b) => compareSeverity(a.severity, b.severity));
  const causes = groupBy(rated, ({ report }) => report.cause);
  const kept = rated.filter(({ rule, report }) => !report.cause || causes.get(report.cause)?.[0].rule === rule);
  const places = groupBy(kept, ({ rule, report }) => `${rule}\0${placeKey(report.at)}\0${report.key ?? ""}`);
  return Array.from(places.values(), mergeReports);
}

export function clusterOf(subject: Subject): string | undefined {
  if (typeof subject === "string") return undefined;
  return "owner" in subject ? subject.owner.cluster.name : subject.home.name;
}

function nameOf(subject: Subject): string {
  return typeof subject === "string" ? subject : idKey(subject.id);
}

/** What a finding is about, in words that hold across revisions. */
export function subjectKeys({ rule, report: { subjects, at, key = "" } }: RatedReport): string[] {
  return (subjects.length > 0 ? subjects : [at.file]).map(
    (subject) => `${rule}\0${key}\0${clusterOf(subject)}\0${nameOf(subject)}`,
  );
}

/** Holds no line and, for an object, no path. `repeat` keeps apart findings that would otherwise share one. */
export function fingerprintOf({ rule, report }: MergedReport, repeat = 0): string {
  const subject = nameOf(report.subjects[0] ?? report.at.file);
  const text = [rule, subject, report.key ?? "", repeat].join("\0");
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
