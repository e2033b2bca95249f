import { kindOf, nameOf, namespaceOf } from "../kubernetes/manifest.js";
import { type Lookup, type Resource, remember } from "../model/index.js";

interface Shelf {
  readonly all: { readonly resource: Resource; readonly namespace: string }[];
  /** Filled on demand, up to `indexed`: most kinds are never looked up. */
  readonly byName: Map<string, Resource>;
  indexed: number;
}

/** What engines can look up on one cluster while the graph is still growing. The first of two equal names wins. */
export class Catalogue implements Lookup {
  readonly #shelves = new Map<string, Shelf>();
  /** Shelved on demand: most clusters are never asked anything. */
  readonly #arrivals: { readonly resources: readonly Resource[]; readonly namespace: string }[] = [];

  add(resources: readonly Resource[], namespace = ""): void {
    this.#arrivals.push({ resources, namespace });
  }

  find(kind: string, namespace: string, name: string): Resource | undefined {
    const shelf = this.#shelf(kind);
    if (!shelf) return undefined;
    for (const { resource, namespace: fallback } of shelf.all.slice(shelf.indexed)) {
      const key = `${namespaceOf(resource.manifest) || fallback}/${nameOf(resource.manifest)}`;
      remember(shelf.byName, key, () => resource);
    }
    shelf.indexed = shelf.all.length;
    return shelf.byName.get(`${namespace}/${name}`);
  }

  filter(kind: string, test: (resource: Resource) => boolean): readonly Resource[] {
    const found: Resource[] = [];
    for (const { resource } of this.#shelf(kind)?.all ?? []) if (test(resource)) found.push(resource);
    return found;
  }

  #shelf(kind: string): Shelf | undefined {
    if (this.#arrivals.length > 0) this.#shelve();
    return this.#shelves.get(kind);
  }

  #shelve(): void {
    const empty = (): Shelf => ({ all: [], byName: new Map(), indexed: 0 });
    for (const { resources, namespace } of this.#arrivals.splice(0)) {
      for (const resource of resources) {
        remember(this.#shelves, kindOf(resource.manifest), empty).all.push({ resource, namespace });
      }
    }
  }
}
