import type { Engine, Graph, Lookup, Owner, Resource, Settings, Tree } from "../model/index.js";
import { remember } from "../util/index.js";
import { assemble } from "./assemble.js";
import { Catalogue } from "./catalogue.js";
import { fileOf, ownerKey, type Start } from "./node.js";
import { isSameResource, Renderer } from "./renderer.js";
import { type Inventory, Round, type Surroundings } from "./round.js";
import { SourceLocator } from "./sources.js";
import { findStarts, isSuperseded } from "./starts.js";

/** Real repositories settle in three or four. The bound is for one whose variables chase each other. */
const MOST_ROUNDS = 10;

/** An object of an earlier revision that owners can still look up. */
export interface Leftover {
  readonly resource: Resource;
  readonly cluster: string;
  readonly namespace: string;
}

/** One revision: its graph, and the variations on it that a plan needs. */
export class Revision {
  readonly graph: Graph;
  readonly #starts: Start[];
  #settled: Round;
  readonly #sources: SourceLocator;

  /** With `base`, the revision is read as a change to that one: clusters and sources stay what they were. */
  constructor(
    tree: Tree,
    settings: Settings,
    readonly engines: readonly Engine[],
    base?: Revision,
  ) {
    this.#starts = findStarts(tree, settings, engines, base?.graph);
    const roots = this.#starts.map((start) => start.root);
    this.#sources = new SourceLocator(tree, settings, roots, base ? base.#sources : undefined);
    const renderer = new Renderer(tree, settings, this.#sources, base?.graph);
    this.#settled = settle({ engines, renderer, outside: companionsOf(this.#starts) }, this.#starts);
    // A root may be known only by its build, so a change that breaks the build must not make the cluster vanish.
    const broken = base?.graph.roots.filter(
      (root) =>
        !this.#settled.nodes.has(root.key) && tree.kind(fileOf(root.resource)) && this.renderedBy(root)?.failure,
    );
    if (broken?.length) {
      this.#starts.push(...broken.flatMap((root) => this.#startOf(root)));
      this.#settled = settle({ engines, renderer, outside: companionsOf(this.#starts) }, this.#starts);
    }
    this.graph = assemble(this.#settled);
  }

  /**
   * What is on the clusters once this revision is applied. An owner that cannot apply it keeps its `inventory`, and
   * `lingering` owners, which nothing declares any more, go on reconciling it.
   */
  live(inventory: Inventory, lingering: readonly Owner[] = [], leftovers: readonly Leftover[] = []): Graph {
    const starts = [...this.#starts, ...lingering.flatMap((owner) => this.#startOf(owner))];
    return assemble(
      settle({ ...this.#settled.world, outside: companionsOf(starts, leftovers), inventory }, starts, this.#settled),
    );
  }

  /** The branches that the manifests deploy from. If they name none, `HEAD`, which stands for the default branch. */
  followedBranches(): string[] {
    const { followedBranches } = this.#sources;
    return followedBranches.size > 0 ? [...followedBranches] : ["HEAD"];
  }

  /** What an owner of another revision makes of this one, before its own manifest is updated. */
  renderedBy(owner: Owner): Owner | undefined {
    const { tree, settings, base } = this.#settled.world.renderer;
    const renderer = new Renderer(tree, settings, this.#sources, base);
    const outside = (cluster: string): Lookup => this.#settled.lookup(cluster);
    const round = new Round({ engines: [], renderer, outside });
    for (const start of this.#startOf(owner)) round.expand(start);
    return assemble(round).owner(owner.key);
  }

  #startOf(owner: Owner): Start[] {
    const engine = this.engines.find(({ name }) => name === owner.engine);
    const root = owner.root ? { ...owner.root, resource: owner.resource } : owner.top;
    return engine ? [{ engine, root, resource: owner.resource, cluster: owner.home.name, lingers: true }] : [];
  }
}

function companionsOf(starts: readonly Start[], leftovers: readonly Leftover[] = []): Surroundings["outside"] {
  const catalogues = new Map<string, Catalogue>();
  const outside = (cluster: string): Catalogue => remember(catalogues, cluster, () => new Catalogue());
  for (const { root, cluster } of starts) outside(cluster).add(root.companions ?? []);
  for (const { resource, cluster, namespace } of leftovers) outside(cluster).add([resource], namespace);
  return outside;
}

/** An owner may need what a later one renders, so the walk is repeated until no answer changes. */
function settle(world: Surroundings, starts: readonly Start[], first?: Round): Round {
  let previous = first;
  for (let count = 1; ; count++) {
    const round = new Round(world, previous);
    for (const start of starts) {
      if (!isSuperseded(start, round) && !(previous && isSuperseded(start, previous))) round.expand(start);
    }
    if (count === MOST_ROUNDS || isSettled(round, starts)) return round;
    previous = round;
  }
}

function isSettled(round: Round, starts: readonly Start[]): boolean {
  const next = new Round(round.world, round);
  const rootsHold = starts.every((start) => {
    const node = round.nodes.get(ownerKey(start.cluster, start.resource));
    if (node?.start !== start || node.parent) return node !== undefined || isSuperseded(start, round);
    return !isSuperseded(start, round) && isSameResource(node.resource, next.formOf(start));
  });
  const { renderer } = round.world;
  return rootsHold && [...round.nodes.values()].every((node) => renderer.isCurrent(node, round.lookup(node.home)));
}
