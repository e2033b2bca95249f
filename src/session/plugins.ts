import { existsSync } from "node:fs";
import module from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Config, configError } from "../config/config.js";
import { type Report, type Rule, SEVERITIES } from "../model/index.js";
import { isMapping, RunError } from "../util/index.js";

const PACKAGE = "gitops-lint";

/** The rules of the config's plugins. */
export async function loadPlugins({ source, plugins }: Config, builtIn: readonly Rule[]): Promise<Rule[]> {
  if (!source || plugins.length === 0) return [];
  // The bundle keeps all its files in one directory, this one beside the library's entry.
  resolvePackageTo(new URL("index.js", import.meta.url).href);
  const rules: Rule[] = [];
  for (const [index, plugin] of plugins.entries()) {
    const file = resolve(source.directory, plugin);
    if (!existsSync(file)) throw configError(source, ["plugins", index], `names ${plugin}, which does not exist`);
    for (const rule of [await defaultExport(plugin, file)].flat()) {
      assertRule(rule, plugin);
      if ([...builtIn, ...rules].some(({ id }) => id === rule.id)) {
        throw new RunError(`The plugin ${plugin} defines ${rule.id}, which is already a rule.`);
      }
      rules.push(guarded(rule, plugin));
    }
  }
  return rules;
}

async function defaultExport(plugin: string, file: string): Promise<unknown> {
  try {
    return (await import(pathToFileURL(file).href)).default;
  } catch (error) {
    throw new RunError(`The plugin ${plugin} failed to load: ${reasonOf(error)}`, { cause: error });
  }
}

function assertRule(rule: unknown, plugin: string): asserts rule is Rule {
  const { id, severity, summary, check } = (rule ?? {}) as Partial<Record<keyof Rule, unknown>>;
  const isRule = typeof id === "string" && typeof summary === "string" && typeof check === "function";
  if (!isRule || !SEVERITIES.some((known) => known === severity)) {
    throw new RunError(`The plugin ${plugin} must export by default a rule from defineRule, or a list of them.`);
  }
}

/** Whatever goes wrong in a plugin's rule is put down to that plugin. */
function guarded(rule: Rule, plugin: string): Rule {
  const check = (context: never): Report[] => {
    try {
      return [...rule.check(context)].map(wellFormed);
    } catch (error) {
      throw new RunError(`The plugin ${plugin} failed in its rule ${rule.id}: ${reasonOf(error)}`, { cause: error });
    }
  };
  return { ...rule, check } as Rule;
}

function wellFormed(report: Report): Report {
  const { message, remedy, at, subjects } = report;
  const hasPlace = isMapping(at) && typeof at.file === "string";
  if (typeof message === "string" && typeof remedy === "string" && hasPlace && Array.isArray(subjects)) return report;
  throw new Error("a report needs message, remedy, at and subjects");
}

function reasonOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split("\n", 1).join("");
}

type ResolveHook = (
  specifier: string,
  context: unknown,
  next: (specifier: string, context: unknown) => unknown,
) => unknown;

/** A global install, or pre-commit's, is not on the path along which Node looks for a plugin's imports. */
function resolvePackageTo(url: string): void {
  // Node 22.15 added `registerHooks`, and later releases deprecate `register`.
  const { registerHooks } = module as { registerHooks?: (hooks: { resolve: ResolveHook }) => void };
  if (registerHooks) {
    registerHooks({
      resolve: (name, context, next) => (name === PACKAGE ? { url, shortCircuit: true } : next(name, context)),
    });
    return;
  }
  const hook = `export const resolve = (name, context, next) => next(name === "${PACKAGE}" ? ${JSON.stringify(url)} : name, context);`;
  module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
}
