import { type Mapping, mappingAt, stringAt, type Tree, type Value } from "../model/index.js";
import { globMatcher } from "../tree/glob.js";
import { isInside, pathBelow } from "../tree/paths.js";
import { documentsWith, oncePerTree } from "./search.js";

/** A sidecar plugin that takes over sources by itself. Without `matches`, a command decides which. */
interface DiscoveringPlugin {
  readonly name: string;
  readonly matches?: (path: string) => boolean;
}

/** The plugin of this repository that claims a directory with no explicit type, or `maybe` claims it. */
export function discoveredPlugin(tree: Tree, directory: string): { name: string; maybe: boolean } | undefined {
  const plugins = oncePerTree(tree, "plugins", () => discoveringPlugins(tree));
  if (plugins.length === 0) return undefined;
  const files = tree.files.filter((file) => isInside(file, directory)).map((file) => pathBelow(directory, file));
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
