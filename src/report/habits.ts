import { type Finding, groupBy, type LintResult } from "../model/index.js";

/** A finding that is shown in full, and others that make the same point about other names. */
export interface Habit {
  readonly finding: Finding;
  readonly others: readonly Finding[];
}

const FEWEST_FOLDED = 4;

/** Each deletion needs its own decision, so findings with an `Allow-Delete:` line stay apart, as do all under `--rule`. */
export function foldHabits({ findings, rules }: LintResult): Habit[] {
  const groups = groupBy(findings, (finding) =>
    rules.length === 1 || finding.allowDelete.length > 0 ? finding : `${finding.severity} ${finding.rule}`,
  );
  return [...groups.values()].flatMap(([finding, ...others]) =>
    others.length + 1 >= FEWEST_FOLDED
      ? [{ finding, others }]
      : [finding, ...others].map((single) => ({ finding: single, others: [] })),
  );
}

/** The names in a finding's message that the model's lacks: what a reader needs to tell the two apart. */
export function namesBeyond(model: Finding, finding: Finding): string[] {
  const known = new Set([...namesIn(model.message), finding.file]);
  return namesIn(finding.message).filter((name) => !known.has(name));
}

function namesIn(message: string): string[] {
  const words = message.split(" ").map((word) => word.replace(/^[(`]+|[`,.:;)]{1,4}$/g, ""));
  return [...new Set(words.filter((word) => /[/$_.]/.test(word)))];
}
