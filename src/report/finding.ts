import type { Coverage, Finding } from "../model/index.js";
import { count } from "../util/index.js";
import { printable, printableLines } from "./escape.js";
import type { FindingGroup } from "./groups.js";
import { gutterOf, positionText, snippetLines } from "./snippet.js";
import { type Style, severityPaint, wrap } from "./style.js";
import { clusterList } from "./summary.js";

const MOST_LISTED = 8;
const MOST_BRIEFLY = 2;

export function allowDeleteLines({ allowDelete }: Finding): string[] {
  return allowDelete.map((pattern) => `Allow-Delete: ${printable(pattern)}`);
}

/** The remedy and the way to acknowledge, for formats that have one field for both. */
export function adviceLines(finding: Finding): string[] {
  const allow = allowDeleteLines(finding);
  return [...printableLines(finding.remedy), ...(allow.length > 0 ? [IF_INTENDED, ...allow] : [])];
}

export const IF_INTENDED = "If this is intended, say so in a commit message:";

/** A finding in full: what will happen, the source lines, the remedy, and where else it holds. */
export function groupLines(style: Style, group: FindingGroup, coverage: Coverage): string[] {
  const { finding } = group;
  const gutter = gutterOf(finding);
  const clusters = printable(clusterList(finding.clusters, coverage));
  return [
    ...headline(style, finding),
    ...snippetLines(style, finding),
    ...(clusters ? note(style, gutter, "on", [clusters]) : []),
    ...footer(style, gutter, group),
  ];
}

/** A finding without its source lines, to go under a plan that already shows the cause. */
export function briefLines(style: Style, group: FindingGroup): string[] {
  const { finding } = group;
  const related = finding.related.slice(0, MOST_BRIEFLY).map((place) => {
    const label = `${place.revision ? "at the base: " : ""}${printable(place.label)}`;
    return `${positionText(place)} (${label})`;
  });
  const places = note(style, 1, "at", [positionText(finding), ...related]);
  return [...headline(style, finding), ...places, ...footer(style, 1, group)];
}

/** The first sentence says what will happen, and stands out. The rest explains it. */
function headline(style: Style, { severity, rule, message }: Finding): string[] {
  const title = `${severity}[${printable(rule)}]`;
  const text = printable(message);
  let toStress = `${text}. `.indexOf(". ") + 1;
  return wrap(style, text, title.length + 2, 2).map((line, index) => {
    const stressed = line.slice(0, Math.max(0, toStress));
    toStress -= line.length + 1;
    const opening = index ? " " : `${severityPaint(style, severity)(title)}:`;
    return `${opening} ${style.paint.bold(stressed)}${line.slice(stressed.length)}`;
  });
}

function footer(style: Style, gutter: number, { finding, others }: FindingGroup): string[] {
  const indent = " ".repeat(gutter + 5);
  const allow = allowDeleteLines(finding).map((line) => `${indent}${style.paint.green(line)}`);
  return [
    ...note(style, gutter, "remedy", printableLines(finding.remedy)),
    ...(finding.fix ? note(style, gutter, "--fix", [printable(finding.fix.title)]) : []),
    ...(allow.length > 0 ? [...note(style, gutter, "allow", [IF_INTENDED]), ...allow] : []),
    ...(others.length > 0 ? note(style, gutter, "also", [`in ${count(others.length, "more place")}`]) : []),
    ...otherPlaces(style, finding, others).map((line) => `${indent}${line}`),
  ];
}

/** Every error is listed, since each stops the merge. */
function otherPlaces({ paint }: Style, model: Finding, others: readonly Finding[]): string[] {
  const shown = model.severity === "error" || others.length <= MOST_LISTED + 1 ? others : others.slice(0, MOST_LISTED);
  const lines = shown.map(
    (other) => `${positionText(other)}${other.name ? `  ${paint.dim(printable(other.name))}` : ""}`,
  );
  const rest = shown.length < others.length ? `and ${others.length - shown.length} more; ` : "";
  return lines.length > 0 ? [...lines, paint.dim(`${rest}--rule ${printable(model.rule)} shows each in full`)] : [];
}

function note(style: Style, gutter: number, label: string, text: readonly string[]): string[] {
  const indent = gutter + 5;
  const [first, ...rest] = text.flatMap((line, index) => {
    const hanging = /^\d+\. /.exec(line)?.[0].length ?? 0;
    const wrapped = wrap(style, line, index ? indent : indent + label.length, indent + hanging);
    return wrapped.map((part, row) => (row ? `${" ".repeat(hanging)}${part}` : part));
  });
  const opening = `${" ".repeat(gutter)} ${style.paint.blue("=")} ${style.paint.bold(`${label}:`)}`;
  const indented = (lines: readonly (string | undefined)[]): string[] =>
    lines.map((line) => `${" ".repeat(indent)}${line}`.trimEnd());
  // Numbered steps line up under one another.
  return first?.startsWith("1. ")
    ? [opening, ...indented([first, ...rest])]
    : [`${opening} ${first}`, ...indented(rest)];
}
