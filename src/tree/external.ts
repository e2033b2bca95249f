import {
  type ArtifactMiss,
  type FileReference,
  type GitReference,
  isExternal,
  isUnresolvedText,
  type OciReference,
  type RenderContext,
  type SourceLocation,
  type Tree,
} from "../model/index.js";
import { type Memo, normaliseUrl, remember } from "../util/index.js";
import { externalSources } from "./external-sources.js";

type SourceContext = Pick<RenderContext, "tree" | "settings">;

export interface ExternalRequest {
  readonly reference: GitReference | OciReference | FileReference;
  /** What is asked of it, if that is known. */
  readonly path?: string;
  readonly isThisRepository?: boolean;
}

const UNRESOLVED: ArtifactMiss = { hint: "Its address holds a variable: give that under `clusters` in the config." };
const OUTDATED: ArtifactMiss = { hint: "The copy in the cache lacks that path. Run with --fetch to update it." };

const views = (): WeakMap<Tree, Map<string, Tree>> => new WeakMap();

/** The files of a source outside the repository. Their origins name the source, so no place in them is taken for ours. */
export function findExternal(
  { tree: { memo }, settings: { artifacts } }: SourceContext,
  { reference, path = ".", isThisRepository }: ExternalRequest,
): { readonly tree: Tree } | ArtifactMiss {
  if (Object.values(reference).some((field) => isUnresolvedText(String(field)))) return UNRESOLVED;
  const found = artifacts.find(reference, isThisRepository);
  if (!found.tree) return found;
  const { tree: files, version, revision, mayBeOutdated } = found;
  if (mayBeOutdated && !files.kind(files.resolve(path) ?? path)) return OUTDATED;
  const url = reference.url.replace(/(?<=^https?:\/\/)[^/]*@/, "");
  const isFile = reference.kind === "file";
  const shown = version ?? revision?.replace(/([\da-f]{12})[\da-f]+$/, "$1");
  const name = isFile ? url : [url.replace(/\/+$/, ""), shown].filter(Boolean).join("@");
  const origin = (file: string): string => (isFile ? name : `${name}//${file === "." ? "" : file}`);
  const named = remember(memo.table(views), files, () => new Map<string, Tree>());
  const tree = remember(named, name, () => withOrigins(files, memo, origin));
  externalSources(memo).set(name, { tree, isCheckout: revision === undefined });
  return { tree };
}

/** What an owner asks of a source that does not follow this revision. */
export interface SourceQuery {
  readonly url: string;
  /** Absent if the repository does not say where to download it. */
  readonly reference?: GitReference | OciReference;
  readonly location: SourceLocation;
  readonly path?: string;
}

/** The files of an owner's source or, failing that, the one thing that would bring them. */
export function findSource(
  { tree, settings }: SourceContext,
  { url, reference, location, path = "." }: SourceQuery,
): { readonly tree: Tree } | ArtifactMiss {
  const hasCheckout = settings.checkouts.includes(normaliseUrl(url));
  const isThisRepository = location.state === "pinned" && location.directory === ".";
  const found =
    reference || hasCheckout
      ? findExternal({ tree, settings }, { reference: reference ?? { kind: "git", url }, path, isThisRepository })
      : { hint: `It cannot be fetched: name a checkout of it with --source ${url}=DIR.` };
  if (found.tree || location.state !== "external" || path === "." || !tree.kind(path)) return found;
  const isStated = settings.sources.some((source) => normaliseUrl(source.url) === normaliseUrl(url));
  return isStated
    ? found
    : { hint: `If it is this repository, list it under \`sources\` in the config. If not: ${found.hint}` };
}

/** Where a path of a tree lies in this repository, unless it lies in another. */
export function localOrigin(tree: Tree, path: string): string | undefined {
  const origin = tree.origin(path);
  return isExternal(origin) ? undefined : origin;
}

function withOrigins(tree: Tree, memo: Memo, origin: Tree["origin"]): Tree {
  return {
    memo,
    files: tree.files,
    kind: (path) => tree.kind(path),
    list: (directory) => tree.list(directory),
    resolve: (path) => tree.resolve(path),
    read: (file) => tree.read(file),
    bytes: (file) => tree.bytes(file),
    size: (file) => tree.size(file),
    id: (file) => tree.id(file),
    origin,
  };
}
