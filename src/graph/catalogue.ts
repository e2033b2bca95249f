import { kindOf, nameOf, namespaceOf } from "../kubernetes/manifest.js";
import type { Lookup, Resource } from "../model/index.js";
import { remember } from "../util/index.js";

type Test = (resource: Resource) => boolean;

interface Shelf {
  readonly all: { readonly resource: Resource; readonly namespace: string }[];
  /** Filled on demand, up to `indexed`: most kinds are never looked up. */
  readonly byName: Map<string, Resource>;
  indexed: number;
  /** Thousands of owners put the same question. */
  readonly filtered: Map<Test, readonly Resource[]>;
}

const NONE: readonly never[] = [];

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

  filter(kind: string, test: Test): readonly Resource[] {
    const shelf = this.#shelf(kind);
    if (!shelf) return NONE;
    return remember(shelf.filtered, test, () => shelf.all.map(({ resource }) => resource).filter(test));
  }

  #shelf(kind: string): Shelf | undefined {
    if (this.#arrivals.length > 0) this.#shelve();
    return this.#shelves.get(kind);
  }

  #shelve(): void {
    const empty = (): Shelf => ({ all: [], byName: new Map(), indexed: 0, filtered: new Map() });
    for (const { resources, namespace } of this.#arrivals.splice(0)) {
      for (const resource of resources) {
        const shelf = remember(this.#shelves, kindOf(resource.manifest), empty);
        shelf.all.push({ resource, namespace });
        if (shelf.filtered.size > 0) shelf.filtered.clear();
      }
    }
  }
}
