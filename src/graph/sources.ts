import {
  followsChange,
  isExternal,
  type Root,
  type Settings,
  type SourceDecision,
  type SourceLocation,
  type SourceRequest,
  type Tree,
} from "../model/index.js";
import { joinPath } from "../tree/paths.js";
import { groupBy, normaliseUrl, remember } from "../util/index.js";
import { isMost, judgeSource, type SourceUse, type SourceVerdict } from "./source-tests.js";

const EXTERNAL: SourceLocation = { state: "external" };

/** Decides which sources are this repository. Evidence grows as owners ask, so an early answer may change. */
export class SourceLocator {
  /** The branches of this repository that owners follow, a root's first. `HEAD` stands for the default branch. */
  readonly followedBranches = new Set<string>();
  /** By URL: what the config, a root or a remote says. */
  readonly #stated = new Map<string, SourceVerdict>();
  /** By URL: what the evidence says so far. */
  readonly #judged = new Map<string, SourceVerdict>();
  readonly #uses = new Map<string, SourceUse>();
  readonly #rootBranches: Set<string>;
  /** A root names the branch that this repository is deployed from. */
  readonly #hasOwnSource: boolean;
  readonly #urls = new Map<string, string>();
  readonly #manifests = new Map<string, boolean>();

  /** A source of the `base` does not become external because a change removed the evidence. */
  constructor(
    readonly tree: Tree,
    readonly settings: Settings,
    roots: readonly Root[],
    readonly base?: SourceLocator,
  ) {
    const own = roots.flatMap(({ source }) => source ?? []);
    this.#rootBranches = new Set(own.map((it) => it.branch ?? ""));
    this.#hasOwnSource = own.length > 0;
    // A later statement overrides an earlier one.
    const state = (url: string, directory: string | undefined, reason: string): void =>
      void this.#stated.set(normaliseUrl(url), { directory, reason });
    for (const url of settings.checkouts) state(url, undefined, "--source names a checkout of it");
    for (const remote of settings.remotes) state(remote, ".", "it is a git remote");
    for (const { url, directory } of own) if (url) state(url, directory, "a root is synced from it");
    for (const { url, path = ".", external } of settings.sources) {
      state(url, external ? undefined : joinPath(path), "the config says so");
    }
  }

  /** Notes a request as evidence. What another repository asks for says nothing of this one. */
  ask({ url, path, branch, pinned, declaredIn }: SourceRequest): void {
    if (isExternal(declaredIn)) return;
    const use = this.#useOf(this.#normal(url));
    this.#uses.set(use.url, use);
    if (!pinned) use.branches.push(branch ?? "");
    if (path === undefined || use.paths.has(joinPath(path))) return;
    use.paths.set(joinPath(path), declaredIn);
    this.#judged.delete(use.url);
    if (this.#stated.has(use.url)) this.#judged.clear();
  }

  locate(request: SourceRequest): SourceLocation {
    const { directory } = this.#verdict(request.url);
    if (directory === undefined) return EXTERNAL;
    const follows = !request.pinned && this.#follows(this.#normal(request.url), request.branch ?? "", directory);
    if (follows && !request.url.startsWith("oci://")) this.followedBranches.add(request.branch || "HEAD");
    return { state: follows ? "local" : "pinned", directory };
  }

  /** One decision for each repository among the URLs, under the first spelling. */
  decisions(urls: Iterable<string>): SourceDecision[] {
    const spellings = groupBy(urls, (url) => this.#normal(url));
    return Array.from(spellings.values(), ([url]) => ({ url, ...this.#verdict(url) }));
  }

  #verdict(written: string): SourceVerdict {
    const url = this.#normal(written);
    const stated = this.#stated.get(url);
    if (stated) return stated;
    const judged = remember(this.#judged, url, () =>
      judgeSource({
        tree: this.tree,
        use: this.#useOf(url),
        isArtifact: written.startsWith("oci://"),
        remotes: this.settings.remotes,
        localSources: this.#localSources(),
        holdsManifests: (path) => this.#holdsManifests(path),
      }),
    );
    if (judged.directory !== undefined || !this.base) return judged;
    const atBase = this.base.#verdict(written);
    return atBase.directory === undefined ? judged : atBase;
  }

  /** Another branch does not follow the change, unless it is the one that this repository is deployed from. */
  #follows(url: string, branch: string, directory: string): boolean {
    if (this.#isDeployed(branch)) return true;
    const { branches, paths } = this.#useOf(url);
    if (this.#hasOwnSource || branches.some((other) => this.#isDeployed(other))) return false;
    // A fork's own branch is not what this repository deploys.
    const localSources = this.#stated.has(url) ? [] : this.#localSources();
    const isForkOnly = localSources.length > 0 && !localSources.some((local) => local.branches.includes(branch));
    const asked = [...paths.keys()];
    const existing = asked.filter((path) => this.tree.kind(joinPath(directory, path)) === "directory");
    if (isForkOnly || !isMost(existing, asked)) return this.base ? this.base.#follows(url, branch, directory) : false;
    const requests = branches.filter((other) => other === branch);
    return isMost(requests, branches);
  }

  #isDeployed(branch: string): boolean {
    return followsChange(this.settings, branch) || this.#rootBranches.has(branch);
  }

  #normal(url: string): string {
    return remember(this.#urls, url, () => normaliseUrl(url));
  }

  #useOf(url: string): SourceUse {
    return this.#uses.get(url) ?? { url, paths: new Map(), branches: [] };
  }

  #localSources(): SourceUse[] {
    return [...this.#uses.values()].filter(({ url }) => this.#stated.get(url)?.directory !== undefined);
  }

  #holdsManifests(path: string): boolean {
    if (this.tree.kind(path) !== "directory") return false;
    return remember(this.#manifests, path, () =>
      this.tree.list(path).some((entry) => /\.(?:ya?ml|json|jsonnet)$/.test(entry) || this.#holdsManifests(entry)),
    );
  }
}
