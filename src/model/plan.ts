import type { AppliedObject, Graph, Owner } from "./graph.js";
import type { ObjectId } from "./identity.js";
import type { Place } from "./place.js";
import type { Unchecked } from "./unchecked.js";
import type { Unknown } from "./unknown.js";

export type Action = "delete" | "replace" | "move" | "orphan";

/** `possible`: a race or an unknown decides. `manual`: on the next manual prune. */
export type Certainty = "certain" | "possible" | "manual";

/** What the controllers will do to one object on one cluster. */
export interface Change {
  readonly action: Action;
  readonly certainty: Certainty;
  /** It rests on an unknown or a guess, not merely on a race. */
  readonly restsOnUnknown: boolean;
  readonly cluster: string;
  readonly id: ObjectId;
  /** Its owner at the base. */
  readonly owner: Owner;
  /** As the base has it. Absent for an entry of kind `Unknown`. */
  readonly before?: AppliedObject;
  /** For an entry of kind `Unknown`: what it stands for. */
  readonly unknown?: Unknown;
  /** For an unknown that stays: the field, such as `namespace`, whose change gives its objects new names. */
  readonly renamedBy?: string;
  /** As the head has it, if it is still declared. */
  readonly after?: AppliedObject;
  /** For a release: the same one under a new identity at the head. */
  readonly successor?: AppliedObject;
  /** How it comes about. `owner`, `namespace` and `crd` are cascades from `parent`. */
  readonly route: "prune" | "uninstall" | "owner" | "namespace" | "crd" | "force" | "reinstall";
  /** The deletion that leads to this one. */
  readonly parent?: Change;
  /** For a prune that is not certain: what would stop it, as a clause to follow `unless`. */
  readonly unless?: string;
  /** A guard that would have saved it arrives only with this change. */
  readonly lateGuard: boolean;
  readonly holdsData: boolean;
  /** For a chart that is not rendered, or its release: the keys under which its values ask for a claim. */
  readonly claimKeys?: readonly string[];
  /** The head's line nearest the cause. Entries with the same one have the same cause. */
  readonly place: Place;
  readonly acknowledged: boolean;
}

/** An object that keeps its identity and owner while its manifest changes. */
export interface Update {
  readonly before: AppliedObject;
  readonly after: AppliedObject;
  readonly acknowledged: boolean;
}

/** A live root whose directory has moved away, so that it stops. `successor` is its manifest in the new place. */
export interface StrandedRoot {
  readonly root: Owner;
  readonly successor: Owner;
}

/** What a change from `base` to `head` will do. */
export interface Plan {
  readonly base: Graph;
  readonly head: Graph;
  /** Causes come before what they cause. */
  readonly changes: readonly Change[];
  readonly updates: readonly Update[];
  /** Added, edited or removed. */
  readonly changedFiles: readonly string[];
  /** While this is not empty, `changes` may be incomplete. */
  readonly unchecked: readonly Unchecked[];
  readonly stranded: readonly StrandedRoot[];
}
