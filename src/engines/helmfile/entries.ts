import { type ConfiguredRoot, placeKey, type Settings, type Tree } from "../../model/index.js";
import { isExamplePath, isInside, joinPath, parentOf } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { remember } from "../../util/index.js";
import { findCandidates, type HelmfileCandidate, isFoundByDefault } from "./discover.js";
import { kindAt, statesIn } from "./paths.js";
import { DEFAULT_ENVIRONMENT, type HelmfileRun, runHelmfile } from "./run.js";

/** What helmfile is run on, with one run for each environment. */
export interface Entrypoint {
  readonly path: string;
  /** The same whether or not the file is a template, so that it keeps its releases when it becomes one. */
  readonly name: string;
  /** What to call the cluster of a release that names no kube context. */
  readonly cluster: string;
  readonly runs: readonly HelmfileRun[];
  /** No one may run it: it is an example, or a piece that another helmfile has switched off. */
  readonly assumed: boolean;
  readonly configured?: ConfiguredRoot;
}

const ANY_OTHER = "any-other-environment";

const surveys = (): WeakMap<Tree, Map<Settings["roots"], Entrypoint[]>> => new WeakMap();

/** The helmfiles of the config, and those that no other includes. */
export function entriesOf(tree: Tree, settings: Settings): readonly Entrypoint[] {
  const known = remember(tree.memo.table(surveys), tree, () => new Map());
  return remember(known, settings.roots, () =>
    survey(tree, settings.roots).flatMap((entry) =>
      withEnvironments(tree, entry, entry.configured?.environments ?? settings.helmfileEnvironments),
    ),
  );
}

/** Only the environments that the config names. A template may take one that it does not declare. */
function withEnvironments(tree: Tree, entry: Entrypoint, wanted: readonly string[] | undefined): Entrypoint[] {
  if (!wanted || entry.runs.length === 0) return [entry];
  const runs = wanted.flatMap((name) => {
    const declared = entry.runs.find(({ environment }) => environment === name);
    const run = declared ?? runHelmfile(tree, entry.path, name, entry.configured?.variables ?? {});
    return declared || run.releases.length > 0 ? [run] : [];
  });
  if (runs.length > 0) return [{ ...entry, runs }];
  return entry.runs.every(({ environment }) => environment === DEFAULT_ENVIRONMENT) ? [entry] : [];
}

function survey(tree: Tree, roots: Settings["roots"]): Entrypoint[] {
  const candidates = findCandidates(tree);
  const found: Entrypoint[] = [];
  const readers = new Map<string, Entrypoint[]>();
  const add = (entry: Entrypoint): void => {
    found.push(entry);
    const files = new Set(entry.runs.flatMap((run) => [...run.diagnostics.inputs, ...run.declared.keys()]));
    for (const file of files) remember(readers, file, () => []).push(entry);
  };
  const readersOf = (path: string): Entrypoint[] => filesOf(tree, path).flatMap((file) => readers.get(file) ?? []);

  for (const root of roots) if (root.engine === "helmfile") add(configuredEntry(tree, root, candidates));
  for (const { path, named } of candidates) {
    if (readersOf(path).length > 0) continue;
    const runs = runsOf(tree, path, {});
    const hasContent = (run: HelmfileRun): boolean =>
      run.declared.size > 1 || run.releases.some((release) => release.chart);
    if (!named && !runs.some(hasContent)) continue;
    const mayBePiece = !named && !includesOthers(runs);
    const isPiece = mayBePiece && found.some((it) => includesOthers(it.runs) && isInside(path, parentOf(it.path)));
    const assumed = isPiece || (isExamplePath(path) && candidates.some((it) => !isExamplePath(it.path)));
    add({ ...namesOf(path), runs, assumed });
  }
  // Of two that include each other, the first stays.
  const isIncluded = (entry: Entrypoint): boolean =>
    readersOf(entry.path).some((reader) => reader !== entry && !readersOf(reader.path).includes(entry));
  const entries = found.filter((entry) => entry.configured || !isIncluded(entry));
  return [...entries, ...entries.flatMap((entry) => runAlone(tree, entry))];
}

