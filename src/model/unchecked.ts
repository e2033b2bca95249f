import type { Owner } from "./graph.js";
import type { Place } from "./place.js";
import type { Unknown, UnknownReason } from "./unknown.js";

/**
 * The reason of the unknown that a change touches, or one of these.
 * `no-owner`: no owner is seen to read a changed manifest, and one that is not seen may.
 * `inventory`: an owner applies now, but did at no revision in reach before, so what it prunes is not known.
 * `root`: a root leaves git, and what applied it or what follows it is not known.
 */
export type UncheckedReason = UnknownReason | "no-owner" | "inventory" | "root";

/** Something that a change touches and whose effect the plan cannot work out. */
export interface Unchecked {
  readonly reason: UncheckedReason;
  /** What could not be seen, as the user wrote it: a chart, a URL, a file. */
  readonly reference: string;
  /** Absent if none was found. */
  readonly owner?: Owner;
  /** The unknown as the base had it, if the change edits one. */
  readonly before?: Unknown;
  /** The head's line nearest the edit. */
  readonly place: Place;
  /** One sentence on what was not checked and why. It quotes no value. */
  readonly message: string;
  /** How to get it checked. */
  readonly hint: string;
  /** It is unlikely to delete anything: it only adds, or it edits image tags and digests. */
  readonly routine?: boolean;
  readonly hazards?: readonly ValueHazard[];
  /** A pattern names its owner, and so covers its hazards. */
  readonly acknowledged?: boolean;
}

/** An edit to a key that most charts use in one way, by which a chart that is not rendered is judged. */
export interface ValueHazard {
  readonly kind: "data" | "crd" | "immutable";
  /** `persistence.enabled` */
  readonly key: string;
  /** What happens to the key: `is turned off`. */
  readonly edit: string;
  readonly place: Place;
}

/** Something outside the graph that may deploy files which no owner is seen to read. */
export interface PossibleOwner extends Pick<Unchecked, "reason" | "reference" | "owner" | "place" | "hint"> {
  /** A clause to follow `but`: `Application/argocd/root may deploy it`. */
  readonly explanation: string;
  /** Absent if it may deploy any file. */
  reaches?(file: string): boolean;
}
