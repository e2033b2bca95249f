import type { Root, Settings, SourceLocation, SourceRequest, Tree } from "../model/index.js";
import { ancestorsOf, baseName, isInside, joinPath, leavesRoot } from "../tree/paths.js";
import { groupBy, isNamedAs, normaliseUrl, remember } from "../util/index.js";

const EXTERNAL: SourceLocation = { state: "external" };
const DEFAULT_BRANCHES = ["", "HEAD", "main", "master"];

interface Asked {
  /** Each path, with a file that asks for it. */
  readonly paths: Map<string, string>;
  readonly branches: string[];
}

/** Decides which sources are this repository. Evidence grows as owners ask, so an early answer may change. */
export class SourceLocator {
  /** The branches of this repository that owners follow, a root's first. `HEAD` stands for the default branch. */
  readonly followedBranches = new Set<string>();
  /** By URL, the directory that is its top; undefined for one that the config calls external. */
  readonly #stated = new Map<string, string | undefined>();
  readonly #asked = new Map<string, Asked>();
  readonly #verdicts = new Map<string, { readonly directory: string | undefined }>();
  readonly #branches: Set<string>;
  /** A root names the branch that this repository is deployed from. */
  readonly #hasOwnSource: boolean;
  readonly #urls = new Map<string, string>();
  readonly #manifests = new Map<string, boolean>();

  /** `earlier` is the base's: a source does not become foreign because a change removed the evidence. */
  constructor(
    readonly tree: Tree,
    readonly settings: Settings,
    roots: readonly Root[],
    readonly earlier?: SourceLocator,
  ) {
    this.#branches = new Set([...DEFAULT_BRANCHES, ...settings.branches]);
    this.#hasOwnSource = roots.some(({ source }) => source !== undefined);
    for (const remote of settings.remotes) this.#stated.set(normaliseUrl(remote), ".");
    for (const { source } of roots) {
      if (!source) continue;
      if (source.url) this.#stated.set(normaliseUrl(source.url), source.directory);
      this.#branches.add(source.branch ?? "");
    }
    for (const { url, path, external } of settings.sources) {
      this.#stated.set(normaliseUrl(url), external ? undefined : joinPath(path ?? "."));
    }
  }

  /** Notes a request as evidence. */
  ask({ url, path, branch, pinned, declaredIn }: SourceRequest): void {
    const asked = remember(this.#asked, this.#normal(url), (): Asked => ({ paths: new Map(), branches: [] }));
    if (!pinned) asked.branches.push(branch ?? "");
    if (path === undefined || asked.paths.has(joinPath(path))) return;
    asked.paths.set(joinPath(path), declaredIn);
    this.#verdicts.delete(this.#normal(url));
    if (this.#stated.has(this.#normal(url))) this.#verdicts.clear();
  }

  locate(request: SourceRequest): SourceLocation {
    const url = this.#normal(request.url);
    const directory = this.#directory(url, request.url.startsWith("oci://"));
    if (directory === undefined) return EXTERNAL;
    const follows = !request.pinned && this.#follows(url, request.branch ?? "", directory);
    if (follows && !request.url.startsWith("oci://")) this.followedBranches.add(request.branch || "HEAD");
    return { state: follows ? "local" : "pinned", directory };
  }

  #normal(url: string): string {
    return remember(this.#urls, url, () => normaliseUrl(url));
  }

  /** Another branch does not follow the change, unless it is the one that this repository is deployed from. */
  #follows(url: string, branch: string, directory: string): boolean {
    if (this.#branches.has(branch)) return true;
    const { branches = [], paths = new Map<string, string>() } = this.#asked.get(url) ?? {};
    if (this.#hasOwnSource || branches.some((other) => this.#branches.has(other))) return false;
    // A fork's own branch is not what this repository deploys.
    const rivals = this.#stated.has(url) ? [] : this.#rivals();
    const isForkOnly = rivals.length > 0 && !rivals.some(([, rival]) => rival.branches.includes(branch));
    const here = [...paths.keys()].filter((path) => this.tree.kind(joinPath(directory, path)) === "directory");
    if (isForkOnly || here.length * 2 <= paths.size)
      return this.earlier ? this.earlier.#follows(url, branch, directory) : false;
    return (groupBy(branches, (other) => other).get(branch)?.length ?? 0) * 2 > branches.length;
  }

  #directory(url: string, packed: boolean): string | undefined {
    if (this.#stated.has(url)) return this.#stated.get(url);
    const { directory } = remember(this.#verdicts, url, () => ({ directory: this.#byEvidence(url, packed) }));
    return directory ?? (this.earlier ? this.earlier.#directory(url, packed) : undefined);
  }

  /** The directory from which most of the paths hold manifests. Every repository has a top, so that proves nothing. */
  #byEvidence(url: string, packed: boolean): string | undefined {
    const rivals = this.#rivals();
    const hasRival = rivals.length > 0;
    // A sibling, such as `fleet-private` beside `fleet`, often has the same layout.
    if (rivals.some(([rival]) => url.startsWith(`${rival}-`) || rival.startsWith(`${url}-`))) return undefined;
    const paths = [...(this.#asked.get(url)?.paths ?? [])].filter(([path]) => path !== "." && !leavesRoot(path));
    // In a clone of a fork the manifests name the original, and a generator may ask it for nothing but its top.
    const isOriginal = !hasRival && !packed && isNamedAs(url, this.settings.remotes);
    const existing = paths.filter(([path]) => this.tree.kind(path) === "directory");
    if (isOriginal && (paths.length === 0 || existing.length * 2 > paths.length)) return ".";
    if (paths.every(([path]) => rivals.some(([, rival]) => rival.paths.has(path)))) return undefined;
    // Beside a source that is known to be this repository, only an artifact can start below the top.
    const below = hasRival && !packed ? [] : paths.flatMap(([, file]) => ancestorsOf(file).reverse());
    const isMirror = rivals.some(([rival]) => baseName(rival) === baseName(url));
    const tops = new Set([".", ...below]);
    for (const top of tops) {
      const found = paths.filter(([path]) => this.#holdsManifests(joinPath(top, path)));
      const [first] = found;
      if (!first || found.length * 2 <= paths.length) continue;
      // A tenant's repository often has the overlays of the folder that declares it.
      const declaresIt = ([path, file]: [string, string]): boolean => isInside(file, joinPath(top, path));
      const telling = hasRival && !isMirror ? found.filter((it) => !declaresIt(it)) : found;
      if (telling.length > 1) return top;
      // One path may be a coincidence, above all a common name such as `deploy`, or the folder that declares the source.
      const isCommon = !first[0].includes("/") || declaresIt(first);
      const isNamedForTop = top === "." || baseName(top) === baseName(url);
      const suffices = hasRival ? !isCommon && (packed || isMirror) : packed || isNamedForTop;
      if (suffices) return top;
    }
    return undefined;
  }

  /** The sources in use that are known to be this repository. */
  #rivals(): [string, Asked][] {
    return [...this.#asked].filter(([url]) => this.#stated.get(url) !== undefined);
  }

  #holdsManifests(path: string): boolean {
    if (this.tree.kind(path) !== "directory") return false;
    return remember(this.#manifests, path, () =>
      this.tree.list(path).some((entry) => /\.(?:ya?ml|json|jsonnet)$/.test(entry) || this.#holdsManifests(entry)),
    );
  }
}
