import { createHash } from "node:crypto";
import { enforceLimit, type Tree } from "../../model/index.js";
import { groupBy, remember } from "../../util/index.js";
import { archivedFiles, type ChartFile, chartFiles, placeIn } from "./files.js";
import { type Metadata, readMetadata } from "./metadata.js";
import { type ChartPlace, ChartProblem } from "./problem.js";

/** A chart with its files sorted by their role. Only its metadata has been parsed. */
export interface Chart {
  readonly metadata: Metadata;
  readonly metadataFile: ChartFile;
  readonly values?: ChartFile;
  readonly schema?: ChartFile;
  readonly lock?: ChartFile;
  readonly templates: readonly ChartFile[];
  /** What templates see as `.Files`. */
  readonly files: readonly ChartFile[];
  readonly subcharts: readonly Chart[];
}

export interface LoadedChart extends Chart {
  /** The paths of all its files in the tree. */
  readonly paths: readonly string[];
  /** Equal for charts with the same files in the same places. */
  readonly digest: string;
}

const NOT_IN_FILES = /^(?:Chart\.(?:yaml|lock)$|values\.(?:yaml|schema\.json)$|templates\/|charts\/(?!.*\.prov$))/;

const loaded = new WeakMap<Tree, Map<string, LoadedChart>>();

/** Loads a chart once for all its releases. `container` is the file that stands for one from another tree. */
export function loadChart(tree: Tree, path: string, container?: string): LoadedChart {
  return remember(
    remember(loaded, tree, () => new Map()),
    `${path}\0${container}`,
    () => {
      const files = chartFiles(tree, path, container);
      const chart = chartOf(files, placeIn({ name: "Chart.yaml", tree, path, container }), { charts: 0, bytes: 0 });
      const hash = createHash("sha256");
      for (const file of files) hash.update(`${file.name}\0${placeIn(file).file}\0${file.tree.id(file.path)}\0`);
      return { ...chart, paths: [...new Set(files.map((file) => placeIn(file).file))], digest: hash.digest("hex") };
    },
  );
}

/** Helm's `pkg/chart/v2/loader/load.go`, `LoadFiles`. `total` counts over all subcharts, which may be nested archives. */
function chartOf(all: readonly ChartFile[], place: ChartPlace, total: { charts: number; bytes: number }): Chart {
  const own = all.filter(({ name }) => !/^charts\/.*\//.test(name));
  for (const { tree, path } of own) total.bytes += tree.size(path);
  enforceLimit("subcharts", total.charts++, place.file);
  enforceLimit("chartBytes", total.bytes, place.file);
  const named = (name: string): ChartFile | undefined => own.find((file) => file.name === name);
  const metadataFile = named("Chart.yaml");
  if (!metadataFile) throw new ChartProblem("failed", `${place.name} is missing`, place);
  const below = all.filter(({ name }) => /^charts\/[^_.]/.test(name) && !name.endsWith(".prov"));
  const subcharts = [...groupBy(below, ({ name }) => name.split("/", 2).join("/"))].map(([directory, files]) => {
    const inner = directory.endsWith(".tgz")
      ? archivedFiles(files[0])
      : files.map((file) => ({ ...file, name: file.name.slice(directory.length + 1) }));
    return chartOf(inner, placeIn(files[0], 1, `${directory}/Chart.yaml`), total);
  });
  return {
    metadata: readMetadata(metadataFile, named("requirements.yaml")),
    metadataFile,
    values: named("values.yaml"),
    schema: named("values.schema.json"),
    lock: named("Chart.lock") ?? named("requirements.lock"),
    templates: own.filter(({ name }) => name.startsWith("templates/")),
    files: own.filter(({ name }) => !NOT_IN_FILES.test(name)),
    subcharts,
  };
}
