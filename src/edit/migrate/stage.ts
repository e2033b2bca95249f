import type { Plan, Tree } from "../../model/index.js";

/** One merge of a migration. */
export interface Stage {
  /** Imperative, and short enough for a commit's subject. */
  readonly title: string;
  /** What it does, one sentence each. */
  readonly steps: readonly string[];
  /** The whole repository after it. */
  readonly tree: Tree;
  /** It comes before the user's own change, so all that it does not edit is as the base has it. */
  readonly precedesChange: boolean;
  /** It would undo the stage before it, if both arrived together. */
  readonly waitsForPrevious?: boolean;
  /** The commands that show that it has synced, where the usual ones would not. */
  readonly waitFor?: readonly string[];
}

/** A stage, with what it does to the one before. */
export interface PlannedStage extends Stage {
  readonly plan: Plan;
  /** What `check` warns of in it, one sentence each. */
  readonly warnings: readonly string[];
}
