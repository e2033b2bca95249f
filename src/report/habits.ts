import type { Finding, LintResult } from "../model/index.js";
import { groupBy } from "../util/index.js";

/** A finding that is shown in full, and others that make the same point about other names. */
export interface Habit {
  readonly finding: Finding;
  readonly others: readonly Finding[];
}

const FEWEST_FOLDED = 3;

/** Each deletion needs its own decision, so findings with an `Allow-Delete:` line stay apart, as do all under `--rule`. */
export function foldHabits({ findings, rules }: LintResult): Habit[] {
  const groups = groupBy(findings, (finding) =>
    rules.length === 1 || finding.allowDelete.length > 0 ? finding : pointOf(finding),
  );
  return [...groups.values()].flatMap(([finding, ...others]) =>
    others.length + 1 >= FEWEST_FOLDED
      ? [{ finding, others }]
      : [finding, ...others].map((single) => ({ finding: single, others: [] })),
  );
}

/** The first name in a finding's message that the model's lacks, else its first: enough to tell the two apart. */
export function tellingName(model: Finding, finding: Finding): string | undefined {
  const known = new Set(namesIn(model.message));
  const names = namesIn(finding.message).filter((name) => name !== finding.file);
  return names.find((name) => !known.has(name)) ?? names[0];
}

/** What a finding says, without its names. An error folds only into one that says the very same. */
function pointOf({ severity, rule, label = "", message }: Finding): string {
  const words = wordsIn(severity === "error" ? `${label} ${message}` : label);
  const said = words.filter((word) => !isName(word) && !/^(\d+|and|more)$/.test(word));
  return [severity, rule, ...said.map((word) => word.replace(/s$/, ""))].join(" ");
}

function namesIn(message: string): string[] {
  return wordsIn(message).filter(isName);
}

function wordsIn(text: string): string[] {
  return text.split(" ").map((word) => word.replace(/^[(`]+|[`,.:;)]{1,4}$/g, ""));
}

function isName(word: string): boolean {
  return /[/$_.]/.test(word);
}
