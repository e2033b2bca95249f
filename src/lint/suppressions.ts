import type { Tree } from "../model/index.js";
import { filesMatching } from "../tree/search.js";
import { groupBy, remember } from "../util/index.js";
import { DIRECTIVE, type SuppressionComment, suppressionCommentsIn } from "../yaml/suppression-comments.js";

export interface Suppression extends SuppressionComment {
  readonly file: string;
}

/** Prose, and languages in which `#` starts no comment: there it is only quoted. */
const QUOTES_ONLY = /\.(?:mdx?|rst|adoc|html|svg|json|snap|patch|diff|[cm]?[jt]sx?|go|rs|java)$/;

/** A search of every file for this text is far quicker than one for the whole directive. */
const MENTION = /gitops-lint:/;

const scans = (): Map<string, Suppression[]> => new Map();

/** Every suppression comment of a revision. */
export function findSuppressions(tree: Tree): Suppression[] {
  return filesMatching(tree, MENTION)
    .filter((file) => !QUOTES_ONLY.test(file) && DIRECTIVE.test(tree.read(file)))
    .flatMap((file) =>
      remember(tree.memo.table(scans), `${tree.id(file)} ${file}`, () =>
        suppressionCommentsIn(file, tree.read(file)).map((comment) => ({ ...comment, file })),
      ),
    );
}

/**
 * How many comments silence something that the base did not. Removing one elsewhere does not make up for it.
 * One that only shifts, gets a new reason, or moves with its reason to another file is not counted.
 */
export function countAdded(base: Tree, head: Tree): number {
  const uses = (tree: Tree): SuppressedRule[] =>
    findSuppressions(tree).flatMap((comment) => comment.rules.map((rule) => ({ comment, rule })));
  let [before, after] = [uses(base), uses(head)];
  for (const keyOf of SAME) {
    const unmatched = groupBy(before, keyOf);
    after = after.filter((use) => !unmatched.get(keyOf(use))?.pop());
    before = [...unmatched.values()].flat();
  }
  return new Set(after.map(({ comment }) => comment)).size;
}

interface SuppressedRule {
  readonly comment: Suppression;
  readonly rule: string;
}

const SAME: readonly ((use: SuppressedRule) => string)[] = [
  ({ comment, rule }) => `${rule} ${comment.file}\0${comment.reason}`,
  ({ comment, rule }) => `${rule} ${comment.file}`,
  ({ comment, rule }) => `${rule} ${comment.reason}`,
];
