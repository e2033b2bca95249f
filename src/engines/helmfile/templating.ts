import {
  type Data,
  type DataMap,
  ExecError,
  renderSegments,
  type Segment,
  toYaml,
  UnknownValue,
} from "../../gotemplate/index.js";
import { joinPath } from "../../tree/paths.js";
import { CommandOutput } from "./commands.js";
import { type RunContext, readText } from "./context.js";
import { HIDDEN, type StateNode } from "./node.js";
import { kindAt, realPath, resolvePath } from "./paths.js";

/** What templates see as `.`, outside a release. */
export function stateData({ environment }: RunContext, values: DataMap, kubeContext = ""): DataMap {
  return {
    Environment: { Name: environment, Values: values, KubeContext: kubeContext },
    Namespace: "",
    Values: values,
    StateValues: values,
  };
}

export function render(source: string, data: DataMap, file: string, context: RunContext): readonly Segment[] {
  return renderSegments(source, data, {
    file,
    missingKey: "error",
    numbers: "integer",
    nesting: true,
    helpers: /\b(?:include|template|tpl)\b/.test(source) ? helpersOf(context) : [],
    functions: functionsOf(context),
  });
}

/** A field with the expressions in it evaluated. Before version 1 they had to be escaped, so it takes two rounds. */
export function evaluated(node: StateNode | undefined, data: DataMap, context: RunContext): string {
  let text = node?.text ?? "";
  for (let round = 0; node && round < 2 && text.includes("{{"); round++) {
    const { place } = node;
    const segments = render(text, data, place.file, context);
    for (const { gap } of segments) if (gap) context.diagnostics.gap(gap, place, true);
    text = segments.map((segment) => (segment.gap ? HIDDEN : segment.doubt ? "" : segment.text)).join("");
  }
  return text.trim();
}

function helpersOf(context: RunContext): string[] {
  const helpers = resolvePath(context.tree, context.directory, "_*.tpl");
  return helpers.state === "found" ? helpers.paths.map((path) => fileText(context, path) ?? "") : [];
}

function fileText(context: RunContext, path: string): string | undefined {
  return kindAt(context.tree, path) === "file" ? readText(context, realPath(context.tree, path)) : undefined;
}

/** Helmfile's own functions. Those that fetch a secret are left out, and so are unknown. */
function functionsOf(context: RunContext): Record<string, (...args: Data[]) => Data> {
  const { tree, directory, variables } = context;
  const env = (name: Data): Data =>
    Object.hasOwn(variables, String(name)) ? variables[String(name)] : new UnknownValue(`$${nameIn(name)}`);
  const at = (name: string, look: (path: string) => Data) => (path: Data) => {
    const isKnown = typeof path === "string" && resolvePath(tree, directory, path).state !== "unknown";
    return (isKnown ? look(joinPath(directory, path)) : undefined) ?? new UnknownValue(name);
  };
  const unread = ["exec", "envExec", "readDir", "readDirEntries"].map((name) => [
    name,
    (...args: Data[]) => new CommandOutput(name, args, context),
  ]);
  return {
    ...Object.fromEntries(unread),
    env,
    requiredEnv: env,
    get: (path, ...rest) => get(path, rest.at(-1), rest.length > 1 ? rest[0] : new ExecError("get finds no such key")),
    getOrNil: (path, values) => get(path, values, null),
    required: (_message, value) =>
      value === null || value === "" ? new ExecError("a required value is missing") : value,
    // All values are often handed to a sub-helmfile this way, and a few unknown ones must not hide the rest.
    toYaml: (value) => toYaml(withHidden(value)),
    isFile: at("isFile", (path) => kindAt(tree, path) === "file"),
    isDir: at("isDir", (path) => kindAt(tree, path) === "directory"),
    readFile: at("readFile", (path) => fileText(context, path)),
  };
}

function withHidden(data: Data): Data {
  if (data instanceof UnknownValue) return HIDDEN;
  if (Array.isArray(data)) return data.map(withHidden);
  return isDataMap(data)
    ? Object.fromEntries(Object.entries(data).map(([key, item]) => [key, withHidden(item)]))
    : data;
}

/** The name may have been worked out from a value, so only what looks like a variable's name is shown. */
function nameIn(name: Data): string {
  return typeof name === "string" && /^\w+$/.test(name) ? name : "ENV";
}

/** The value at a dotted path. */
export function get(path: Data, values: Data, fallback: Data): Data {
  let current = values;
  for (const key of path === "" ? [] : String(path).split(".")) {
    if (current instanceof UnknownValue) return current;
    if (!isDataMap(current) || !Object.hasOwn(current, key)) return fallback;
    current = current[key];
  }
  return current;
}

export function isDataMap(data: Data): data is DataMap {
  return typeof data === "object" && data !== null && !Array.isArray(data) && !(data instanceof UnknownValue);
}
