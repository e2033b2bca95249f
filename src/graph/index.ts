import type { Engine, Graph, Lookup, Owner, Resource, Settings, Tree } from "../model/index.js";
import { remember } from "../util/index.js";
import { assemble } from "./assemble.js";
import { ObjectIndex } from "./object-index.js";
import { type ClusterRoot, fileOf, ownerKey } from "./owner.js";
import { type GraphContext, type Inventory, Pass } from "./pass.js";
import { isSameResource, Renderer } from "./renderer.js";
import { findClusterRoots, isSuperseded } from "./roots.js";
import { SourceLocator } from "./sources.js";
import { withTakeovers } from "./takeovers.js";

/** Real repositories settle in three or four passes. The bound is for one whose variables chase each other. */
const MOST_PASSES = 10;

/** An object of an earlier revision that owners can still look up. */
export interface OrphanedObject {
  readonly resource: Resource;
  readonly cluster: string;
  readonly namespace: string;
}

/** One revision: its graph, and the variations on it that a plan needs. */
export class Revision {
  readonly graph: Graph;
  #clusterRoots: ClusterRoot[];
  #settled: Pass;
  readonly #sources: SourceLocator;

  /** With `base`, the revision is read as a change to that one: clusters and sources stay what they were. */
  constructor(
    tree: Tree,
    settings: Settings,
    readonly engines: readonly Engine[],
    base?: Revision,
  ) {
    this.#clusterRoots = findClusterRoots(tree, settings, engines, base?.graph);
    const roots = this.#clusterRoots.map((clusterRoot) => clusterRoot.root);
    this.#sources = new SourceLocator(tree, settings, roots, base ? base.#sources : undefined);
    const renderer = new Renderer(tree, settings, this.#sources, base?.graph);
    this.#settled = settle({ engines, renderer, outside: companionsOf(this.#clusterRoots) }, this.#clusterRoots);
    // A root may be known only by its build, so a change that breaks the build must not make the cluster vanish.
    const broken = base?.graph.roots.filter(
      (root) =>
        !this.#settled.owners.has(root.key) && tree.kind(fileOf(root.resource)) && this.renderedBy(root)?.failure,
    );
    if (broken?.length) {
      this.#clusterRoots.push(...broken.flatMap((root) => this.#clusterRootOf(root)));
      this.#settled = settle({ engines, renderer, outside: companionsOf(this.#clusterRoots) }, this.#clusterRoots);
    }
    const takenOver = withTakeovers(this.#clusterRoots, this.#settled);
    if (takenOver) {
      this.#clusterRoots = takenOver;
      this.#settled = settle({ ...this.#settled.context, outside: companionsOf(takenOver) }, takenOver);
    }
    this.graph = assemble(this.#settled);
  }

  /**
   * What is on the clusters once this revision is applied. An owner that cannot apply it keeps its inventory, and
   * `orphanedOwners`, which nothing declares any more, go on reconciling it.
   */
  live(
    inventoryOf: Inventory,
    orphanedOwners: readonly Owner[] = [],
    leftovers: readonly OrphanedObject[] = [],
  ): Graph {
    const clusterRoots = [...this.#clusterRoots, ...orphanedOwners.flatMap((owner) => this.#clusterRootOf(owner))];
    // Only the finished graph tells whether a source that an owner lacks is missing for sure.
    const inventory: Inventory = (key, rendering) =>
      inventoryOf(key, rendering.lacksSource ? { ...rendering, refusal: this.graph.owner(key)?.refusal } : rendering);
    return assemble(
      settle(
        { ...this.#settled.context, outside: companionsOf(clusterRoots, leftovers), inventory },
        clusterRoots,
        this.#settled,
      ),
    );
  }

  /** The branches that the manifests deploy from. If they name none, `HEAD`, which stands for the default branch. */
  followedBranches(): string[] {
    const { followedBranches } = this.#sources;
    return followedBranches.size > 0 ? [...followedBranches] : ["HEAD"];
  }

  /** What an owner of another revision makes of this one, before its own manifest is updated. */
  renderedBy(owner: Owner): Owner | undefined {
    const { tree, settings, base } = this.#settled.context.renderer;
    const renderer = new Renderer(tree, settings, this.#sources, base);
    const outside = (cluster: string): Lookup => this.#settled.lookup(cluster);
    const pass = new Pass({ engines: [], renderer, outside });
    for (const clusterRoot of this.#clusterRootOf(owner)) pass.expand(clusterRoot);
    return assemble(pass).owner(owner.key);
  }

  #clusterRootOf(owner: Owner): ClusterRoot[] {
    const engine = this.engines.find(({ name }) => name === owner.engine);
    const root = owner.root ? { ...owner.root, resource: owner.resource } : owner.top;
    return engine ? [{ engine, root, resource: owner.resource, cluster: owner.home.name, orphaned: true }] : [];
  }
}

function companionsOf(
  clusterRoots: readonly ClusterRoot[],
  leftovers: readonly OrphanedObject[] = [],
): GraphContext["outside"] {
  const indexes = new Map<string, ObjectIndex>();
  const outside = (cluster: string): ObjectIndex => remember(indexes, cluster, () => new ObjectIndex());
  for (const { root, cluster } of clusterRoots) outside(cluster).add(root.companions ?? []);
  for (const { resource, cluster, namespace } of leftovers) outside(cluster).add([resource], namespace);
  return outside;
}

/** An owner may need what a later one renders, so the walk is repeated until no answer changes. */
function settle(context: GraphContext, clusterRoots: readonly ClusterRoot[], first?: Pass): Pass {
  let previous = first;
  for (let count = 1; ; count++) {
    const pass = new Pass(context, previous);
    for (const clusterRoot of clusterRoots) {
      if (!isSuperseded(clusterRoot, pass) && !(previous && isSuperseded(clusterRoot, previous)))
        pass.expand(clusterRoot);
    }
    if (count === MOST_PASSES || isSettled(pass, clusterRoots)) return pass;
    previous = pass;
  }
}

function isSettled(pass: Pass, clusterRoots: readonly ClusterRoot[]): boolean {
  const next = new Pass(pass.context, pass);
  const rootsHold = clusterRoots.every((clusterRoot) => {
    const rendered = pass.owners.get(ownerKey(clusterRoot.cluster, clusterRoot.resource));
    if (rendered?.clusterRoot !== clusterRoot || rendered.parent)
      return rendered !== undefined || isSuperseded(clusterRoot, pass);
    return !isSuperseded(clusterRoot, pass) && isSameResource(rendered.resource, next.formOf(clusterRoot));
  });
  const { renderer } = pass.context;
  return (
    rootsHold && [...pass.owners.values()].every((rendered) => renderer.isCurrent(rendered, pass.lookup(rendered.home)))
  );
}
