import type { Tree } from "../../model/index.js";
import { joinPath, leavesRoot } from "../../tree/paths.js";
import { listAt, satisfiesConstraint } from "../../util/index.js";
import { placeIn } from "./files.js";
import { type LoadedChart, loadChart } from "./load.js";
import { type ChartDependency, dependencyOf, mappingsIn } from "./metadata.js";

/** A chart's directory, or its `.tgz` file. */
export interface ChartPath {
  readonly tree: Tree;
  readonly path: string;
}

/** A dependency that `charts/` lacks. */
export interface DependencyRequest {
  readonly name: string;
  /** The version in the lock file, or else the range in `Chart.yaml`. */
  readonly version: string;
  readonly repository: string;
}

export type DependencyFinder = (dependency: DependencyRequest) => ChartPath | undefined;

export interface CompleteChart extends LoadedChart {
  /** The dependencies that could not be found, by their name or alias. */
  readonly missing: ReadonlyMap<string, DependencyRequest>;
}

/** A chart as `helm dependency build` leaves it. That fills only the top chart's `charts/`. */
export function loadWithDependencies(
  { tree, path }: ChartPath,
  find?: DependencyFinder,
  rebuilds = false,
): CompleteChart {
  const loaded = loadChart(tree, path);
  // A chart that is itself an archive is installed as it is.
  const chart = rebuilds && tree.kind(path) === "directory" ? withoutStaleArchives(loaded) : loaded;
  const added = new Set<LoadedChart>();
  const missing = new Map<string, DependencyRequest>();
  for (const dependency of chart.metadata.dependencies ?? []) {
    const { name, repository, alias } = dependency;
    if (chart.subcharts.some(({ metadata }) => metadata.name === name)) continue;
    const request = { name, repository, version: lockedVersion(chart, dependency) };
    const isLocal = repository.startsWith("file://");
    const location = isLocal ? localChart({ tree, path }, repository) : repository ? find?.(request) : undefined;
    const container = isLocal ? undefined : placeIn(chart.metadataFile).file;
    const found = location && loadChart(location.tree, location.path, container);
    if (found?.metadata.name === name) added.add(found);
    else missing.set(alias || name, request);
  }
  const all = [chart, ...added];
  return {
    ...chart,
    subcharts: [...chart.subcharts, ...added],
    paths: [...new Set(all.flatMap(({ paths }) => paths))],
    digest: all.map(({ digest }) => digest).join(),
    missing,
  };
}

/** A `file://` dependency is always packed anew, and a folder stays (Helm's `pkg/downloader/manager.go`, `safeMoveDeps`). */
function withoutStaleArchives(chart: LoadedChart): LoadedChart {
  const isStale = ({ metadata: { name, version }, metadataFile }: LoadedChart["subcharts"][number]): boolean => {
    const wanted = chart.metadata.dependencies?.filter((it) => it.name === name && it.repository) ?? [];
    const fits = wanted.some(
      (it) => !it.repository.startsWith("file://") && satisfiesConstraint(version, lockedVersion(chart, it) || "*"),
    );
    return wanted.length > 0 && !fits && placeIn(metadataFile).file.endsWith(".tgz");
  };
  return { ...chart, subcharts: chart.subcharts.filter((subchart) => !isStale(subchart)) };
}

function lockedVersion({ lock }: LoadedChart, { name, version, repository }: ChartDependency): string {
  const locked = listAt(lock && mappingsIn(lock)[0], "dependencies").map(dependencyOf);
  const same = locked.filter((entry) => entry.name === name && entry.repository === repository);
  return same.find((entry) => satisfiesConstraint(entry.version, version || "*"))?.version ?? version;
}

function localChart({ tree, path }: ChartPath, repository: string): ChartPath | undefined {
  const relative = repository.slice("file://".length);
  const directory = relative.startsWith("/") ? undefined : tree.resolve(joinPath(path, relative));
  const isThere = directory && !leavesRoot(directory) && tree.kind(joinPath(directory, "Chart.yaml")) !== undefined;
  return isThere && tree.kind(directory) === "directory" ? { tree, path: directory } : undefined;
}
