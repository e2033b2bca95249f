import { buildAhead, graphOf, type Registry } from "../lint/analyse.js";
import type { ArtifactReference, Artifacts, FetchOutcome, Settings } from "../model/index.js";
import { FetchError } from "../remote/failure.js";
import type { Fetcher } from "../remote/fetcher.js";
import { describeReference } from "../remote/references.js";
import type { ArtifactStore } from "../remote/store.js";
import { maskMessage } from "../secrets/output.js";
import { count, listed } from "../util/index.js";
import { AllowedHosts } from "./allowed-hosts.js";
import type { RunOptions } from "./options.js";
import type { Workspace } from "./workspace.js";

/** A repository can name another without end. */
const MOST_ARTIFACTS = 5000;
const MOST_ROUNDS = 20;

/** Builds whatever the run will build, so that its look-ups show what it needs. */
type BuildGraphs = (settings: Settings) => unknown;

/** The workspace, with what it lacked downloaded if the options ask for that. */
export async function withFetched(
  registry: Registry,
  workspace: Workspace,
  options: RunOptions,
  build?: BuildGraphs,
): Promise<Workspace> {
  if (!options.fetch) return workspace;
  const { outcomes, settings } = await fetchArtifacts(registry, workspace, options, build);
  const stale = outcomes.filter(({ problem, isCached }) => problem && isCached).map(({ reference }) => reference);
  const notes = stale.length > 0 ? [`An earlier fetch stands for ${listed(stale)}: gitops-lint fetch says why.`] : [];
  return { ...workspace, settings, notes: [...workspace.notes, ...notes] };
}

/** Fills the cache, and tells what became of each remote source that the revisions need. */
export async function fillCache(
  registry: Registry,
  workspace: Workspace,
  options: RunOptions,
): Promise<FetchOutcome[]> {
  const { outcomes, settings } = await fetchArtifacts(registry, workspace, options);
  if (outcomes.every(({ isCached }) => isCached)) return outcomes;
  // A build also asks for the sources of owners that turn out not to be deployed. Those leave no unknown.
  const graphs = [workspace.head, workspace.comparison?.base].flatMap((tree) =>
    tree ? graphOf(registry, tree, settings) : [],
  );
  const unknowns = graphs.flatMap(({ owners }) => owners.flatMap((owner) => owner.unknowns));
  const hints = [...new Set(unknowns.flatMap(({ hint }) => hint ?? []))].map(maskMessage);
  return outcomes.filter(({ isCached, problem = "" }) => isCached || hints.some((hint) => hint.includes(problem)));
}

/**
 * Builds, downloads what the build asked for, and builds again while that brings anything new. The settings that it
 * gives are those of the last build, if that build still holds.
 */
async function fetchArtifacts(
  registry: Registry,
  workspace: Workspace,
  { onProgress }: RunOptions,
  build: BuildGraphs = (settings) => buildAhead(registry, { ...workspace, settings }),
): Promise<{ outcomes: FetchOutcome[]; settings: Settings }> {
  const { comparison, configOfBase } = workspace;
  const { store } = workspace.artifacts;
  const hosts = configOfBase && new AllowedHosts(configOfBase.fetch);
  const downloads = new Downloads(store, onProgress);
  try {
    for (let round = 1; ; round++) {
      const { settings, asked } = recording(workspace);
      build(settings);
      const remote = [...asked.values()];
      const pending = remote.filter((reference) => store.needsFetch(reference));
      if (comparison && pending.some((reference) => hosts?.refusal(reference))) {
        // The change's own config could put any URL into the base's graph, through a root or a variable.
        const ofBase = recording({ ...workspace, settings: { ...workspace.settings, ...configOfBase?.settings } });
        hosts?.addBase(graphOf(registry, comparison.base, ofBase.settings), ofBase.urls);
      }
      const allowed = pending.filter((reference) => !hosts?.refusal(reference));
      if (round <= MOST_ROUNDS && (await downloads.bringNew(allowed))) continue;

      const tooMany = new FetchError("the repository names more sources than one run fetches");
      for (const left of pending.filter((it) => store.needsFetch(it)))
        store.settle(left, hosts?.refusal(left) ?? tooMany);
      // A miss has a new reason by now, which only another build can show.
      const holds = pending.every((reference) => store.answer(reference));
      return { outcomes: remote.map((it) => outcomeOf(it, store)), settings: holds ? settings : workspace.settings };
    }
  } finally {
    await downloads.close();
  }
}

interface Recording {
  readonly settings: Settings;
  /** What was looked up and is not on disk, by its key in the store. */
  readonly asked: ReadonlyMap<string, ArtifactReference>;
  /** Of all that was looked up. */
  readonly urls: ReadonlySet<string>;
}

/** Each build gets settings of its own, so that nothing which is cached by them keeps an earlier miss. */
function recording({ settings, artifacts }: Workspace): Recording {
  const urls = new Set<string>();
  const asked = new Map<string, ArtifactReference>();
  const find: Artifacts["find"] = (reference, isThisRepository) => {
    urls.add(reference.url);
    const onDisk = artifacts.findOnDisk(reference, isThisRepository);
    if (!onDisk) asked.set(artifacts.store.keyOf(reference), reference);
    return onDisk ?? artifacts.store.find(reference);
  };
  return { settings: { ...settings, artifacts: { find } }, asked, urls };
}

function outcomeOf(reference: ArtifactReference, store: ArtifactStore): FetchOutcome {
  const problem = store.failure(reference)?.hint;
  return {
    reference: maskMessage(describeReference(reference)),
    problem: problem && maskMessage(problem),
    isCached: store.answer(reference) !== undefined,
  };
}

/** The downloads of all rounds. The network's code is loaded with the first. */
class Downloads {
  #fetcher?: Fetcher;
  #done = 0;

  constructor(
    private readonly store: ArtifactStore,
    private readonly onProgress?: (status: string) => void,
  ) {}

  /** Whether any of the references got another answer than it had. */
  async bringNew(references: readonly ArtifactReference[]): Promise<boolean> {
    const wanted = references.slice(0, MOST_ARTIFACTS - this.#done);
    if (wanted.length === 0) return false;
    const before = wanted.map((reference) => this.store.answer(reference));
    const total = count(this.#done + wanted.length, "source");
    const show = (done: number): void => this.onProgress?.(`fetched ${done} of ${total}`);
    show(this.#done);
    this.#fetcher ??= new (await import("../remote/fetcher.js")).Fetcher(this.store);
    await this.#fetcher.fetch(wanted, () => {
      this.#done++;
      show(this.#done);
    });
    this.onProgress?.("");
    return wanted.some((reference, index) => this.store.answer(reference) !== before[index]);
  }

  async close(): Promise<void> {
    await this.#fetcher?.close();
  }
}
