import { namespaceOf } from "../kubernetes/manifest.js";
import { type Engine, enforceLimit, type Lookup, placeKey, type Rendering, type Resource } from "../model/index.js";
import { remember, withValue } from "../util/index.js";
import { Catalogue } from "./catalogue.js";
import { type Node, ownerKey, type Pending, type Start } from "./node.js";
import type { Renderer } from "./renderer.js";

/** An owner's manifest as another owner renders it. */
export interface Declaration {
  readonly resource: Resource;
  readonly by: Node;
}

/** What a walk knows besides the revision. */
export interface Surroundings {
  readonly engines: readonly Engine[];
  readonly renderer: Renderer;
  /** What else is on a cluster, though no owner here renders it. */
  outside(cluster: string): Lookup;
  readonly inventory?: Inventory;
}

/** For an owner that does not apply this revision: what it did last apply. */
export type Inventory = (
  key: string,
  rendering: Rendering,
) => { readonly objects: readonly Resource[]; readonly unknowns: Rendering["unknowns"] } | undefined;

/** One walk from the roots down. Owners look things up in the walk before it, which saw the whole graph. */
export class Round {
  readonly nodes = new Map<string, Node>();
  /** By the document that they come from. */
  readonly declarations = new Map<string, Declaration[]>();
  /** By key: the roots that their own tree renders, in the form that it gives them. */
  readonly selfRendered = new Map<string, Resource>();
  /** By kustomization file: the roots whose trees build it. */
  readonly builtBy = new Map<string, Set<Start>>();
  readonly #lookups = new Map<string, Lookup>();
  readonly #catalogues = new Map<string, Catalogue>();

  constructor(
    readonly world: Surroundings,
    readonly previous?: Round,
  ) {}

  /** Adds a root and all below it, unless its cluster has that owner already. */
  expand(start: Start): void {
    const { engine, cluster: home } = start;
    const key = ownerKey(home, start.resource);
    const queue: Pending[] = [{ engine, resource: this.formOf(start), key, home, start, depth: 0 }];
    const earlier = this.nodes.size;
    for (const owner of queue) {
      if (this.nodes.has(owner.key)) continue;
      enforceLimit("ownerDepth", owner.depth, owner.resource.origin.place.file);
      const node = Object.assign(owner, { rendering: this.#render(owner) });
      this.nodes.set(node.key, node);
      for (const { file, role } of node.rendering.inputs) {
        if (role === "kustomization") remember(this.builtBy, file, () => new Set()).add(start);
      }
      for (const child of this.#childrenOf(node)) queue.push(child);
      enforceLimit("owners", earlier + queue.length, owner.resource.origin.place.file);
    }
  }

  /** A root that applies itself takes the form that it applies. An operator resets its own. */
  formOf(start: Start): Resource {
    if (start.root.kind === "instance" || start.root.kind === "config") return start.resource;
    const key = ownerKey(start.cluster, start.resource);
    const last = this.previous?.nodes.get(key);
    return this.previous?.selfRendered.get(key) ?? (last?.start === start ? last.resource : start.resource);
  }

  lookup(cluster: string): Lookup {
    return remember(this.#lookups, cluster, () => this.#lookup(cluster));
  }

  #lookup(cluster: string): Lookup {
    const [rendered, outside] = [this.#catalogue(cluster), this.world.outside(cluster)];
    return {
      find: (kind, namespace, name) => rendered.find(kind, namespace, name) ?? outside.find(kind, namespace, name),
      filter: (kind, test) => {
        const found = rendered.filter(kind, test);
        return found.length > 0 ? found : outside.filter(kind, test);
      },
    };
  }

  #render(owner: Pending): Rendering {
    const rendering = this.world.renderer.render(owner, (this.previous ?? this).lookup(owner.home));
    const applied = this.world.inventory?.(owner.key, rendering);
    return applied ? { ...rendering, resources: applied.objects, unknowns: applied.unknowns } : rendering;
  }

  #catalogue(cluster: string): Catalogue {
    return remember(this.#catalogues, cluster, () => new Catalogue());
  }

  #engineOf({ manifest }: Resource): Engine | undefined {
    for (const engine of this.world.engines) if (engine.owns(manifest)) return engine;
    return undefined;
  }

  *#childrenOf(parent: Node): Iterable<Pending> {
    const { resources, defaultNamespace, target: home = parent.home } = parent.rendering;
    this.#catalogue(home).add(resources, defaultNamespace);
    for (const rendered of resources) {
      const engine = this.#engineOf(rendered);
      if (!engine) continue;
      const resource = inNamespace(rendered, defaultNamespace);
      const key = ownerKey(home, resource);
      remember(this.declarations, placeKey(resource.origin.place), () => []).push({ resource, by: parent });
      const holder = this.nodes.get(key);
      if (holder && !holder.parent && holder.start === parent.start) remember(this.selfRendered, key, () => resource);
      yield { engine, resource, key, home, start: parent.start, parent, depth: parent.depth + 1 };
    }
  }
}

function inNamespace(resource: Resource, namespace: string | undefined): Resource {
  if (!namespace || namespaceOf(resource.manifest)) return resource;
  return { ...resource, manifest: withValue(resource.manifest, ["metadata", "namespace"], namespace) };
}
