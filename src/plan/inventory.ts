import { Revision } from "../graph/index.js";
import type { Inventory } from "../graph/pass.js";
import { type Graph, isStuck, type Owner, type Rendering, type Resource, type Tree } from "../model/index.js";
import { textOf } from "../tree/text.js";

const CONTENT = /\b(?:kind|resources)"?:/;
const MOST_ANCESTORS = 20;
const MANIFEST = /^[^.].*\.ya?ml$/;

/** What owners that do not apply the base last applied. It builds each ancestor once, and only on demand. */
export class InventoryHistory {
  /** Keys of owners for which no such revision is in reach. */
  readonly lost = new Set<string>();
  readonly #graphs: Graph[] = [];
  #trees?: Iterator<Tree>;
  #touchesUnread?: boolean;

  constructor(
    readonly base: Revision,
    readonly head: Graph,
    readonly ancestors: () => Iterable<Tree>,
    readonly changedFiles: readonly string[],
  ) {}

  /**
   * Only an owner that goes, or that applies again at the head, acts on its inventory. One whose build stays broken
   * still has its children there, which may read what no other owner does.
   */
  matters(key: string, rendering: Pick<Rendering, "failure" | "refusal" | "sources" | "policy">): boolean {
    const next = this.head.owner(key);
    if (isStuck(rendering))
      return !next || !isStuck(next) || (rendering.failure !== undefined && this.#hasUnreadChange());
    return rendering.policy.suspended && next?.policy.suspended === false;
  }

  /** If no ancestor builds, the objects of a refused apply stand in, as assumed: the owner may never have applied them. */
  inventoryOf(key: string, rendering: Rendering): ReturnType<Inventory> {
    const applied = this.#lastApplied(key);
    const next = this.head.owner(key);
    // An owner that stays broken matters only for its children.
    if (next && isStuck(next) && isStuck(rendering)) return applied?.children.length ? applied : undefined;
    if (applied || !isStuck(rendering)) return applied;
    const neverApplied = new Set(rendering.refusal?.withoutNamespace);
    const objects = rendering.resources
      .filter((resource) => !neverApplied.has(resource))
      .map((resource) => ({ ...resource, assumed: true }));
    return { objects: [...objects, ...this.#childrenTakenForRoots(key)], unknowns: rendering.unknowns };
  }

  /**
   * A broken build leaves its children looking like roots. Those that it renders again go back under it, or they would
   * seem to live on with their old specs, on a cluster of their own.
   */
  #childrenTakenForRoots(key: string): Resource[] {
    const declared = ({ name, resource }: Owner): string => `${name}\0${resource.origin.place.file}`;
    const children = new Set(this.head.owner(key)?.children.map(declared));
    const mistaken = this.base.graph.roots.filter(
      (root) => root.root?.kind === "fallback" && children.has(declared(root)),
    );
    return mistaken.map(({ resource }) => resource);
  }

  #hasUnreadChange(): boolean {
    this.#touchesUnread ??= touchesUnread(this.changedFiles, [this.base.graph, this.head]);
    return this.#touchesUnread;
  }

  #lastApplied(key: string): Owner | undefined {
    for (let index = 0; index < MOST_ANCESTORS; index++) {
      const graph = this.#graphs[index] ?? this.#next();
      const owner = graph?.owner(key);
      if (!graph) break;
      // The owner was broken from its first day, unless a broken parent hides it.
      if (!owner && !graph.owners.some(isStuck)) return undefined;
      if (owner && !isStuck(owner) && !owner.policy.suspended) return owner;
    }
    this.lost.add(key);
    return undefined;
  }

  #next(): Graph | undefined {
    this.#trees ??= this.ancestors()[Symbol.iterator]();
    const next = this.#trees.next();
    if (next.done) return undefined;
    const { graph } = new Revision(next.value, this.base.graph.settings, this.base.engines, this.base);
    this.#graphs.push(graph);
    return graph;
  }
}

/** Whether a manifest changes that no owner which builds is seen to read. */
function touchesUnread(changedFiles: readonly string[], graphs: readonly Graph[]): boolean {
  const owners = graphs.flatMap((graph) => graph.owners);
  const unread = new Set(changedFiles.filter((file) => MANIFEST.test(file)));
  for (const { inputs } of owners.filter((owner) => !isStuck(owner)))
    for (const { file } of inputs) unread.delete(file);
  return [...unread].some((file) => graphs.some(({ tree }) => CONTENT.test(textOf(tree, file))));
}
