import type { IgnoreEntry, SuppressionUse, Tree } from "../model/index.js";
import { groupBy, nearMiss } from "../util/index.js";
import { locate } from "../yaml/locate.js";
import type { MergedReport } from "./collect.js";
import { pathMatcher } from "./ignored-paths.js";
import { findSuppressions, type Suppression } from "./suppressions.js";

/** Hides the findings that a comment or the config's `ignore` names, and remembers which comments did anything. */
export class Suppressor {
  readonly #comments: ReadonlyMap<string, readonly Suppression[]>;
  readonly #ignores: readonly { readonly matches: (path: string) => boolean; readonly rules?: readonly string[] }[];
  readonly #used = new Set<string>();

  constructor(
    readonly tree: Tree,
    ignore: readonly IgnoreEntry[],
  ) {
    this.#comments = groupBy(findSuppressions(tree), ({ file }) => file);
    this.#ignores = ignore.map(({ paths, rules }) => ({ matches: pathMatcher(paths), rules }));
  }

  hides({ rule, report: { at, isProtected } }: MergedReport): boolean {
    if (isProtected) return false;
    const named = this.#comments.get(at.file)?.filter(({ rules }) => rules.includes(rule)) ?? [];
    const line = named.length > 0 ? locate(this.tree, at).line : 0;
    const covering = named.filter(({ covers }) => covers[0] <= line && line <= covers[1]);
    for (const comment of covering) this.#used.add(useKey(comment, rule));
    return (
      covering.length > 0 ||
      this.#ignores.some(({ matches, rules }) => (rules?.includes(rule) ?? true) && matches(at.file))
    );
  }

  /** What each comment did, once every finding has been put to `hides`. */
  uses(known: readonly string[] | undefined, ran: readonly string[]): SuppressionUse[] {
    return [...this.#comments.values()].flat().flatMap((comment) =>
      comment.rules.map((rule): SuppressionUse => {
        const { file, line, column, reason } = comment;
        const use = { at: { file, line, column }, rule, reason };
        if (known && !known.includes(rule)) return { ...use, state: "unknown-rule", suggestion: nearMiss(rule, known) };
        if (this.#used.has(useKey(comment, rule))) return { ...use, state: "used" };
        return { ...use, state: ran.includes(rule) ? "unused" : "not-run" };
      }),
    );
  }
}

function useKey({ file, line }: Suppression, rule: string): string {
  return `${file}\0${line}\0${rule}`;
}
