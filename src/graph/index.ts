import { type Engine, type Graph, type Owner, remember, type Settings, type Tree } from "../model/index.js";
import { assemble } from "./assemble.js";
import { Catalogue } from "./catalogue.js";
import { ownerKey, type Start } from "./node.js";
import { isSameResource, Renderer } from "./renderer.js";
import { Round } from "./round.js";
import { SourceLocator } from "./sources.js";
import { findStarts, isSuperseded } from "./starts.js";

/** Real repositories settle in three or four. The bound is for one whose variables chase each other. */
const MOST_ROUNDS = 10;

/** Builds the graph of one revision. */
export class GraphBuilder {
  readonly graph: Graph;
  readonly #starts: readonly Start[];
  readonly #renderer: Renderer;

  /** With `base`, the revision is read as a change to that one: clusters and sources stay what they were. */
  constructor(
    tree: Tree,
    settings: Settings,
    readonly engines: readonly Engine[],
    readonly base?: GraphBuilder,
  ) {
    this.#starts = findStarts(tree, settings, engines, base?.graph);
    const roots = this.#starts.map((start) => start.root);
    const sources = new SourceLocator(tree, settings, roots, base ? base.#renderer.sources : undefined);
    this.#renderer = new Renderer(tree, settings, sources);
    this.graph = this.#settle(this.#starts);
  }

  /** The graph with owners of the base that nothing declares any more, but that go on reconciling this revision. */
  withLingering(owners: readonly Owner[]): Graph {
    const lingering = owners.flatMap((owner): Start[] => {
      const engine = this.engines.find(({ name }) => name === owner.engine);
      let top = owner;
      while (top.parent) top = top.parent;
      if (!engine || !top.root) return [];
      const root = owner.root ? { ...owner.root, resource: owner.resource } : top.root;
      return [{ engine, root, resource: owner.resource, cluster: owner.home.name, lingers: true }];
    });
    return this.#settle([...this.#starts, ...lingering], this.base?.graph);
  }

  /** An owner may need what a later one renders, so the walk is repeated until no answer changes. */
  #settle(starts: readonly Start[], live?: Graph): Graph {
    const catalogues = new Map<string, Catalogue>();
    const outside = (cluster: string): Catalogue => remember(catalogues, cluster, () => new Catalogue());
    for (const { root, cluster } of starts) outside(cluster).add(root.companions ?? []);
    for (const { cluster, objects, defaultNamespace } of live?.owners ?? []) {
      outside(cluster.name).add(objects, defaultNamespace);
    }
    let round: Round | undefined;
    for (let count = 0; !round || (count < MOST_ROUNDS && !isSettled(round, starts)); count++) {
      round = new Round(this.engines, this.#renderer, outside, round);
      for (const start of starts) {
        const isNoRoot = isSuperseded(start, round) || (round.previous && isSuperseded(start, round.previous));
        if (!isNoRoot) round.expand(start);
      }
    }
    return assemble(round);
  }
}

function isSettled(round: Round, starts: readonly Start[]): boolean {
  const next = new Round(round.engines, round.renderer, round.outside, round);
  const rootsHold = starts.every((start) => {
    const node = round.nodes.get(ownerKey(start.cluster, start.resource));
    if (node?.start !== start || node.parent) return node !== undefined || isSuperseded(start, round);
    return !isSuperseded(start, round) && isSameResource(node.resource, next.formOf(start));
  });
  return (
    rootsHold && [...round.nodes.values()].every((node) => round.renderer.isCurrent(node, round.lookup(node.home)))
  );
}
