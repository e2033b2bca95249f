import { namespaceOf } from "../kubernetes/manifest.js";
import { type Engine, enforceLimit, type Lookup, placeKey, type Rendering, type Resource } from "../model/index.js";
import { joinPath } from "../tree/paths.js";
import { remember, withValue } from "../util/index.js";
import { ObjectIndex } from "./object-index.js";
import { type ClusterRoot, ownerKey, type PendingOwner, type RenderedOwner } from "./owner.js";
import type { Renderer } from "./renderer.js";

/** An owner's manifest as another owner renders it. */
export interface Declaration {
  readonly resource: Resource;
  readonly by: RenderedOwner;
}

/** What a pass knows besides the revision. */
export interface GraphContext {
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

/** One walk from the roots down. Owners look things up in the pass before it, which saw the whole graph. */
export class Pass {
  readonly owners = new Map<string, RenderedOwner>();
  /** The owners that other owners render, by the document that they come from. */
  readonly declarations = new Map<string, Declaration[]>();
  /** By key: the roots that their own tree renders, in the form that it gives them. */
  readonly selfRendered = new Map<string, Resource>();
  /** By kustomization file or `Chart.yaml`: the roots whose trees build it. */
  readonly builtBy = new Map<string, Set<ClusterRoot>>();
  readonly #lookups = new Map<string, Lookup>();
  readonly #indexes = new Map<string, ObjectIndex>();

  constructor(
    readonly context: GraphContext,
    readonly previous?: Pass,
  ) {}

  /** Adds a root and all below it, unless its cluster has that owner already. */
  expand(clusterRoot: ClusterRoot): void {
    const { engine, cluster: home } = clusterRoot;
    const key = ownerKey(home, clusterRoot.resource);
    const queue: PendingOwner[] = [{ engine, resource: this.formOf(clusterRoot), key, home, clusterRoot, depth: 0 }];
    const earlier = this.owners.size;
    for (const owner of queue) {
      if (this.owners.has(owner.key)) continue;
      enforceLimit("ownerDepth", owner.depth, owner.resource.origin.place.file);
      const rendered = Object.assign(owner, { rendering: this.#render(owner) });
      this.owners.set(rendered.key, rendered);
      for (const { file, role } of rendered.rendering.inputs) {
        if (role === "kustomization" || file.endsWith("Chart.yaml"))
          remember(this.builtBy, file, () => new Set()).add(clusterRoot);
      }
      // A chart that is not rendered has no inputs, and is deployed all the same.
      for (const { directory, state } of rendered.rendering.sources) {
        if (directory !== undefined && state !== "rendered")
          remember(this.builtBy, joinPath(directory, "Chart.yaml"), () => new Set()).add(clusterRoot);
      }
      for (const child of this.#childrenOf(rendered)) queue.push(child);
      enforceLimit("owners", earlier + queue.length, owner.resource.origin.place.file);
    }
  }

  /** A root that applies itself takes the form that it applies. A generated one is reset by its controller. */
  formOf(clusterRoot: ClusterRoot): Resource {
    if (clusterRoot.root.generated || clusterRoot.root.kind === "config") return clusterRoot.resource;
    const key = ownerKey(clusterRoot.cluster, clusterRoot.resource);
    const last = this.previous?.owners.get(key);
    return (
      this.previous?.selfRendered.get(key) ?? (last?.clusterRoot === clusterRoot ? last.resource : clusterRoot.resource)
    );
  }

  lookup(cluster: string): Lookup {
    return remember(this.#lookups, cluster, () => this.#lookup(cluster));
  }

  #lookup(cluster: string): Lookup {
    const [rendered, outside] = [this.#index(cluster), this.context.outside(cluster)];
    return {
      find: (kind, namespace, name) => rendered.find(kind, namespace, name) ?? outside.find(kind, namespace, name),
      filter: (kind, test) => {
        const found = rendered.filter(kind, test);
        return found.length > 0 ? found : outside.filter(kind, test);
      },
    };
  }

  #render(owner: PendingOwner): Rendering {
    const rendering = this.context.renderer.render(owner, (this.previous ?? this).lookup(owner.home));
    const applied = this.context.inventory?.(owner.key, rendering);
    return applied ? { ...rendering, resources: applied.objects, unknowns: applied.unknowns } : rendering;
  }

  #index(cluster: string): ObjectIndex {
    return remember(this.#indexes, cluster, () => new ObjectIndex());
  }

  #engineOf({ manifest }: Resource): Engine | undefined {
    for (const engine of this.context.engines) if (engine.owns(manifest)) return engine;
    return undefined;
  }

  /** Of two with one identity, the last is applied. */
  #childrenOf(parent: RenderedOwner): Iterable<PendingOwner> {
    const { resources, defaultNamespace, target: home = parent.home } = parent.rendering;
    this.#index(home).add(resources, defaultNamespace);
    const children = new Map<string, PendingOwner>();
    for (const rendered of resources) {
      const engine = this.#engineOf(rendered);
      if (!engine) continue;
      const resource = inNamespace(rendered, defaultNamespace);
      const key = ownerKey(home, resource);
      remember(this.declarations, placeKey(resource.origin.place), () => []).push({ resource, by: parent });
      const holder = this.owners.get(key);
      if (holder && !holder.parent && holder.clusterRoot === parent.clusterRoot)
        remember(this.selfRendered, key, () => resource);
      children.set(key, {
        engine,
        resource,
        key,
        home,
        clusterRoot: parent.clusterRoot,
        parent,
        depth: parent.depth + 1,
      });
    }
    return children.values();
  }
}

function inNamespace(resource: Resource, namespace: string | undefined): Resource {
  if (!namespace || namespaceOf(resource.manifest)) return resource;
  return { ...resource, manifest: withValue(resource.manifest, ["metadata", "namespace"], namespace) };
}
