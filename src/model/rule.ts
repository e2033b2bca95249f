import type { Value } from "../util/value.js";
import type { AppliedObject, Graph, Owner } from "./graph.js";
import type { Place } from "./place.js";
import type { Plan } from "./plan.js";
import type { Severity } from "./severity.js";

interface RuleMeta {
  /** Names the hazard, in kebab-case. */
  readonly id: string;
  /** The default, and the worst that it reports. */
  readonly severity: Severity;
  /** One sentence on what it flags. */
  readonly summary: string;
}

/** Judges one revision. */
export interface TreeRule extends RuleMeta {
  readonly scope?: "tree";
  /** `plan` is there when the revision is the head of a change. */
  check(context: RuleContext & { readonly plan?: Plan }): Iterable<Report>;
}

/** Judges a change. It runs only when two revisions are compared. */
export interface ChangeRule extends RuleMeta {
  readonly scope: "change";
  check(context: RuleContext & { readonly plan: Plan }): Iterable<Report>;
}

/** Judges the suppression comments, once all other rules have run. */
export interface SuppressionRule extends RuleMeta {
  readonly scope: "suppressions";
  check(context: RuleContext & { readonly suppressions: readonly SuppressionUse[] }): Iterable<Report>;
}

export type Rule = TreeRule | ChangeRule | SuppressionRule;

/** What one comment did for one of the rules that it names. */
export interface SuppressionUse {
  readonly at: Place;
  readonly rule: string;
  readonly reason: string;
  readonly state: "used" | "unused" | "not-run" | "unknown-rule";
  /** For `unknown-rule`: the id that was probably meant. */
  readonly suggestion?: string;
}

export interface RuleContext {
  readonly graph: Graph;
  /** The rule's `options` in the config. */
  readonly options: Value | undefined;
}

/** An object or an owner on its cluster, or any text without a line number, such as a file's path. */
export type Subject = AppliedObject | Owner | string;

/** What a rule says. Reports with one place and `key` become one finding, however many clusters they come from. */
export interface Report {
  readonly severity?: Severity;
  /** What will happen. It names no cluster and quotes no secret. */
  readonly message: string;
  /** The safe way. Steps go on lines of their own. */
  readonly remedy: string;
  readonly at: Place;
  /** A few words beside the marked text. */
  readonly label?: string;
  readonly related?: readonly Related[];
  /** What it is about, the main one first. It is new if any is; it is no error if all are assumed. */
  readonly subjects: readonly Subject[];
  /** Keeps apart reports that share a place. */
  readonly key?: string;
  /** Of all rules' reports with one `cause`, only the worst stays, and of those the first rule's. */
  readonly cause?: string;
  /** Findings of one rule and `group` make the same point, so one is shown in full. Default: the label, else the message. */
  readonly group?: string;
  /** What stands for it where its group is listed. Default: the name of its main subject. */
  readonly name?: string;
  /** The base had the same fault, though the rule had no cause to report it there. It is then not new. */
  readonly existing?: boolean;
  /** It tells of a protected object's deletion, so it is an error, and neither a comment nor `ignore` hides it. */
  readonly isProtected?: boolean;
  /** Patterns that would acknowledge it. */
  readonly allowDelete?: readonly string[];
  readonly fix?: Fix;
}

export interface Related {
  readonly at: Place;
  readonly label: string;
  readonly revision?: "base";
}

export interface Fix {
  /** Imperative: `Guard Namespace/shop`. */
  readonly title: string;
  readonly edits: readonly FixEdit[];
}

/** `set` and `append` create the mappings, or the list, that their path lacks. */
export type FixEdit =
  | { readonly op: "set" | "append"; readonly at: Place; readonly value: Value }
  | { readonly op: "remove"; readonly at: Place };
