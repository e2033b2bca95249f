import { type CoverageUnknown, compareText, count, groupBy, listed, type UnknownReason } from "../model/index.js";
import { printable } from "./escape.js";
import { type Style, wrap } from "./style.js";

/** What each reason is called, and what would resolve it where the engine gives no hint of its own. */
const REASONS: Readonly<Record<UnknownReason, readonly [noun: string, hint?: string]>> = {
  "remote-base": ["remote base", "A copy in the repository would be checked."],
  "helm-chart": ["Helm chart"],
  plugin: ["plugin"],
  jsonnet: ["Jsonnet source"],
  "external-source": ["external source", "If one is this repository, name it under `sources` in .gitops-lint.yaml."],
  "pinned-source": ["pinned source", "A tag or a commit does not follow this revision."],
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

export interface UnknownGroup {
  /** `3 remote bases in 2 owners` */
  readonly title: string;
  /** Each reference once, with the first place that names it. */
  readonly examples: readonly CoverageUnknown[];
  readonly hints: readonly string[];
}

/** One group a reason, the most widespread first. */
export function foldUnknowns(unknowns: readonly CoverageUnknown[]): UnknownGroup[] {
  const groups = [...groupBy(unknowns, (unknown) => unknown.reason)];
  groups.sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b));
  return groups.map(([reason, group]) => {
    const [noun, usualHint] = REASONS[reason];
    const examples = [...groupBy(group, (unknown) => unknown.reference).values()].map(([first]) => first);
    const owners = new Set(group.map(({ cluster, owner }) => `${cluster}\0${owner}`));
    const hints = new Set(group.flatMap((unknown) => unknown.hint ?? usualHint ?? []));
    const title = `${count(examples.length, noun)} in ${count(owners.size, "owner")}`;
    return { title, examples, hints: [...hints].slice(0, 2) };
  });
}

export function unknownLines(style: Style, unknowns: readonly CoverageUnknown[]): string[] {
  const { paint } = style;
  const lines = foldUnknowns(unknowns).flatMap(({ title, examples, hints }) => {
    const references = listed(
      examples.map((one, index) => (index ? one.reference : `${one.reference} (${one.file}:${one.line})`)),
      2,
    );
    const [first = "", ...rest] = wrap(style, printable(references), title.length + 4, 4);
    const advice = hints.flatMap((hint) => wrap(style, printable(hint), 4)).map((line) => paint.dim(line));
    return [`  ${paint.bold(title)}: ${first}`, ...[...rest, ...advice].map((line) => `    ${line}`)];
  });
  return lines.length > 0 ? [paint.bold("Not seen, so not checked:"), ...lines] : [];
}
