import { parseMarkedYaml } from "../../gotemplate/engine.js";
import { isList, isMapping, listAt, type Mapping, parseVersion, type Value, valueAt } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { type ChartFile, placeIn } from "./files.js";
import { ChartProblem } from "./problem.js";

export interface ChartDependency {
  readonly name: string;
  readonly version: string;
  readonly repository: string;
  readonly alias: string;
  readonly condition: string;
  readonly tags: readonly string[];
  readonly importValues: readonly Value[];
}

export interface Metadata {
  readonly name: string;
  readonly version: string;
  readonly isLibrary: boolean;
  /** Undefined if the chart has no such list, which Helm treats differently from an empty one. */
  readonly dependencies?: readonly ChartDependency[];
  /** All of `Chart.yaml`. */
  readonly fields: Mapping;
}

/** A field that Go reads into a string, for which it also takes a number or a boolean. */
export function textAt(value: Value | undefined, key: string): string {
  const found = valueAt(value, key);
  return typeof found === "object" || found === undefined ? "" : String(found);
}

/** The documents of a YAML file, each of which must be a map. */
export function mappingsIn(file: ChartFile): Mapping[] {
  const { documents, error } = loadYaml(file.tree, file.path, "kubernetes");
  if (error) {
    const asGo = error.cause === "syntax" ? parseMarkedYaml(file.tree.read(file.path), file.name) : undefined;
    const state = asGo?.error && !asGo.isErrorInDoubt ? "failed" : "unknown";
    throw new ChartProblem(state, `${file.name} cannot be read: ${error.message}`, placeIn(file, error.line));
  }
  const filled = documents.filter((document) => document !== null);
  if (filled.every(isMapping)) return filled;
  throw new ChartProblem("failed", `${file.name} is not a map`, placeIn(file));
}

/** Reads `Chart.yaml` and, for a chart of the first format, `requirements.yaml`. */
export function readMetadata(file: ChartFile, requirements: ChartFile | undefined): Metadata {
  const fields = { ...mappingsIn(file)[0], ...(requirements && mappingsIn(requirements)[0]) };
  const metadata = {
    name: textAt(fields, "name"),
    version: textAt(fields, "version"),
    isLibrary: fields.type === "library",
    dependencies: isList(fields.dependencies) ? fields.dependencies.map(dependencyOf) : undefined,
    fields,
  };
  const refusal = refusalOf(metadata);
  if (refusal) throw new ChartProblem("failed", `Chart.yaml ${refusal}`, placeIn(file));
  return metadata;
}

export function dependencyOf(entry: Value): ChartDependency {
  return {
    name: textAt(entry, "name"),
    version: textAt(entry, "version"),
    repository: textAt(entry, "repository"),
    alias: textAt(entry, "alias"),
    condition: textAt(entry, "condition"),
    tags: listAt(entry, "tags").map(String),
    importValues: listAt(entry, "import-values"),
  };
}

/** Helm's `pkg/chart/v2/metadata.go`, `Validate`. */
function refusalOf({ name, version, fields, dependencies = [] }: Metadata): string | undefined {
  if (/^\.{0,2}$|\//.test(name)) return "has no valid name";
  if (!parseVersion(version)) return "has no valid version";
  if (!["", "application", "library"].includes(textAt(fields, "type")))
    return "has a type that is not application or library";
  if (dependencies.some(({ alias }) => /[^\w-]/.test(alias)))
    return "has an alias with characters that Helm does not allow";
  const names = new Set(dependencies.map((dependency) => dependency.alias || dependency.name));
  return names.size < dependencies.length ? "has two dependencies with the same name or alias" : undefined;
}
