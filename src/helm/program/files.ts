import { enforceLimit, type Tree } from "../../model/index.js";
import { baseName, joinPath } from "../../tree/paths.js";
import { listAt, type Mapping, mappingAt, stringAt, type Value } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import type { ChartPath, RenderRequest } from "../render/request.js";

/** A chart as helm will be given it. */
export interface ChartFiles {
  /** Paths in the chart to the files that they hold. */
  readonly files: ReadonlyMap<string, ChartPath>;
  /** Paths in the chart to content that replaces the file's. */
  readonly rewritten: ReadonlyMap<string, string>;
  /** A dependency cannot be had, and so is left out. */
  readonly isIncomplete: boolean;
}

/** Gathers a chart, with its dependencies where `helm dependency build` would put them. */
export function gatherChart({ chart: top, defaults, findDependency }: RenderRequest): ChartFiles {
  const files = new Map<string, ChartPath>();
  const rewritten = new Map<string, string>();
  let visits = 0;

  // A symlink that leaves the root resolves to nothing that the tree has, and is left out.
  const copy = (tree: Tree, path: string, to: string, above: readonly string[]): void => {
    enforceLimit("buildVisits", ++visits, top.path);
    const real = tree.resolve(path) ?? "..";
    if (tree.kind(real) === "file") files.set(to, { tree, path: real });
    if (tree.kind(real) !== "directory" || above.includes(real)) return;
    for (const child of tree.list(real)) copy(tree, child, joinPath(to, baseName(child)), [...above, real]);
  };

  const add = ({ tree, path: chart }: ChartPath, to: string, above: readonly string[]): void => {
    enforceLimit("overlayDepth", above.length, top.path);
    copy(tree, chart, to, []);
    for (const name of ["Chart.yaml", "requirements.yaml"]) {
      const file = files.get(joinPath(to, name));
      const metadata = file && mappingAt(loadYaml(tree, file.path).documents, 0);
      if (!metadata) continue;
      const dependencies = listAt(metadata, "dependencies").filter((dependency) => {
        const [child = "", repository = "", version = ""] = ["name", "repository", "version"].map((key) =>
          stringAt(dependency, key),
        );
        if (isVendored(tree, chart, child)) return true;
        const found = repository.startsWith("file://")
          ? localDependency(tree, joinPath(chart, repository.slice("file://".length)), above)
          : findDependency?.({ name: child, repository, version });
        if (!found || !/^\w[\w.-]*$/.test(child)) return false;
        add(found, joinPath(to, "charts", child), [...above, chart]);
        return true;
      });
      if (dependencies.length < listAt(metadata, "dependencies").length)
        rewritten.set(joinPath(to, name), withOnly(metadata, dependencies));
    }
  };

  add(top, ".", []);
  const isIncomplete = rewritten.size > 0;
  if (defaults) rewritten.set("values.yaml", JSON.stringify(defaults));
  return { files, rewritten, isIncomplete };
}

function localDependency(tree: Tree, directory: string, above: readonly string[]): ChartPath | undefined {
  const path = tree.resolve(directory);
  return path && tree.kind(path) === "directory" && !above.includes(path) ? { tree, path } : undefined;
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
