import { join } from "node:path";
import type { Config } from "../config/config.js";
import type { Listing } from "../git/listing.js";
import { Repository, treeBelow } from "../git/repository.js";
import { type Comparison, graphOf, type Registry } from "../lint/analyse.js";
import { DEFAULT_SETTINGS, type Settings, type Tree } from "../model/index.js";
import { directoryTree } from "../tree/directory.js";
import { pathFrom } from "../tree/disk-paths.js";
import { isInside, pathBelow } from "../tree/paths.js";
import { Memo, RunError, remember } from "../util/index.js";
import { RunArtifacts } from "./artifacts.js";
import type { BaseRevision } from "./base.js";
import { Clone } from "./checkouts.js";
import { configOfBase, holdsConfig, readConfig } from "./config-file.js";
import { findLocation, type RunLocation } from "./location.js";
import type { RunOptions } from "./options.js";
import { requireChangedFiles } from "./partial-clone.js";
import { openRevisions, revisionFlag } from "./revisions.js";
import { findRoot, type RevisionReader } from "./root.js";

/** A guard that is older than this many commits is taken to be live. */
const RECENT_COMMITS = 5;

/** What a run reads: its revisions as trees of one root, and its config. */
export interface Workspace {
  /** The root on disk. */
  readonly root: string;
  /** The top of the repository on disk, if the root is in one. */
  readonly top?: string;
  /** The root's path from that top. */
  readonly pathPrefix: string;
  /** The part of the root that the user asked about. */
  readonly shown: string;
  readonly head: Tree;
  readonly comparison?: Comparison;
  /** The ids of those revisions that are commits. */
  readonly commits?: { readonly base?: string; readonly head?: string };
  /** The messages of the commits between the base and the head. */
  readonly messages?: string;
  /** The file with the message of the commit in the making. */
  readonly messageFile?: string;
  readonly config: Config;
  /** Set if the run has a base, which then decides what may be fetched. */
  readonly configOfBase?: Config;
  readonly settings: Settings;
  readonly artifacts: RunArtifacts;
  readonly notes: readonly string[];
}

export function openWorkspace(registry: Registry, options: RunOptions, location = findLocation(options)): Workspace {
  const { repository } = location;
  return repository instanceof Repository
    ? openRepository(registry, options, location, repository)
    : openDirectory(options, location, repository.problem);
}

/** Opens the revisions, finds the root in them, and reads the config in that root. */
function openRepository(
  registry: Registry,
  options: RunOptions,
  location: RunLocation,
  repository: Repository,
): Workspace {
  const { top } = repository;
  const revisions = openRevisions(repository, options);
  const { head, base, configFrom, branches } = revisions;
  const notes = [...revisions.notes];
  const gitSettings = { ...DEFAULT_SETTINGS, remotes: repository.remoteUrls(), branches };
  const reader = revisionReader(registry, gitSettings);

  const directory = pathFrom(top, location.directory);
  const holdsFiles = (listing?: Listing): boolean => !!listing && reader.tree(listing, directory).list(".").length > 0;
  if (directory !== "." && !holdsFiles(head) && !holdsFiles(base?.listing)) {
    if (options.head !== undefined) throw new RunError(`${directory} is not a directory in ${options.head}.`);
    // Git ignores all of it, as it does a build's output or a checkout below a home directory that is a repository.
    if (!revisionFlag(options)) return openDirectory(options, location);
    notes.push(`${directory} holds no file that git would commit.`);
  }

  const pathPrefix = location.root ? pathFrom(top, location.root) : findRoot(directory, revisions, reader);
  const root = join(top, pathPrefix);
  const treeOf = (listing: Listing): Tree => reader.tree(listing, pathPrefix);
  if (base?.commit) {
    const compared = [base.commit, options.head ?? (options.staged ? "--cached" : "")].join(" ").trim();
    requireChangedFiles(repository, treeOf(base.listing), treeOf(head), compared);
  }

  const revision = configFrom && { tree: reader.tree(configFrom, "."), top };
  const config = readConfig({ named: options.config, root, tree: treeOf(configFrom ?? head), revision });
  if (!config.source && !location.root && holdsConfig(reader.tree(configFrom ?? head, "."))) {
    notes.push(`${directory} is a root of its own, so the config at the repository's top does not apply to it.`);
  }
  const ofBase = base?.commit
    ? configOfBase({
        named: options.config,
        root,
        tree: treeOf(base.listing),
        revision: { tree: reader.tree(base.listing, "."), top },
      })
    : undefined;
  const { memo } = treeOf(head);
  // A source that starts below the clone's top has tags of its own.
  const clone = pathPrefix === "." ? new Clone(repository, memo) : undefined;
  const artifacts = new RunArtifacts(options, memo, (ofBase ?? config).fetch, clone);

  return {
    root,
    top,
    pathPrefix,
    shown: isInside(directory, pathPrefix) ? pathBelow(pathPrefix, directory) : ".",
    head: treeOf(head),
    comparison: base && comparisonWith(base, treeOf),
    commits: { base: base?.commit, head: revisions.headCommit },
    messages: base?.messages,
    messageFile: options.messageFile === true ? repository.messageFile() : options.messageFile,
    config,
    configOfBase: ofBase,
    settings: { ...settingsOf(gitSettings, config, options, artifacts), isRepositoryTop: pathPrefix === "." },
    artifacts,
    notes,
  };
}

