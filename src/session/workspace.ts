import { join } from "node:path";
import { type Config, parseConfig } from "../config/config.js";
import { CONFIG_FILES, configInRoot, namedConfig } from "../config/source.js";
import type { Listing } from "../git/listing.js";
import { findRepository, type NoRepository, Repository, treeBelow } from "../git/repository.js";
import { type Comparison, graphOf, type Product } from "../lint/analyse.js";
import { DEFAULT_SETTINGS, type Settings, type Tree } from "../model/index.js";
import { directoryTree } from "../tree/directory.js";
import { givenDirectory, pathFrom } from "../tree/given.js";
import { isInside, leavesRoot, pathBelow } from "../tree/paths.js";
import { Memo, RunError, remember } from "../util/index.js";
import { FOUND, type GraphOptions } from "./options.js";
import { requireChangedFiles } from "./partial-clone.js";
import { openRevisions, type RevisionOptions, trustedRevision } from "./revisions.js";
import { holdsConfig, isOwnRoot, type Views } from "./root.js";

/** What a run reads: its revisions as trees of one root, and its config. */
export interface Workspace {
  /** On disk. */
  readonly root: string;
  /** The top of the repository on disk, if the root is in one. */
  readonly top?: string;
  /** The root's path from that top. */
  readonly pathPrefix: string;
  /** The part of the root that the user asked about. */
  readonly shown: string;
  readonly head: Tree;
  readonly base?: Base;
  /** Holds the message of the commit in the making. */
  readonly messageFile?: string;
  readonly config: Config;
  readonly settings: Settings;
  readonly notes: readonly string[];
}

export interface Base {
  readonly tree: Tree;
  /** The other parent of a merge in progress. */
  readonly merged?: Tree;
  readonly deployed: Comparison["deployed"];
  /** Along first parents, nearest first. */
  ancestors(): Iterable<Tree>;
  /** The messages of the commits between the base and the head. */
  readonly messages: string;
}

export interface WorkspaceOptions extends GraphOptions, RevisionOptions {
  /** The repository of the root, or else of the directory, if it was found already. */
  readonly [FOUND]?: Repository | NoRepository;
}

export function openWorkspace(product: Product, options: WorkspaceOptions): Workspace {
  const given = options.root === undefined ? undefined : givenDirectory(options.root);
  const directory = options.directory === undefined && given ? given : givenDirectory(options.directory ?? ".");
  if (given && leavesRoot(pathFrom(given, directory))) {
    // `gitops-lint . --root fleet` asks about all of the root.
    if (!leavesRoot(pathFrom(directory, given))) return openWorkspace(product, { ...options, directory: given });
    throw new RunError(`${options.directory} is not inside the root, ${options.root}.`);
  }
  const found = options[FOUND] ?? findRepository(given ?? directory);
  if (!(found instanceof Repository)) return openDirectory(given ?? directory, directory, found, options);
  return openRepository(found, given, directory, options, product);
}

