import type { Tree } from "../model/index.js";
import { ancestorsOf, baseName, isInside, joinPath, leavesRoot } from "../tree/paths.js";
import { isNamedAs, repositoryName } from "../util/index.js";

/** What owners ask of one source. */
export interface SourceUse {
  /** As `normaliseUrl` spells it. */
  readonly url: string;
  /** Each path, with a file that asks for it. */
  readonly paths: Map<string, string>;
  readonly branches: string[];
}

/** All that is known of a source which neither the config, a root nor a remote names. */
export interface SourceEvidence {
  readonly tree: Tree;
  readonly use: SourceUse;
  /** An OCI artifact may be packed from any directory. */
  readonly isArtifact: boolean;
  readonly remotes: readonly string[];
  /** The sources in use that are known to be this repository. */
  readonly localSources: readonly SourceUse[];
  holdsManifests(directory: string): boolean;
}

export interface SourceVerdict {
  /** The source's top in this repository. Absent if it is another repository. */
  readonly directory?: string;
  /** A clause that `graph` prints. */
  readonly reason: string;
}

type SourceTest = (evidence: SourceEvidence) => SourceVerdict | undefined;

/** In order: the first test that has a verdict decides. */
const SOURCE_TESTS: readonly SourceTest[] = [isSibling, isOriginalOfFork, hasNoPathOfItsOwn, hasItsPathsHere];

export function judgeSource(evidence: SourceEvidence): SourceVerdict {
  for (const test of SOURCE_TESTS) {
    const verdict = test(evidence);
    if (verdict) return verdict;
  }
  return { reason: "no remote has its URL, and too few of its paths hold manifests here" };
}

/** A sibling, such as `fleet-private` beside `fleet`, often has the same layout. */
function isSibling({ use: { url }, localSources }: SourceEvidence): SourceVerdict | undefined {
  const hasSibling = localSources.some((local) => url.startsWith(`${local.url}-`) || local.url.startsWith(`${url}-`));
  return hasSibling ? { reason: "it is named as a sibling of this repository" } : undefined;
}

/** In a clone of a fork the manifests name the original, and a generator may ask it for nothing but its top. */
function isOriginalOfFork({ tree, use, isArtifact, remotes, localSources }: SourceEvidence): SourceVerdict | undefined {
  if (localSources.length > 0 || isArtifact || !isNamedAs(use.url, remotes)) return undefined;
  const paths = pathsOf(use);
  const existing = paths.filter(({ path }) => tree.kind(path) === "directory");
  if (paths.length > 0 && !isMost(existing, paths)) return undefined;
  return { directory: ".", reason: "it has the name of a remote, as the original of a fork does" };
}

function hasNoPathOfItsOwn({ use, localSources }: SourceEvidence): SourceVerdict | undefined {
  const paths = pathsOf(use);
  if (paths.length === 0) return { reason: "no remote has its URL, and it is asked for no path below its top" };
  const areShared = paths.every(({ path }) => localSources.some((local) => local.paths.has(path)));
  return areShared ? { reason: "it is asked only for paths that this repository is asked for too" } : undefined;
}

/** Looks for the directory from which most of its paths hold manifests. */
function hasItsPathsHere(evidence: SourceEvidence): SourceVerdict | undefined {
  const paths = pathsOf(evidence.use);
  for (const top of possibleTops(evidence, paths)) {
    const found = paths.filter(({ path }) => evidence.holdsManifests(joinPath(top, path)));
    const [first] = found;
    if (!first || !isMost(found, paths)) continue;
    if (severalPathsSuffice(evidence, top, found) || onePathSuffices(evidence, top, first)) {
      const which = paths.length === 1 ? "its path holds" : `${found.length} of its ${paths.length} paths hold`;
      return { directory: top, reason: `${which} manifests here` };
    }
  }
  return undefined;
}

/** Beside a source that is known to be this repository, only an artifact can start below the top. */
function possibleTops({ localSources, isArtifact }: SourceEvidence, paths: readonly AskedPath[]): Set<string> {
  if (localSources.length > 0 && !isArtifact) return new Set(["."]);
  return new Set([".", ...paths.flatMap(({ file }) => ancestorsOf(file).reverse())]);
}

/** A tenant's repository often has the overlays of the folder that declares it, so those do not count. */
function severalPathsSuffice(evidence: SourceEvidence, top: string, found: readonly AskedPath[]): boolean {
  const mayBeTenant = evidence.localSources.length > 0 && !isMirror(evidence);
  return found.filter((asked) => !(mayBeTenant && holdsItsDeclaration(top, asked))).length > 1;
}

/** One path may be a coincidence, above all a common name such as `deploy`, or the folder that declares the source. */
function onePathSuffices(evidence: SourceEvidence, top: string, asked: AskedPath): boolean {
  const { use, isArtifact, localSources } = evidence;
  if (localSources.length === 0) return isArtifact || top === "." || baseName(top) === repositoryName(use.url);
  const isCommon = !asked.path.includes("/") || holdsItsDeclaration(top, asked);
  return !isCommon && (isArtifact || isMirror(evidence));
}

function isMirror({ use, localSources }: SourceEvidence): boolean {
  return localSources.some((local) => isNamedAs(use.url, [local.url]));
}

interface AskedPath {
  readonly path: string;
  /** A file that asks for it. */
  readonly file: string;
}

/** Every repository has a top, so that path proves nothing. */
function pathsOf({ paths }: SourceUse): AskedPath[] {
  return Array.from(paths, ([path, file]) => ({ path, file })).filter(({ path }) => path !== "." && !leavesRoot(path));
}

function holdsItsDeclaration(top: string, { path, file }: AskedPath): boolean {
  return isInside(file, joinPath(top, path));
}

export function isMost(some: readonly unknown[], all: readonly unknown[]): boolean {
  return some.length * 2 > all.length;
}
