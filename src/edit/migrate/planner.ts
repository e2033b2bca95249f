import { Revision } from "../../graph/index.js";
import { acknowledge, namesExactly } from "../../lint/acknowledge.js";
import { type Analysis, analyse, type Registry } from "../../lint/analyse.js";
import type { Change, Graph, LintResult, Plan, Tree } from "../../model/index.js";
import { mapChanges } from "../../plan/change.js";
import { buildPlan } from "../../plan/index.js";
import { remember } from "../../util/index.js";

/** There is no safe way to make a change. Each reason says why, and what must be done by hand. */
export class NoSafeWay extends Error {
  constructor(readonly reasons: readonly string[]) {
    super(reasons.join(" "));
  }
}

/** Builds and judges the trees of one migration, under the run's config and acknowledgements. */
export class Planner {
  readonly #revisions = new WeakMap<Tree, Revision>();

  constructor(
    private readonly registry: Registry,
    private readonly analysis: Analysis,
  ) {}

  /** With `base`, the tree is read as a change to that one, so that its clusters keep their names. */
  graph(tree: Tree, base?: Tree): Graph {
    return this.#revision(tree, base).graph;
  }

  plan(before: Tree, after: Tree): Plan {
    const { ancestors = () => [], allowDelete = [] } = this.analysis.comparison ?? {};
    const plan = acknowledge(buildPlan(this.#revision(before), this.#revision(after, before), ancestors), allowDelete);
    // A wildcard is meant for what the change drops. It must not give up an object that a guard would keep.
    const isGivenUp = (change: Change): boolean =>
      change.action !== "delete" || !change.after || allowDelete.some((text) => namesExactly(text, change));
    const changes = mapChanges(plan.changes, (change) => ({ acknowledged: change.acknowledged && isGivenUp(change) }));
    return { ...plan, changes };
  }

  /** What `check` says of one merge. */
  check(before: Tree, after: Tree): LintResult {
    const { ancestors, allowDelete } = this.analysis.comparison ?? {};
    const comparison = { base: before, ancestors, allowDelete };
    return analyse(this.registry, { ...this.analysis, head: after, comparison, only: undefined, within: "." });
  }

  #revision(tree: Tree, base?: Tree): Revision {
    const build = (from?: Revision): Revision =>
      new Revision(tree, this.analysis.settings, this.registry.engines, from);
    return base && base !== tree ? build(this.#revision(base)) : remember(this.#revisions, tree, () => build());
  }
}