function openRepository(
  repository: Repository,
  given: string | undefined,
  directory: string,
  options: WorkspaceOptions,
  product: Product,
): Workspace {
  const { top } = repository;
  const revisions = openRevisions(repository, options);
  const { head, base, branches } = revisions;
  const notes = [...revisions.notes];
  const trusted = trustedRevision(repository, options);
  const ofGit = { ...DEFAULT_SETTINGS, remotes: repository.remoteUrls(), branches: [...new Set(branches)] };
  const memo = new Memo();
  const views = new Map<Listing, Views>();
  const viewsOf = (listing: Listing): Views =>
    remember(views, listing, () => {
      const trees = new Map<string, Tree>();
      const tree = (root: string): Tree => remember(trees, root, () => treeBelow(listing, root, memo));
      return { tree, graph: (root) => graphOf(product, tree(root), ofGit) };
    });

  const asked = pathFrom(top, directory);
  const holdsFiles = (listing: Listing | undefined): boolean =>
    !!listing && viewsOf(listing).tree(asked).list(".").length > 0;
  if (asked !== "." && !holdsFiles(head) && !holdsFiles(base?.listing)) {
    if (options.head !== undefined) throw new RunError(`${asked} is not a directory in ${options.head}.`);
    // Git ignores all of it, as it does a build's output or a checkout below a home directory that is a repository.
    if (!revisionFlag(options)) return openDirectory(given ?? directory, directory, {}, options);
    notes.push(`${asked} holds no file that git would commit.`);
  }
  const chooseRoot = (): string => {
    if (given) return pathFrom(top, given);
    if (asked === "." || holdsConfig(viewsOf(trusted ?? head).tree(asked))) return asked;
    // The base speaks first, so that a change which breaks every path cannot move the root from under its own check.
    const isRoot = (base && isOwnRoot(asked, viewsOf(base.listing))) ?? isOwnRoot(asked, viewsOf(head));
    return isRoot ? asked : ".";
  };
  const pathPrefix = chooseRoot();
  const root = join(top, pathPrefix);
  const treeOf = (listing: Listing): Tree => viewsOf(listing).tree(pathPrefix);
  if (base?.commit) {
    const compared = [base.commit, options.head ?? (options.staged ? "--cached" : "")].join(" ").trim();
    requireChangedFiles(repository, treeOf(base.listing), treeOf(head), compared);
  }
  const config = parseConfig(
    options.config === undefined
      ? configInRoot(treeOf(trusted ?? head), root)
      : namedConfig(options.config, root, trusted && { tree: viewsOf(trusted).tree("."), top }),
  );
  if (!config.source && !given && CONFIG_FILES.some((file) => (trusted ?? head).has(file))) {
    notes.push(`${asked} is a root of its own, so the config at the repository's top does not apply to it.`);
  }
  return {
    root,
    top,
    pathPrefix,
    shown: isInside(asked, pathPrefix) ? pathBelow(pathPrefix, asked) : ".",
    head: treeOf(head),
    base: base && {
      tree: treeOf(base.listing),
      merged: base.merged && treeOf(base.merged),
      messages: base.messages,
      deployed: (followed) => {
        const found = base.deployed?.(followed);
        return found && { name: found.name, tree: treeOf(found.listing) };
      },
      *ancestors() {
        for (const listing of base.ancestors()) yield treeBelow(listing, pathPrefix, memo);
      },
    },
    messageFile: options.messageFile === true ? repository.messageFile() : options.messageFile,
    config,
    settings: { ...ofGit, ...config.settings, helm: options.helm ?? false, isRepositoryTop: pathPrefix === "." },
    notes,
  };
}

function openDirectory(
  root: string,
  directory: string,
  { problem }: NoRepository,
  options: WorkspaceOptions,
): Workspace {
  const flag = revisionFlag(options);
  if (flag) throw new RunError(`${flag} needs a git repository, but ${problem ?? `${root} is not in one`}.`);
  const head = directoryTree(root);
  const config = parseConfig(
    options.config === undefined ? configInRoot(head, root) : namedConfig(options.config, root),
  );
  return {
    root,
    pathPrefix: ".",
    shown: pathFrom(root, directory),
    head,
    config,
    settings: { ...DEFAULT_SETTINGS, ...config.settings, helm: options.helm ?? false },
    notes: problem ? [`The files were read as they lie on disk, ignored ones too, because ${problem}.`] : [],
  };
}

/** What the user asked for that only git can give. */
function revisionFlag({ base, head, staged, configFrom, alwaysCompare }: WorkspaceOptions): string | undefined {
  const flags = {
    "--base": base,
    "--head": head,
    "--staged": staged,
    "--config-from": configFrom,
    plan: alwaysCompare,
  };
  return Object.entries(flags).find(([, value]) => value !== undefined && value !== false)?.[0];
}
