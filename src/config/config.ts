import type { core } from "zod/mini";
import type { IgnoreEntry, Place, RuleSetting, Settings } from "../model/index.js";
import { memoryTree } from "../tree/memory.js";
import { joinPath } from "../tree/paths.js";
import { isMapping, type KeyPath, RunError, type Value, valueAt } from "../util/index.js";
import { locate } from "../yaml/locate.js";
import { parseYaml } from "../yaml/parse.js";
import { configuredClusters, configuredRoots } from "./roots.js";
import { type ConfigFile, configSchema } from "./schema.js";

export interface ConfigSource {
  /** From the root if it lies there, else as the user named it. */
  readonly file: string;
  /** Where its plugins' paths start, on disk. */
  readonly directory: string;
  readonly text: string;
}

export interface Config {
  readonly source?: ConfigSource;
  readonly settings: Pick<
    Settings,
    | "roots"
    | "clusters"
    | "kustomizePlugins"
    | "helmfileEnvironments"
    | "sources"
    | "dataKinds"
    | "protect"
    | "versions"
  >;
  readonly rules: Readonly<Record<string, RuleSetting>>;
  readonly ignore: readonly IgnoreEntry[];
  readonly plugins: readonly string[];
  readonly fetch: FetchConfig;
}

export interface FetchConfig {
  readonly allow: readonly string[];
  readonly mirrors: Readonly<Record<string, string>>;
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
  record: "a mapping",
};

/** The config that a file holds. With no file, the defaults. */
export function parseConfig(source: ConfigSource | undefined): Config {
  const file: ConfigFile = source ? validate(source) : {};
  const refuse = (path: KeyPath, problem: string): never => {
    throw configError(source ?? { file: "", directory: "", text: "" }, path, problem);
  };
  const sources = (file.sources ?? []).map(({ url, path, external }) => ({
    url,
    path: path ? joinPath(path) : undefined,
    external: external ?? undefined,
  }));
  const rules = Object.entries(file.rules ?? {}).map(([id, setting]): [string, RuleSetting] => [
    id,
    typeof setting === "string" ? { severity: setting } : { ...setting, options: setting.options as Value | undefined },
  ]);
  return {
    source,
    settings: {
      roots: configuredRoots(file, source?.file ?? "", refuse),
      clusters: configuredClusters(file, refuse),
      kustomizePlugins: Object.keys(file.argocd?.plugins ?? {}),
      helmfileEnvironments: file.helmfile?.environments ?? undefined,
      sources,
      dataKinds: file.dataKinds ?? [],
      protect: file.protect ?? [],
      versions: file.versions ?? {},
    },
    rules: Object.fromEntries(rules),
    ignore: (file.ignore ?? []).map(({ paths, rules }) => ({ paths, rules: rules ?? undefined })),
    plugins: file.plugins ?? [],
    fetch: { allow: file.fetch?.allow ?? [], mirrors: file.fetch?.mirrors ?? {} },
  };
}

/** `problem` completes a sentence that starts with the name of the field at `path`. */
export function configError(source: ConfigSource, path: KeyPath, problem: string): RunError {
  const name = path.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("");
  return errorAt(source, { path }, `${name || "the config"} ${problem}`);
}

function validate(source: ConfigSource): ConfigFile {
  const { documents, error, repeatedKey } = parseYaml(source.text, source.file);
  if (error) throw errorAt(source, error, `the config cannot be read: ${error.message}`);
  if (repeatedKey) throw errorAt(source, repeatedKey, "this key is given twice");
  const extra = documents.findIndex((document, index) => index > 0 && document !== null);
  if (extra > 0) throw errorAt(source, { document: extra }, "the config must be one YAML document");
  const value = documents[0] ?? {};
  const result = configSchema().safeParse(value, { error: plainMessage });
  if (!result.success) throw issueError(source, value, result.error.issues, []);
  return result.data;
}

function plainMessage(issue: core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_type") return undefined;
  return issue.input === undefined ? "is missing" : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
}

function issueError(source: ConfigSource, value: Value, issues: readonly core.$ZodIssue[], above: KeyPath): RunError {
  // A misspelt key also makes the right one missing, and is the better thing to be told.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = [...above, ...(issue?.path ?? []).filter((key) => typeof key !== "symbol")];
  if (issue?.code === "invalid_union") {
    // The only union is a severity or a mapping, and the value's type says which was meant.
    return issueError(source, value, issue.errors[Number(isMapping(valueAt(value, ...path)))] ?? [], path);
  }
  const key = issue?.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  return configError(source, [...path, ...key], issue?.message ?? "is not valid");
}

function errorAt({ file, text }: ConfigSource, place: Omit<Place, "file">, sentence: string): RunError {
  const { line, column } = locate(memoryTree({ config: text }), { ...place, file: "config" });
  return new RunError(`${file}:${line}:${column}: ${sentence}${/[.?]$/.test(sentence) ? "" : "."}`);
}
