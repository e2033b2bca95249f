import type { RenderedDiff } from "./diff.js";
import type { ObjectId } from "./identity.js";
import type { Action, Certainty, Change } from "./plan.js";
import type { Fix } from "./rule.js";
import type { Severity } from "./severity.js";
import type { UncheckedReason } from "./unchecked.js";
import type { UnknownReason } from "./unknown.js";

/** Lines and columns are 1-based. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Location extends Position {
  /** The source line with secrets masked, and how many characters from `column` on to mark. */
  readonly excerpt?: { readonly text: string; readonly length: number };
}

export interface RelatedLocation extends Location {
  readonly label: string;
  readonly revision?: "base";
}

export interface Finding extends Location {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly remedy: string;
  readonly label?: string;
  /** Equal for the findings of one rule that make the same point. */
  readonly groupKey: string;
  /** The object, variable or key that it is about. */
  readonly name?: string;
  readonly related: readonly RelatedLocation[];
  readonly clusters: readonly string[];
  /** Patterns that would acknowledge it, each for an `Allow-Delete:` line. */
  readonly allowDelete: readonly string[];
  readonly fix?: Fix;
  /** Stable when lines shift. */
  readonly fingerprint: string;
}

export interface CoverageUnknown {
  readonly owner: string;
  readonly cluster: string;
  readonly reason: UnknownReason;
  readonly reference: string;
  readonly hint?: string;
  readonly file: string;
  readonly line: number;
}

/** How much was seen. */
export interface Coverage {
  readonly files: number;
  readonly clusters: number;
  /** Counted per cluster. */
  readonly owners: number;
  /** Owners rendered with no unknown. */
  readonly complete: number;
  readonly unknowns: readonly CoverageUnknown[];
}

export interface PlanEntry {
  readonly action: Action;
  readonly certainty: Certainty;
  readonly cluster: string;
  readonly object: ObjectId;
  readonly owner: string;
  /** The deletions that lead to this one, outermost first. */
  readonly cause: readonly string[];
  readonly acknowledged: boolean;
  readonly route: Change["route"];
  /** What holds up the deletion at the start of its chain. */
  readonly pending?: Change["pending"];
  readonly data: boolean;
  /** It stands for objects that could not be seen, or takes such objects along. */
  readonly hidesObjects: boolean;
  /** The owner that declares it at the head, if one does. */
  readonly declaredBy?: string;
  /** The head's line nearest the cause. */
  readonly file: string;
  readonly line: number;
}

/** Something that a change touches and that could not be seen. */
export interface UncheckedEntry {
  /** Both are absent if no owner was found. */
  readonly owner?: string;
  readonly cluster?: string;
  readonly reason: UncheckedReason;
  readonly reference: string;
  /** How to get it checked. */
  readonly hint: string;
  /** The head's line nearest the edit. */
  readonly file: string;
  readonly line: number;
}

export interface LintResult {
  /** Worst first, then by file and line. */
  readonly findings: readonly Finding[];
  readonly coverage: Coverage;
  /** Only when two revisions are compared. Causes come before what they cause. */
  readonly plan?: readonly PlanEntry[];
  /** Only when two revisions are compared. While it is not empty, the plan may be incomplete. */
  readonly unchecked?: readonly UncheckedEntry[];
  /** Only for a report that shows it. */
  readonly diff?: RenderedDiff;
  readonly hidden: {
    /** Findings that the base already had. */
    readonly existing: number;
    /** Findings hidden by a comment or by the config's `ignore`. */
    readonly suppressed: number;
    /** Suppression comments that the change adds. */
    readonly suppressionsAdded: number;
  };
  /** The rules that ran. */
  readonly rules: readonly { readonly id: string; readonly severity: Severity; readonly summary: string }[];
  /** Sentences about the run itself, such as that plugins were skipped. */
  readonly notes: readonly string[];
}

/** What `gitops-lint diff` shows. */
export interface DiffResult extends RenderedDiff, Pick<LintResult, "coverage" | "notes"> {
  /** While it is not empty, objects may differ that are not listed. */
  readonly unchecked: readonly UncheckedEntry[];
}
