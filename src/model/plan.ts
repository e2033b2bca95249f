import type { KeyPath } from "../util/value.js";
import type { AppliedObject, Graph, Owner } from "./graph.js";
import type { ObjectId } from "./identity.js";
import type { Place, Placed } from "./place.js";
import type { Unchecked } from "./unchecked.js";
import type { Unknown } from "./unknown.js";

export type Action = "delete" | "replace" | "move" | "orphan";

/** `possible`: a race or an unknown decides. `manual`: on the next manual prune, or once what is `pending` is done. */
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
  /** How it comes about. `owner`, `namespace`, `crd` and `dependent` are cascades from `parent`. */
  readonly route:
    | "prune"
    | "uninstall"
    | "owner"
    | "namespace"
    | "crd"
    | "dependent"
    | "force"
    | "reinstall"
    | "scale"
    | "component";
  /** What starts it, as a clause, where the route does not say enough. */
  readonly reason?: string;
  /** The deletion that leads to this one. */
  readonly parent?: Change;
  /** For a prune that is not certain: what would stop it, as a clause to follow `unless`. */
  readonly unless?: string;
  /** What holds up the upgrade that deletes it: an update that is refused, or a chart's version that stays the same. */
  readonly pending?: "refused-update" | "chart-version";
  /** For an object that is still rendered but leaves the inventory: what it becomes, as in `a hook`. */
  readonly becomes?: string;
  /** For a release that is reinstalled because an update is refused: that update. */
  readonly refused?: Update;
  /** A guard that would have saved it arrives only with this change. */
  readonly lateGuard: boolean;
  readonly holdsData: boolean;
  /** For a chart that is not rendered, or its release: the keys under which its values ask for a claim. */
  readonly claimKeys?: readonly string[];
  /** The head's line nearest the cause. Entries with the same one have the same cause. */
  readonly place: Place;
  /** It destroys an object that the config's `protect` matches. */
  readonly isProtected?: boolean;
  readonly acknowledged: boolean;
}

/** An object that keeps its identity and owner while its manifest changes. */
export interface Update {
  readonly before: AppliedObject;
  readonly after: AppliedObject;
  /** Set if the API server refuses it, or might. `place` is the head's line nearest the edit. */
  readonly refusal?: { readonly path: KeyPath; readonly certain: boolean; readonly place: Place };
  readonly acknowledged: boolean;
}

/** Edits to a chart that its release does not get, since the chart's version stays the same. */
export interface UnreleasedChart {
  readonly owner: Owner;
  /** The version in `Chart.yaml`. */
  readonly version: Placed<string>;
  /** The first edited line. */
  readonly place: Place;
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
  readonly unreleased: readonly UnreleasedChart[];
}
