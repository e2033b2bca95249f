import { enforceLimit, type Tree, type UnknownParameters } from "../../model/index.js";
import { parentOf } from "../../tree/paths.js";
import { isList } from "../../util/index.js";
import type { RunContext } from "./context.js";
import { Diagnostics } from "./diagnostics.js";
import { isLenient } from "./files.js";
import { unknownKey } from "./keys.js";
import { lockFileOf } from "./lock.js";
import { allAt, HIDDEN, itemsAt, lastAt, type StateNode } from "./node.js";
import { kindAt, realPath, statesIn } from "./paths.js";
import { missingValues } from "./refusals.js";
import { type DeclaredRelease, releasesOf } from "./release.js";
import { includedBy, isGuess, loadState, type State } from "./state.js";
import { evaluated } from "./templating.js";
import { dataOf, loadValues, NO_VALUES, type Values } from "./values.js";

export const DEFAULT_ENVIRONMENT = "default";

/** What `helmfile --file PATH --environment NAME sync` would take on. */
export interface HelmfileRun {
  readonly environment: string;
  readonly releases: readonly DeclaredRelease[];
  readonly diagnostics: Diagnostics;
  /** The environments that each state file declares. */
  readonly declared: ReadonlyMap<string, readonly string[]>;
}

/** What a helmfile hands to one that it includes. */
interface Call {
  /** Absent if it passes none, which decides whether a file without environments takes part in a named one. */
  readonly values?: Values;
  /** The settings that it `inherits`, as layers of the including files. */
  readonly inherited: readonly StateNode[];
  readonly selectors: readonly string[];
  readonly assumed: boolean;
  readonly including: readonly string[];
}

export function runHelmfile(
  tree: Tree,
  path: string,
  environment: string,
  variables: RunContext["variables"],
): HelmfileRun {
  const releases: DeclaredRelease[] = [];
  const declared = new Map<string, string[]>();
  const visited = new Set<string>();
  const reads = { count: 0 };
  const all = new Diagnostics();

  const visitPath = (target: string, call: Call): void => {
    for (const file of kindAt(tree, target) === "directory" ? statesIn(tree, target) : [target]) {
      // The same file with the same input does the same again.
      const key = JSON.stringify([file, call.values, call.selectors]);
      if (visited.has(key)) continue;
      visited.add(key);
      visitState(file, `${file}#${visited.size}`, { ...call, including: [...call.including, realPath(tree, file)] });
    }
  };

  const visitState = (file: string, key: string, call: Call): void => {
    enforceLimit("overlayDepth", call.including.length, file);
    const diagnostics = new Diagnostics();
    const context: RunContext = { tree, environment, variables, directory: parentOf(file), diagnostics, reads };
    const own = loadState(file, call.values ?? NO_VALUES, context);
    const names = allAt(own.layers, "environments").flatMap((map) => map.keys);
    declared.set(file, [...new Set(names.filter((name) => !name.includes(HIDDEN)))]);
    const mayTakePart = own.incomplete || names.some((name) => name.includes(HIDDEN));
    const takesPart = names.length > 0 ? names.includes(environment) : call.values !== undefined;
    // Helmfile passes over a file that does not know the environment, and all that it includes.
    if (environment !== DEFAULT_ENVIRONMENT && !takesPart && !mayTakePart) return;

    const state = { ...own, layers: [...call.inherited, ...own.layers], incomplete: own.incomplete || call.assumed };
    for (const entry of state.helmfiles) {
      const target = entry.at("path") ?? entry;
      const written = evaluated(target, dataOf(state.values, context), context);
      const optional = isLenient(lastAt(state.layers, "missingFileHandler"));
      const next = callFor(entry, state, call, context);
      const paths = includedBy(target, written, optional, call.including, context, givenTo(entry, next));
      for (const included of paths) visitPath(included, next);
    }
    for (const release of releasesOf({ ...state, lockFile: lockFileOf(state, file, context) }, key, context)) {
      const selected = isSelected(release, call.selectors);
      if (selected !== false) releases.push(selected ? release : { ...release, assumed: true });
      if (selected && !release.assumed) diagnostics.failure ??= release.failure();
    }
    // A file of another name, with none of helmfile's own settings, may be some other tool's.
    const isHelmfile =
      /helmfile/i.test(call.including.join()) || ["helmDefaults", "repositories"].some((it) => lastAt(own.layers, it));
    if (isHelmfile && !call.assumed)
      diagnostics.failure ??= unknownKey(own.layers, context) ?? missingValues(diagnostics.files);
    enforceLimit("buildObjects", releases.length, file);
    all.absorb(diagnostics);
  };

  visitPath(path, { inherited: [], selectors: [], assumed: false, including: [] });
  return { environment, releases, diagnostics: all, declared };
}

function callFor(entry: StateNode, state: State, outer: Call, context: RunContext): Call {
  const inherits = itemsAt([entry], "inherits").map((item) => item.text);
  const entries = itemsAt([entry], "values");
  const passed = loadValues(entries, "values", undefined, dataOf(NO_VALUES, context), context);
  const base = inherits.includes("environments") ? state.values : entries.length > 0 ? NO_VALUES : undefined;
  const selectors = entry.at("selectors");
  // `helm repo add` outlasts the file that asked for it, so an included file may use the same aliases.
  const settings = [...inherits.filter((name) => name !== "environments"), "repositories"];
  return {
    values: base && { ...base, overrides: passed.values, open: base.open || passed.open },
    inherited: state.layers.map((layer) => layer.only(settings)),
    selectors: isList(selectors?.value) ? selectors.items.map((item) => item.text) : outer.selectors,
    assumed: entry.doubted || isGuess(state),
    including: outer.including,
  };
}

/** What decides the releases of an included helmfile that cannot be seen. */
function givenTo({ place }: StateNode, { values, selectors }: Call): UnknownParameters {
  return { values: { value: JSON.stringify(values ?? null), place }, selectors: { value: selectors, place } };
}

/** A release is selected by any selector of which all terms hold. Undefined if a template hides the answer. */
function isSelected({ labels }: DeclaredRelease, selectors: readonly string[]): boolean | undefined {
  if (selectors.length === 0) return true;
  let isKnown = true;
  const holds = (term: string): boolean => {
    const [, name = "", sign, wanted] = /^([^!=]*)(!?=)(.*)$/s.exec(term) ?? [];
    const label = Object.hasOwn(labels, name) ? labels[name] : undefined;
    if (`${term}${label}`.includes(HIDDEN)) isKnown = false;
    return (label === wanted) === (sign === "=");
  };
  const selected = selectors.some((selector) => selector.split(",").every(holds));
  return isKnown ? selected : undefined;
}
