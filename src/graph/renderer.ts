import type { Graph, Lookup, RenderContext, Rendering, Resource, Settings, Tree } from "../model/index.js";
import { recordSecrets } from "../secrets/output.js";
import { isSameValue } from "../util/index.js";
import type { PendingOwner } from "./owner.js";
import { onBaseCluster } from "./renamed-clusters.js";
import type { SourceLocator } from "./sources.js";
import { withStandInFailure } from "./stand-in.js";

/** Whether the graph would still give an answer that it gave. */
type LookupCheck = (lookup: Lookup) => boolean;

interface CachedRendering {
  readonly owner: PendingOwner;
  readonly rendering: Rendering;
  readonly checks: readonly LookupCheck[];
  /** The URLs of the sources that it asked for. */
  readonly urls: readonly string[];
}

/** Renders each owner once, and again only if its manifest or something that it looked up has changed. */
export class Renderer {
  readonly #rendered = new Map<string, CachedRendering>();

  constructor(
    readonly tree: Tree,
    readonly settings: Settings,
    readonly sources: SourceLocator,
    readonly base?: Graph,
  ) {}

  render(owner: PendingOwner, lookup: Lookup): Rendering {
    const known = this.#rendered.get(owner.key);
    if (known && isSameOwner(known.owner, owner) && this.isCurrent(owner, lookup)) return known.rendering;
    const checks: LookupCheck[] = [];
    const urls: string[] = [];
    const context = this.#context(owner, lookup, checks, urls);
    const built = onBaseCluster(owner.engine.render(owner.resource, context), owner.home, this.base);
    const rendering = withStandInFailure(built, owner.resource, this.base?.owner(owner.key));
    recordSecrets(this.tree, rendering.secretValues);
    this.#rendered.set(owner.key, { owner, rendering, checks, urls });
    return rendering;
  }

  isCurrent(owner: PendingOwner, lookup: Lookup): boolean {
    return this.#rendered.get(owner.key)?.checks.every((check) => check(lookup)) ?? false;
  }

  sourceUrls(owner: PendingOwner): readonly string[] {
    return this.#rendered.get(owner.key)?.urls ?? [];
  }

  #context(
    { home, clusterRoot, parent }: PendingOwner,
    lookup: Lookup,
    checks: LookupCheck[],
    urls: string[],
  ): RenderContext {
    const recorded = <T>(ask: (from: Lookup) => T, isSame: (a: T, b: T) => boolean): T => {
      const answer = ask(lookup);
      checks.push((later) => isSame(answer, ask(later)));
      return answer;
    };
    return {
      tree: this.tree,
      settings: this.settings,
      cluster: home,
      root: clusterRoot.root,
      isRoot: !parent && clusterRoot.resource === clusterRoot.root.resource,
      find: (kind, namespace, name) => recorded((from) => from.find(kind, namespace, name), isSameResource),
      filter: (kind, test) => recorded((from) => from.filter(kind, test), areSameResources),
      locate: (request) => {
        this.sources.ask(request);
        urls.push(request.url);
        return recorded(() => this.sources.locate(request), isSameValue);
      },
    };
  }
}

function areSameResources(a: readonly Resource[], b: readonly Resource[]): boolean {
  return a === b || (a.length === b.length && a.every((resource, index) => isSameResource(resource, b[index])));
}

function isSameOwner(a: PendingOwner, b: PendingOwner): boolean {
  return a.clusterRoot.root === b.clusterRoot.root && !a.parent === !b.parent && isSameResource(a.resource, b.resource);
}

export function isSameResource(a: Resource | undefined, b: Resource | undefined): boolean {
  return a === b || (a?.origin.place.file === b?.origin.place.file && isSameValue(a?.manifest, b?.manifest));
}
