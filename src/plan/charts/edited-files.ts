import type { Place, Placed, RenderedChart, Tree } from "../../model/index.js";
import { joinPath } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { walk } from "../../tree/views.js";
import { remember, valueAt } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { isDocument } from "../unchecked/files.js";

const compared = (): Map<Tree, Map<Tree, Map<string, readonly string[]>>> => new Map();

/** The files of a chart that are added, edited or removed, but for its documents. */
export function editedFiles(base: Tree, head: Tree, directory: string, chart?: RenderedChart): string[] {
  return [directory, ...(chart?.filesBeside ?? [])].flatMap((path) => editedAt(base, head, path));
}

/** Many releases ask for one chart. */
function editedAt(base: Tree, head: Tree, chart: string): readonly string[] {
  const heads = remember(head.memo.table(compared), base, () => new Map());
  return remember(
    remember(heads, head, () => new Map()),
    chart,
    () => differingFiles(base, head, chart),
  );
}

function differingFiles(base: Tree, head: Tree, chart: string): string[] {
  const idIn = (tree: Tree, file: string): string | undefined =>
    tree.kind(file) === "file" ? tree.id(file) : undefined;
  const files = [head, base].flatMap((tree) => (tree.kind(chart) === "directory" ? walk(tree, chart) : [chart]));
  return [...new Set(files)].filter((file) => !isDocument(file) && idIn(base, file) !== idIn(head, file));
}

/** The head's first line in which a file differs. A template is no YAML, so it has no key paths. */
export function firstEditedLine(base: Tree, head: Tree, file: string): Place {
  const [old = [], next = []] = [base, head].map((tree) => textOf(tree, file).trimEnd().split(/\r?\n/));
  const index = next.findIndex((line, at) => line !== old[at]);
  return { file, line: index < 0 ? next.length : index + 1 };
}

/** Undefined if the directory holds no chart with a version. */
export function chartVersion(tree: Tree, chart: string): Placed<string> | undefined {
  const file = joinPath(chart, "Chart.yaml");
  const version = tree.kind(file) === "file" ? valueAt(loadYaml(tree, file).documents, 0, "version") : undefined;
  return version === undefined ? undefined : { value: String(version), place: { file, path: ["version"] } };
}
