import type { Tree } from "../../model/index.js";
import { ancestorsOf, baseName, joinPath, parentOf } from "../../tree/paths.js";
import { manifestsWith } from "../../tree/search.js";
import { textOf } from "../../tree/text.js";
import { compareText, remember } from "../../util/index.js";

/** A file or a directory that helmfile may be run on. */
export interface HelmfileCandidate {
  readonly path: string;
  /** It is named for helmfile, so it needs no further proof. */
  readonly named: boolean;
}

const STATE_FILE = /\.(?:ya?ml|gotmpl)$/;
const DEFAULT_DIRECTORY = "helmfile.d";
const DEFAULT_FILE = /^helmfile\.ya?ml(?:\.gotmpl)?$/;

const STATE_KEYS = new Set([
  ...["apiVersions", "bases", "chart", "commonLabels", "defaultInherit", "environments", "filepath", "helmBinary"],
  ...["helmDefaults", "helmfiles", "hooks", "kubeContext", "kubeVersion", "kustomizeBinary", "lockFilePath"],
  ...["missingFileHandler", "missingFileHandlerConfig", "namespace", "releases", "repositories", "templates", "values"],
]);

const topLevelKeys = (): Map<string, ReadonlySet<string>> => new Map();

/** Those that helmfile would find by itself come first, and then the higher before the deeper. */
export function findCandidates(tree: Tree): HelmfileCandidate[] {
  const candidates = new Map<string, HelmfileCandidate>();
  const listing = new Set(["releases:", "helmfiles:"].flatMap((key) => manifestsWith(tree, key)));
  for (const file of tree.files) {
    if (!(listing.has(file) || file.includes("helmfile")) || !STATE_FILE.test(file)) continue;
    const inDirectory = file.includes(`${DEFAULT_DIRECTORY}/`) && baseName(parentOf(file)) === DEFAULT_DIRECTORY;
    const named = inDirectory || baseName(file).includes("helmfile");
    if (!looksLikeState(tree, file, named)) continue;
    const path = inDirectory ? parentOf(file) : file;
    candidates.set(path, { path, named });
  }
  const rank = ({ path }: HelmfileCandidate): number => path.split("/").length + (isFoundByDefault(path) ? 0 : 1000);
  return [...candidates.values()].sort((a, b) => rank(a) - rank(b) || compareText(a.path, b.path));
}

export function isFoundByDefault(path: string): boolean {
  return baseName(path) === DEFAULT_DIRECTORY || DEFAULT_FILE.test(baseName(path));
}

/** By its text alone, since a template is not YAML and nearly every file is something else. */
function looksLikeState(tree: Tree, file: string, named: boolean): boolean {
  const text = textOf(tree, file);
  const keys = remember(
    tree.memo.table(topLevelKeys),
    text,
    () => new Set(text.match(/^[A-Za-z][\w-]*(?=:(?:\s|$))/gm)),
  );
  const declares = keys.has("releases") || keys.has("helmfiles");
  if (keys.has("kind") || keys.has("jobs")) return false;
  const isPure = [...keys].every((key) => STATE_KEYS.has(key));
  // A template may read all its releases from another file.
  if (named) return declares || keys.has("bases") || (isPure && DEFAULT_FILE.test(baseName(file)));
  const isInChart = (): boolean =>
    ancestorsOf(file).some((directory) => tree.kind(joinPath(directory, "Chart.yaml")) !== undefined);
  return declares && isPure && !isInChart();
}