function namesOf(path: string): Pick<Entrypoint, "path" | "name" | "cluster"> {
  const name = path.replace(/\.gotmpl$/, "");
  const cluster = isFoundByDefault(path) ? joinPath(parentOf(path), "helmfile") : name.replace(/\.ya?ml$/, "");
  return { path, name, cluster };
}

function filesOf(tree: Tree, path: string): string[] {
  return kindAt(tree, path) === "directory" ? statesIn(tree, path) : [path];
}

function includesOthers(runs: readonly HelmfileRun[]): boolean {
  return runs.some((run) => run.diagnostics.states.size > 1);
}

/** A configured directory stands for the helmfile in it, or else for all its files. */
function configuredEntry(tree: Tree, configured: ConfiguredRoot, candidates: readonly HelmfileCandidate[]): Entrypoint {
  const given = joinPath(configured.path);
  const path = candidates.find((it) => isFoundByDefault(it.path) && parentOf(it.path) === given)?.path ?? given;
  const runs = kindAt(tree, path) ? runsOf(tree, path, configured.variables) : [];
  return {
    path,
    name: configured.name,
    cluster: configured.cluster ?? configured.name,
    runs,
    assumed: false,
    configured,
  };
}

/** Where others are declared, `default` counts only if it is declared too or installs something that they do not. */
function runsOf(tree: Tree, path: string, variables: ConfiguredRoot["variables"]): HelmfileRun[] {
  const first = runHelmfile(tree, path, DEFAULT_ENVIRONMENT, variables);
  const runs = variesEnvironments(tree, first) ? [first, runHelmfile(tree, path, ANY_OTHER, variables)] : [first];
  const names = new Set(filesOf(tree, path).flatMap((file) => runs.flatMap((run) => run.declared.get(file) ?? [])));
  names.delete(ANY_OTHER);
  const isDeclared = names.delete(DEFAULT_ENVIRONMENT);
  const named = [...names].map((name) => runHelmfile(tree, path, name, variables));
  if (isDeclared || named.length === 0) return [first, ...named];
  return first.diagnostics.faulted || !addsRelease(first, named) ? named : [first, ...named];
}

/** A template may declare some environments only when `default` is not the one that is asked for. */
function variesEnvironments(tree: Tree, { diagnostics }: HelmfileRun): boolean {
  const texts = [...diagnostics.states].map((file) => textOf(tree, file));
  return texts.some((text) => text.includes("environments:") && /\{\{-? *if .*\.Environment\.Name/.test(text));
}

/** An entry is known by its name or, since that may hold the environment's, by its place. */
function addsRelease(run: HelmfileRun, others: readonly HelmfileRun[]): boolean {
  const covered = others.flatMap((other) => other.releases);
  const names = new Set(covered.map((release) => release.name));
  const novel = run.releases.filter((release) => !release.assumed && !names.has(release.name));
  if (novel.length === 0) return false;
  const places = new Set(covered.map((release) => placeKey(release.place)));
  return novel.some((release) => !places.has(placeKey(release.place)));
}

/** A helmfile with no environments cannot be run in one, so the sub-helmfiles that have some are run by themselves. */
function runAlone(tree: Tree, { runs, configured, assumed }: Entrypoint): Entrypoint[] {
  const [only] = runs;
  if (runs.length > 1 || only?.environment !== DEFAULT_ENVIRONMENT || configured) return [];
  return [...only.declared].flatMap(([path, names]) => {
    const named = names.filter((name) => name !== DEFAULT_ENVIRONMENT);
    return named.length > 0
      ? [{ ...namesOf(path), runs: named.map((name) => runHelmfile(tree, path, name, {})), assumed }]
      : [];
  });
}
