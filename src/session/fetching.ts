import { Revision } from "../graph/index.js";
import type { Registry } from "../lint/analyse.js";
import type { ArtifactReference, Settings } from "../model/index.js";
import { FetchError } from "../remote/failure.js";
import type { Fetcher } from "../remote/fetcher.js";
import { describeReference } from "../remote/references.js";
import { maskMessage } from "../secrets/output.js";
import { count, listed } from "../util/index.js";
import { AllowedHosts } from "./allowed-hosts.js";
import type { RunOptions } from "./options.js";
import type { Workspace } from "./workspace.js";

/** A repository can name another without end. */
const MOST_ARTIFACTS = 5000;
const MOST_ROUNDS = 20;

export interface FetchOutcome {
  /** A URL, with the chart and the version or ref that is asked for. */
  readonly reference: string;
  /** Why it was not fetched, if it was not. */
  readonly problem?: string;
  /** Its files are at hand. With a `problem`, they are those of an earlier fetch. */
  readonly isCached: boolean;
}

/** Builds whatever the run will build, so that its look-ups show what it needs. */
type Build = (settings: Settings, onBase: (base: Revision) => void) => void;

/** The workspace, with what it lacked downloaded if the options ask for that. */
export async function withFetched(
  registry: Registry,
  workspace: Workspace,
  options: RunOptions,
  build?: Build,
): Promise<Workspace> {
  if (!options.fetch) return workspace;
  const outcomes = await fetchArtifacts(registry, workspace, options, build);
  const stale = outcomes.filter(({ problem, isCached }) => problem && isCached).map(({ reference }) => reference);
  const note = `An earlier fetch stands for ${listed(stale)}: gitops-lint fetch says why.`;
  return stale.length > 0 ? { ...workspace, notes: [...workspace.notes, note] } : workspace;
}

/** Builds, downloads what the build asked for, and builds again while that brings anything new. */
export async function fetchArtifacts(
  registry: Registry,
  workspace: Workspace,
  { onProgress }: RunOptions,
  build = revisionsOf(registry, workspace),
): Promise<FetchOutcome[]> {
  const { artifacts } = workspace.settings;
  const { store, config } = artifacts;
  const hosts = artifacts.isRestricted ? new AllowedHosts(config.allow, config.mirrors) : undefined;
  const asked = new Map<string, ArtifactReference>();
  const find = (reference: ArtifactReference): ReturnType<typeof artifacts.find> => {
    asked.set(store.keyOf(reference), reference);
    return artifacts.find(reference);
  };
  const remote = (): ArtifactReference[] => [...asked.values()].filter((reference) => !artifacts.isLocal(reference));
  const pending = (): ArtifactReference[] => remote().filter((reference) => store.needsFetch(reference));

  let fetcher: Fetcher | undefined;
  let [done, total] = [0, 0];
  try {
    for (let round = 1; ; round++) {
      asked.clear();
      // Each round has a look-up of its own, so that nothing which is cached by it keeps an earlier miss.
      build({ ...workspace.settings, artifacts: { find } }, ({ graph }) => hosts?.addBase(graph, asked.values()));
      const wanted = pending()
        .filter((reference) => !hosts?.refusal(reference))
        .slice(0, MOST_ARTIFACTS - total);
      if (wanted.length === 0 || round > MOST_ROUNDS) break;
      const before = wanted.map((reference) => store.answer(reference));
      total += wanted.length;
      const show = (): void => onProgress?.(`fetched ${done} of ${count(total, "source")}`);
      show();
      fetcher ??= new (await import("../remote/fetcher.js")).Fetcher(store);
      await fetcher.fetch(wanted, () => {
        done++;
        show();
      });
      onProgress?.("");
      if (wanted.every((reference, index) => store.answer(reference) === before[index])) break;
    }
  } finally {
    await fetcher?.close();
  }

  const tooMany = new FetchError("the repository names more sources than one run fetches");
  for (const reference of pending()) store.settle(reference, hosts?.refusal(reference) ?? tooMany);
  return remote().map((reference) => ({
    reference: maskMessage(describeReference(reference)),
    problem: maskMessage(store.failure(reference)?.hint ?? "") || undefined,
    isCached: store.answer(reference) !== undefined,
  }));
}

function revisionsOf({ engines }: Registry, { head, comparison }: Workspace): Build {
  return (settings, onBase) => {
    const base = comparison && new Revision(comparison.base, settings, engines);
    if (base) onBase(base);
    if (comparison?.otherBase) new Revision(comparison.otherBase, settings, engines);
    new Revision(head, settings, engines, base);
  };
}
