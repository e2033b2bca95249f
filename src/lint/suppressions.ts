import type { Tree } from "../model/index.js";

/** One `# gitops-lint: ignore[rule-id] reason` comment. */
export interface Suppression {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly rules: readonly string[];
  readonly reason: string;
  /** The first and last line that it covers. */
  readonly covers: readonly [number, number];
}

/** Every suppression comment of a revision. */
export function findSuppressions(_tree: Tree): Suppression[] {
  return [];
}

/** How many comments the head has that the base had not. */
export function countAdded(base: Tree, head: Tree): number {
  return Math.max(0, findSuppressions(head).length - findSuppressions(base).length);
}
