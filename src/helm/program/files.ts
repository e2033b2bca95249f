import { enforceLimit, type Tree, type Unknown } from "../../model/index.js";
import { baseName, joinPath } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { listAt, type Mapping, mappingAt, stringAt, type Value } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";

/** A chart as helm will be given it. */
export interface Chart {
  /** Paths in the chart to the repository files that they hold. */
  readonly files: ReadonlyMap<string, string>;
  /** Paths in the chart to content that replaces the file's. */
  readonly rewritten: ReadonlyMap<string, string>;
  /** Dependencies that would have to be fetched, and so are left out. */
  readonly missing: readonly Pick<Unknown, "reference" | "identity" | "place">[];
  /** Its templates ask what the cluster can do. */
  readonly asksCluster: boolean;
}

/** Gathers a chart, with its `file://` dependencies where `helm dependency build` would put them. */
export function loadChart(tree: Tree, directory: string): Chart {
  const files = new Map<string, string>();
  const rewritten = new Map<string, string>();
  const missing: Chart["missing"][number][] = [];
  let visits = 0;

  // A symlink that leaves the root resolves to nothing that the tree has, and is left out.
  const copy = (path: string, to: string, above: readonly string[]): void => {
    enforceLimit("buildVisits", ++visits, directory);
    const real = tree.resolve(path) ?? "..";
    if (tree.kind(real) === "file") files.set(to, real);
    if (tree.kind(real) !== "directory" || above.includes(real)) return;
    for (const child of tree.list(real)) copy(child, joinPath(to, baseName(child)), [...above, real]);
  };

  const add = (chart: string, to: string, above: readonly string[]): void => {
    copy(chart, to, []);
    for (const name of ["Chart.yaml", "requirements.yaml"]) {
      const file = files.get(joinPath(to, name));
      const metadata = file === undefined ? undefined : mappingAt(loadYaml(tree, file).documents, 0);
      if (file === undefined || !metadata) continue;
      const dependencies = listAt(metadata, "dependencies").filter((dependency, index) => {
        const [child = "", repository = "", version] = ["name", "repository", "version"].map((key) =>
          stringAt(dependency, key),
        );
        if (isVendored(tree, chart, child)) return true;
        const local = repository.startsWith("file://")
          ? tree.resolve(joinPath(chart, repository.slice("file://".length)))
          : undefined;
        if (local && tree.kind(local) === "directory" && /^\w[\w.-]*$/.test(child) && !above.includes(local)) {
          add(local, joinPath(to, "charts", child), [...above, chart]);
          return true;
        }
        const identity = `${repository.replace(/\/$/, "")}/${child}`;
        const place = { file: tree.origin(file), document: 0, path: ["dependencies", index] };
        missing.push({ reference: version ? `${identity}@${version}` : identity, identity, place });
        return false;
      });
      if (dependencies.length < listAt(metadata, "dependencies").length)
        rewritten.set(joinPath(to, name), withOnly(metadata, dependencies));
    }
  };

  add(directory, ".", []);
  const asksCluster = [...files].some(
    ([path, file]) => path.includes("templates/") && textOf(tree, file).includes(".Capabilities"),
  );
  return { files, rewritten, missing, asksCluster };
}

function isVendored(tree: Tree, chart: string, name: string): boolean {
  return tree.list(joinPath(chart, "charts")).some((path) => {
    const entry = baseName(path);
    return entry === name || (entry.startsWith(`${name}-`) && /^v?\d.*\.tgz$/.test(entry.slice(name.length + 1)));
  });
}

/** JSON is YAML, but a version such as `1.0` must stay a string. */
function withOnly(metadata: Mapping, dependencies: readonly Value[]): string {
  return JSON.stringify({ ...metadata, dependencies }, (key, value) =>
    typeof value === "number" && /version$/i.test(key) ? String(value) : value,
  );
}
