import type { Placed } from "../../model/index.js";
import { baseName } from "../../tree/paths.js";
import { listAt, satisfiesConstraint, stringAt, valueAt } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import type { RunContext } from "./context.js";
import { lastAt } from "./node.js";
import { resolvePath } from "./paths.js";
import type { State } from "./state.js";

/** The lock file of the state that `file` declares, if the repository has it. */
export function lockFileOf({ layers }: State, file: string, { tree, directory }: RunContext): string | undefined {
  const usual = `${baseName(file).replace(/(?:\.ya?ml)?(?:\.gotmpl)?$/, "")}.lock`;
  const resolved = resolvePath(tree, directory, lastAt(layers, "lockFilePath")?.text ?? usual);
  return resolved.state === "found" ? resolved.paths.find((path) => tree.kind(path) === "file") : undefined;
}

/** The first locked version of a chart that is in its range (`pkg/state/chart_dependency.go`, `resolveDependencies`). */
export function lockedVersion(
  file: string,
  chart: string,
  range: string,
  { tree }: RunContext,
): Placed<string> | undefined {
  for (const [index, entry] of listAt(loadYaml(tree, file).documents, 0, "dependencies").entries()) {
    const value = String(valueAt(entry, "version"));
    if (baseName(stringAt(entry, "name") ?? "") === baseName(chart) && satisfiesConstraint(value, range || "*"))
      return { value, place: { file, document: 0, path: ["dependencies", index, "version"] } };
  }
  return undefined;
}
