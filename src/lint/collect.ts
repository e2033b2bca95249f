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
import { rate } from "./severity.js";

/** A rule as the config has set it. */
export interface ActiveRule {
  readonly rule: Rule;
  readonly setting: RuleSetting;
}

/** What one rule said once, at the severity that the config gives it. */
export interface Said {
  readonly rule: string;
  readonly severity: Severity;
  readonly report: Report;
}

/** One finding before it has a position: all that a rule said of one place. The first is the worst, and speaks for all. */
export interface Draft extends Said {
  readonly parts: readonly Said[];
}

export function draftOf(parts: readonly [Said, ...Said[]]): Draft {
  return { ...parts[0], parts };
}

/** Runs rules, and merges what they say so that one cause gives one finding. */
export function collect(
  rules: readonly ActiveRule[],
  graph: Graph,
  check: (rule: Rule, context: RuleContext) => Iterable<Report>,
): Draft[] {
  const said = rules.flatMap((active) =>
    Array.from(check(active.rule, { graph, options: active.setting.options }), (report) => ({
      rule: active.rule.id,
      ...rate(report, active.rule, active.setting),
    })),
  );
  // The sort is stable, so among equals the earlier rule stays first.
  said.sort((a, b) => compareSeverity(a.severity, b.severity));
  const causes = groupBy(said, ({ report }) => report.cause);
  const kept = said.filter(({ rule, report }) => !report.cause || causes.get(report.cause)?.[0].rule === rule);
  const places = groupBy(kept, ({ rule, report }) => `${rule}\0${placeKey(report.at)}\0${report.key ?? ""}`);
  return Array.from(places.values(), draftOf);
}

export function clusterOf(subject: Subject): string | undefined {
  if (typeof subject === "string") return undefined;
  return "owner" in subject ? subject.owner.cluster.name : subject.home.name;
}

function nameOf(subject: Subject): string {
  return typeof subject === "string" ? subject : idKey(subject.id);
}

/** What a finding is about, in words that hold across revisions. */
export function subjectKeys({ rule, report: { subjects, at, key = "" } }: Said): string[] {
  return (subjects.length > 0 ? subjects : [at.file]).map(
    (subject) => `${rule}\0${key}\0${clusterOf(subject)}\0${nameOf(subject)}`,
  );
}

/** Holds no line and, for an object, no path. `repeat` keeps apart findings that would otherwise share one. */
export function fingerprintOf({ rule, report }: Draft, repeat = 0): string {
  const subject = nameOf(report.subjects[0] ?? report.at.file);
  const text = [rule, subject, report.key ?? "", repeat].join("\0");
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