/** Opens a directory as it lies on disk. `problem` is why git cannot read it, if it looks like a repository. */
function openDirectory(options: RunOptions, { directory, root = directory }: RunLocation, problem?: string): Workspace {
  const flag = revisionFlag(options);
  if (flag) throw new RunError(`${flag} needs a git repository, but ${problem ?? `${root} is not in one`}.`);
  const head = directoryTree(root);
  const config = readConfig({ named: options.config, root, tree: head });
  const artifacts = new RunArtifacts(options, head.memo, config.fetch);
  return {
    root,
    pathPrefix: ".",
    shown: pathFrom(root, directory),
    head,
    messageFile: options.messageFile === true ? undefined : options.messageFile,
    config,
    settings: settingsOf(DEFAULT_SETTINGS, config, options, artifacts),
    artifacts,
    notes: problem ? [`The files were read as they lie on disk, ignored ones too, because ${problem}.`] : [],
  };
}

/** The config wins over the defaults, and a flag over both. */
function settingsOf(defaults: Settings, config: Config, options: RunOptions, artifacts: RunArtifacts): Settings {
  return {
    ...defaults,
    ...config.settings,
    helm: options.helm ?? false,
    artifacts,
    checkouts: artifacts.checkouts.urls,
    cache: artifacts.store.cache,
  };
}

/** The trees share one memo, so that content which several revisions have is parsed and built once. */
function revisionReader(registry: Registry, settings: Settings): RevisionReader {
  const memo = new Memo();
  const trees = new WeakMap<Listing, Map<string, Tree>>();
  const tree = (listing: Listing, root: string): Tree => {
    const byRoot = remember(trees, listing, () => new Map<string, Tree>());
    return remember(byRoot, root, () => treeBelow(listing, root, memo));
  };
  return { tree, graph: (listing, root) => graphOf(registry, tree(listing, root), settings) };
}

function comparisonWith(base: BaseRevision, treeOf: (listing: Listing) => Tree): Comparison {
  return {
    base: treeOf(base.listing),
    otherBase: base.merged && treeOf(base.merged),
    *ancestors() {
      for (const { listing } of base.ancestors()) yield treeOf(listing);
    },
    *history() {
      const ids = [base.commit ?? ""];
      for (const { commit, listing } of base.ancestors()) {
        yield { id: ids.at(-1) ?? "", before: treeOf(listing) };
        if (ids.push(commit) > RECENT_COMMITS) return;
      }
    },
    deployed(followed) {
      const branch = base.deployed?.(followed);
      return branch && { name: branch.name, tree: treeOf(branch.listing) };
    },
  };
}
