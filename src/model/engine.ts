import type { Graph, Owner } from "./graph.js";
import type { Place } from "./place.js";
import type { Release } from "./policy.js";
import type { ApplyRefusal, ReleaseContext, RenderContext, Rendering, Root } from "./rendering.js";
import type { Manifest, Resource } from "./resource.js";
import type { EngineName, Settings } from "./settings.js";
import type { Tree } from "./tree.js";
import type { PossibleOwner, Unchecked } from "./unchecked.js";

/** A controller that is uninstalled with the CRDs of its kinds. */
export interface DroppedComponent {
  readonly name: string;
  readonly group: string;
  readonly kinds: readonly string[];
  readonly place: Place;
}

/** One GitOps system: how its owners are found, what they render, and what they delete. */
export interface Engine {
  readonly name: EngineName;
  /** The graph drops a `fallback` root that another root turns out to render. */
  roots(tree: Tree, settings: Settings): Root[];
  /** Whether a rendered manifest is one of this system's owners. */
  owns(manifest: Manifest): boolean;
  /** What may apply files in this system's way, though it is no part of the graph. */
  possibleOwners?(graph: Graph): PossibleOwner[];
  /** The edits whose effect cannot be seen and that no unknown's files or parameters show. */
  unchecked?(base: Graph, head: Graph, changedFiles: readonly string[]): Unchecked[];
  /** Whether it is an object through which this system's owners get their files. */
  isSource?(manifest: Manifest): boolean;
  /** For an owner that `lacksSource`, once its whole cluster is known: the refusal, if nothing can supply that source. */
  sourceRefusal?(owner: Owner, before: Owner | undefined): ApplyRefusal | undefined;
  /** Called again if the owner renders its own manifest in another form, or if an answer of the context changes. */
  render(owner: Resource, context: RenderContext): Rendering;
  /** The parts of this system that an edit to its installer removes. */
  droppedComponents?(before: Resource, after: Resource): DroppedComponent[];
  /** The Helm release that an object stands for, if it is one of this system's. */
  release?(resource: Resource, context: ReleaseContext): Release | undefined;
}
