import type { CoverageUnknown, UnknownReason } from "../model/index.js";
import { compareText, count, groupBy } from "../util/index.js";
import { printable } from "./escape.js";
import { type Style, wrap } from "./style.js";

/** What each reason is called, and what would resolve it where the engine gives no hint of its own. */
const REASONS: Readonly<Record<UnknownReason, readonly [noun: string, hint?: string]>> = {
  "remote-base": ["remote base", "A copy in the repository would be checked."],
  "helm-chart": ["Helm chart"],
  plugin: ["plugin"],
  jsonnet: ["Jsonnet source"],
  "external-source": ["external source", "If one is this repository, name it under `sources` in .gitops-lint.yaml."],
  "pinned-source": ["pinned source", "A tag, a commit or another branch does not follow this revision."],
  submodule: ["submodule"],
  "outside-root": ["outside path", "Nothing above the root is read; --root names another."],
  "unresolved-path": ["unresolved path"],
  generator: ["generator"],
  template: ["template"],
  encrypted: ["encrypted file"],
  "unreadable-file": ["unreadable file"],
  variable: ["variable"],
  "build-failure": ["failing build"],
};

export function unknownNoun(reason: UnknownReason): string {
  return REASONS[reason][0];
}

const MOST_EXAMPLES = 3;
const MOST_HINTS = 2;

/** One entry a reason, the most widespread first, with examples and what would resolve it. */
export function unknownLines(style: Style, unknowns: readonly CoverageUnknown[]): string[] {
  const { paint } = style;
  const groups = [...groupBy(unknowns, (unknown) => unknown.reason)];
  groups.sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b));
  const lines = groups.flatMap(([reason, group]) => {
    const [noun, usualHint] = REASONS[reason];
    const distinct = [...groupBy(group, (unknown) => unknown.reference).values()];
    const owners = new Set(group.map(({ cluster, owner }) => `${cluster}\0${owner}`));
    const shown = distinct.slice(0, distinct.length > MOST_EXAMPLES ? MOST_EXAMPLES - 1 : MOST_EXAMPLES);
    const examples = shown.map(
      ([{ file, line, reference }]) => `${printable(file)}:${line}  ${paint.dim(printable(reference))}`,
    );
    const hints = [...new Set(group.flatMap((unknown) => unknown.hint ?? usualHint ?? []))].slice(0, MOST_HINTS);
    const title = `${count(distinct.length, noun)} in ${count(owners.size, "owner")}`;
    const details = [...examples, ...hints.flatMap((hint) => wrap(style, printable(hint), 4))];
    return [`  ${title}${shown.length < distinct.length ? ", such as" : ""}:`, ...details.map((line) => `    ${line}`)];
  });
  return lines.length > 0 ? [paint.bold("Not seen, so not checked:"), ...lines] : [];
}
