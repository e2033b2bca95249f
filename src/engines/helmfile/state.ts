import { enforceLimit, type UnknownParameters } from "../../model/index.js";
import { type RunContext, readText } from "./context.js";
import { Diagnostics } from "./diagnostics.js";
import { documentsOf, type FilePart, isTemplate, partsOf } from "./documents.js";
import { itemsAt, type StateNode } from "./node.js";
import { kindAt, realPath, resolvePath } from "./paths.js";
import { evaluated } from "./templating.js";
import { dataOf, type Values, withLayers } from "./values.js";

/** A state file with its parts and bases merged. */
export interface State {
  /** Every document. Of a scalar or a map's key, the last that sets it wins. */
  readonly layers: readonly StateNode[];
  readonly releases: readonly StateNode[];
  readonly helmfiles: readonly StateNode[];
  readonly values: Values;
  /** A base or a part could not be read, and may set anything. */
  readonly incomplete: boolean;
  /** Its releases may depend on the values. */
  readonly readsValues: boolean;
  /** Set once all its parts are merged. */
  readonly lockFile?: string;
}

const READS_VALUES = /Values|\b(?:tpl|include|condition)\b|\{\{-? *template\b/;

/** Whether its releases rest on something that could not be read. */
export function isGuess({ incomplete, values, readsValues }: State): boolean {
  return incomplete || (values.open && readsValues);
}

/** `including` holds the files of which this one is a base. */
export function loadState(file: string, values: Values, context: RunContext, including: readonly string[] = []): State {
  enforceLimit("overlayDepth", including.length, file);
  const real = realPath(context.tree, file);
  const text = readText(context, real);
  context.diagnostics.states.add(real);
  let state: State = {
    layers: [],
    releases: [],
    helmfiles: [],
    values,
    incomplete: text === undefined,
    readsValues: false,
  };
  for (const part of partsOf(real, text ?? "")) {
    const next = loadPart(part, state.values, context, [...including, real]);
    state = {
      layers: [...state.layers, ...next.layers],
      // A later part's list replaces the earlier one, where a base's is appended to.
      releases: next.releases.length > 0 ? next.releases : state.releases,
      helmfiles: next.helmfiles.length > 0 ? next.helmfiles : state.helmfiles,
      values: next.values,
      incomplete: state.incomplete || next.incomplete,
      readsValues: state.readsValues || next.readsValues,
    };
  }
  return state;
}

/** Before version 1, a part was rendered twice so that it could use its own values. One that needs this gets it. */
function loadPart(part: FilePart, values: Values, context: RunContext, including: readonly string[]): State {
  const pass = (visible: Values): [State, Diagnostics] => {
    const diagnostics = new Diagnostics();
    return [readPart(part, values, visible, { ...context, diagnostics }, including), diagnostics];
  };
  let [state, diagnostics] = pass(values);
  const isMixed = state.releases.length > 0 && part.text.includes("{{") && /^environments:/m.test(part.text);
  if (including.length === 1 && (diagnostics.faulted || isMixed)) [state, diagnostics] = pass(state.values);
  context.diagnostics.absorb(diagnostics);
  return state;
}

function readPart(
  part: FilePart,
  values: Values,
  visible: Values,
  context: RunContext,
  including: readonly string[],
): State {
  const data = dataOf(visible, context);
  const documents = documentsOf(part, isTemplate(context.tree, part) ? data : undefined, context);
  const own = documents ?? [];
  let incomplete = !documents;
  // A base's files are noted when its layers are merged into this part.
  const diagnostics = new Diagnostics();
  const bases = itemsAt(own, "bases").flatMap((entry) => {
    const files = includedBy(entry, evaluated(entry, data, context), false, including, context);
    incomplete ||= files.length === 0 || entry.doubted;
    return files
      .filter((file) => kindAt(context.tree, file) === "file")
      .map((file) => loadState(file, visible, { ...context, diagnostics }, including));
  });
  diagnostics.files.length = 0;
  context.diagnostics.absorb(diagnostics);
  const layers = [...bases.flatMap((base) => base.layers), ...own];
  return {
    layers,
    releases: [...bases.flatMap((base) => base.releases), ...itemsAt(own, "releases")],
    helmfiles: [...bases.flatMap((base) => base.helmfiles), ...itemsAt(own, "helmfiles")],
    values: withLayers(values, layers, context),
    incomplete: incomplete || bases.some((base) => base.incomplete),
    readsValues: READS_VALUES.test(part.text) || bases.some((base) => base.readsValues),
  };
}

/** What an entry of `bases` or `helmfiles` names. If that is nothing, the run fails or the entry is an unknown. */
export function includedBy(
  entry: StateNode,
  path: string,
  optional: boolean,
  including: readonly string[],
  { tree, directory, diagnostics }: RunContext,
  parameters?: UnknownParameters,
): readonly string[] {
  const { place } = entry;
  const resolved = resolvePath(tree, directory, path);
  if (resolved.state === "found") {
    const cycle = resolved.paths.find((match) => including.includes(realPath(tree, match)));
    if (cycle === undefined) return resolved.paths;
    diagnostics.failure ??= { message: `${cycle} includes itself`, place };
  } else if (resolved.state === "unknown") {
    diagnostics.unknown({ reason: resolved.reason, reference: path, place, parameters });
  } else if (!optional) {
    const isCertain = path === entry.text && entry.document.spells(path) && !entry.doubted;
    if (isCertain) diagnostics.failure ??= { message: `${resolved.path} does not exist`, place };
    else diagnostics.unknown({ reason: "unresolved-path", reference: path, place });
  }
  return [];
}
