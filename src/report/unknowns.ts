import type { CoverageUnknown, LintResult, UncheckedReason, UnknownReason } from "../model/index.js";
import { compareText, count, groupBy, listed } from "../util/index.js";
import { printable } from "./escape.js";
import { type Style, wrap } from "./style.js";

/** What each reason is called. */
const NOUNS: Readonly<Record<UnknownReason, string>> = {
  "remote-base": "remote base",
  "helm-chart": "Helm chart",
  plugin: "plugin",
  jsonnet: "Jsonnet source",
  "external-source": "external source",
  "pinned-source": "pinned source",
  submodule: "submodule",
  "outside-root": "outside path",
  "unresolved-path": "unresolved path",
  generator: "generator",
  template: "template",
  encrypted: "encrypted file",
  "unreadable-file": "unreadable file",
  variable: "variable",
  "build-failure": "failing build",
};

export function unknownNoun(reason: UnknownReason): string {
  return NOUNS[reason];
}

const OTHER_NOUNS: Readonly<Record<Exclude<UncheckedReason, UnknownReason>, string>> = {
  "no-owner": "manifests that no known owner reads",
  inventory: "the earlier inventory",
  root: "the removal",
};

/** What a change touches that was not checked, and how to get the first of it checked. Empty if all was. */
export function uncheckedSentences({ unchecked = [] }: LintResult): string[] {
  if (!unchecked[0]) return [];
  const parts = Array.from(
    groupBy(unchecked, ({ reason }) => reason),
    ([reason, group]) => {
      if (reason === "no-owner") return OTHER_NOUNS[reason];
      const owners = new Set(group.flatMap(({ owner }) => owner ?? []));
      if (reason === "inventory" || reason === "root") return `${OTHER_NOUNS[reason]} of ${listed(owners, 1)}`;
      const several = owners.size > 1 || new Set(group.map(({ reference }) => reference)).size > 1;
      return `the ${unknownNoun(reason)}${several ? "s" : ""} of ${listed(owners, 1)}`;
    },
  );
  return [`Not checked: ${parts.join("; ")}.`, unchecked[0].hint].map(printable);
}

const MOST_EXAMPLES = 3;

/** One entry a reason, the most widespread first, with examples, each above what would resolve it. */
export function unknownLines(style: Style, unknowns: readonly CoverageUnknown[]): string[] {
  const { paint } = style;
  const groups = [...groupBy(unknowns, (unknown) => unknown.reason)];
  groups.sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b));
  const lines = groups.flatMap(([reason, group]) => {
    const noun = NOUNS[reason];
    const distinct = [...groupBy(group, (unknown) => unknown.reference).values()].map(([first]) => first);
    const owners = new Set(group.map(({ cluster, owner }) => `${cluster}\0${owner}`));
    const byHint = [...groupBy(distinct, (unknown) => unknown.hint).values()].sort((a, b) => b.length - a.length);
    // Where there is no room for all, each hint gets an example before any gets a second.
    const each = distinct.length <= MOST_EXAMPLES ? MOST_EXAMPLES : byHint.length > 1 ? 1 : MOST_EXAMPLES - 1;
    const examples = byHint.slice(0, MOST_EXAMPLES).map((alike) => alike.slice(0, each));
    const details = examples.flatMap((alike) => [
      ...alike.map(({ file, line, reference }) => `${printable(file)}:${line}  ${paint.dim(printable(reference))}`),
      ...(alike[0]?.hint ? wrap(style, printable(alike[0].hint), 4) : []),
    ]);
    const shown = examples.flat();
    const title = `${count(distinct.length, noun)} in ${count(owners.size, "owner")}`;
    return [`  ${title}${shown.length < distinct.length ? ", such as" : ""}:`, ...details.map((line) => `    ${line}`)];
  });
  return lines.length > 0 ? [paint.bold("Not seen, so not checked:"), ...lines] : [];
}
