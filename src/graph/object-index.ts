import { kindOf, nameOf, namespaceOf } from "../kubernetes/manifest.js";
import type { Lookup, Resource } from "../model/index.js";
import { remember } from "../util/index.js";

type Test = (resource: Resource) => boolean;

interface KindIndex {
  readonly all: { readonly resource: Resource; readonly namespace: string }[];
  /** This is filled on demand, up to `indexed`, since most kinds are never looked up. */
  readonly byName: Map<string, Resource>;
  indexed: number;
  /** Thousands of owners put the same question. */
  readonly filtered: Map<Test, readonly Resource[]>;
}

const NONE: readonly never[] = [];

/** What engines can look up on one cluster while the graph is still growing. The first of two equal names wins. */
export class ObjectIndex implements Lookup {
  readonly #kinds = new Map<string, KindIndex>();
  /** These are indexed on demand, since most clusters are never asked anything. */
  readonly #arrivals: { readonly resources: readonly Resource[]; readonly namespace: string }[] = [];

  add(resources: readonly Resource[], namespace = ""): void {
    this.#arrivals.push({ resources, namespace });
  }

  find(kind: string, namespace: string, name: string): Resource | undefined {
    const ofKind = this.#ofKind(kind);
    if (!ofKind) return undefined;
    for (const { resource, namespace: fallback } of ofKind.all.slice(ofKind.indexed)) {
      const key = `${namespaceOf(resource.manifest) || fallback}/${nameOf(resource.manifest)}`;
      remember(ofKind.byName, key, () => resource);
    }
    ofKind.indexed = ofKind.all.length;
    return ofKind.byName.get(`${namespace}/${name}`);
  }

  filter(kind: string, test: Test): readonly Resource[] {
    const ofKind = this.#ofKind(kind);
    if (!ofKind) return NONE;
    return remember(ofKind.filtered, test, () => ofKind.all.map(({ resource }) => resource).filter(test));
  }

  #ofKind(kind: string): KindIndex | undefined {
    if (this.#arrivals.length > 0) this.#indexArrivals();
    return this.#kinds.get(kind);
  }

  #indexArrivals(): void {
    const empty = (): KindIndex => ({ all: [], byName: new Map(), indexed: 0, filtered: new Map() });
    for (const { resources, namespace } of this.#arrivals.splice(0)) {
      for (const resource of resources) {
        const ofKind = remember(this.#kinds, kindOf(resource.manifest), empty);
        ofKind.all.push({ resource, namespace });
        if (ofKind.filtered.size > 0) ofKind.filtered.clear();
      }
    }
  }
}
