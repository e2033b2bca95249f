import type { Tree } from "../../../model/index.js";
import { globMatcher } from "../../../tree/glob.js";
import { baseName, pathBelow } from "../../../tree/paths.js";
import { walk } from "../../../tree/views.js";
import { type Mapping, mappingAt, stringAt, type Value } from "../../../util/index.js";
import { documentsWith, oncePerTree } from "../search.js";
import type { SourceDirectory } from "./spec.js";

/** A sidecar plugin that takes over sources by itself. Without `matches`, a command decides which. */
interface DiscoveringPlugin {
  readonly name: string;
  readonly matches?: (path: string) => boolean;
}

/** Files of tools that Argo CD runs only through a plugin, which need not be declared in this repository. */
const TOOL_FILE = /^(?:helmfile(?:\.d|\.ya?ml(?:\.gotmpl)?)|jsonnetfile\.json|cdk8s\.yaml|kcl\.mod|.*\.(?:cue|pkl))$/;

/** The plugin that claims a directory with no explicit type, or `maybe` claims it. */
export function discoveredPlugin(
  repository: Tree,
  location: SourceDirectory,
): { name: string; maybe: boolean } | undefined {
  const declared = declaredPlugin(repository, location);
  if (declared) return declared;
  const file = location.tree
    .list(location.directory)
    .map(baseName)
    .find((name) => TOOL_FILE.test(name));
  return file === undefined ? undefined : { name: `a plugin for ${file}`, maybe: true };
}

function declaredPlugin(
  repository: Tree,
  { tree, directory }: SourceDirectory,
): { name: string; maybe: boolean } | undefined {
  const plugins = oncePerTree(repository, "plugins", () => discoveringPlugins(repository));
  if (plugins.length === 0) return undefined;
  const files = walk(tree, directory).map((file) => pathBelow(directory, file));
  const plugin =
    plugins.find(({ matches }) => matches && files.some(matches)) ?? plugins.find(({ matches }) => !matches);
  return plugin && { name: plugin.name, maybe: !plugin.matches };
}

function discoveringPlugins(tree: Tree): DiscoveringPlugin[] {
  return documentsWith(tree, "discover:").flatMap(({ value }) => {
    const specs =
      stringAt(value, "kind") === "ConfigManagementPlugin"
        ? { [stringAt(value, "metadata", "name") ?? "plugin"]: mappingAt(value, "spec") }
        : chartPlugins(value);
    return Object.entries(specs).flatMap(([name, spec]) => {
      if (!mappingAt(spec, "discover")) return [];
      const glob = stringAt(spec, "discover", "fileName") ?? stringAt(spec, "discover", "find", "glob");
      return [{ name, matches: glob === undefined ? undefined : globMatcher(glob.replace(/^\.\//, ""), "doublestar") }];
    });
  });
}

/** `configs.cmp.plugins` in the argo-cd chart's values, wherever those are nested. */
function chartPlugins(value: Value | undefined): Mapping {
  if (typeof value !== "object" || value === null) return {};
  return mappingAt(value, "cmp", "plugins") ?? Object.assign({}, ...Object.values(value).map(chartPlugins));
}
