import { type DataMap, UnknownValue } from "../../gotemplate/index.js";
import type { ChartRequest } from "../../helm/index.js";
import { enforceLimit, type Failure, type Place, type RenderContext } from "../../model/index.js";
import { isMapping } from "../../util/index.js";
import { requestOf } from "./chart.js";
import type { RunContext } from "./context.js";
import type { HelmfileFile, HelmfileRelease } from "./details.js";
import { filesOf } from "./files.js";
import { allAt, HIDDEN, itemsAt, lastAt, type StateNode, shown } from "./node.js";
import { missingChart, missingValues, type Need, type ReleaseId, undefinedNeed } from "./refusals.js";
import { isGuess, type State } from "./state.js";
import { evaluated, get } from "./templating.js";
import { dataOf } from "./values.js";

/** A release with its templates inherited and its expressions evaluated. */
export interface DeclaredRelease extends HelmfileRelease {
  /** Empty for the current context, and for one that is not known. */
  readonly kubeContext: string;
  readonly chart: string;
  readonly version: string;
  readonly needs: readonly string[];
  readonly installedAt: Place;
  readonly reinstallsIfForbidden: boolean;
  readonly needed: readonly Need[];
  /** Why helmfile stops, if it selects this release. */
  failure(): Failure | undefined;
  request(context: RenderContext): ChartRequest;
}

/** A release or a template, and the fields that are not inherited from it. */
interface ReleaseLayer {
  readonly node: StateNode;
  readonly except: readonly string[];
}

/** The fields that decide whether and where a release is installed, and which of its files are read. */
const DECISIVE = [
  ...["name", "namespace", "kubeContext", "installed", "installedTemplate", "condition", "conditionTemplate"],
  ...["inherit", "missingFileHandler", "valuesPathPrefix"],
];

/** The releases of a state whose conditions hold, or may. `key` names the state. */
export function releasesOf(state: State, key: string, context: RunContext): DeclaredRelease[] {
  const data = dataOf(state.values, context);
  const overwritten = new Map<string, StateNode>();
  const ids: ReleaseId[] = [];
  const releases = state.releases.flatMap((node) =>
    isMapping(node.value) ? (readRelease(node, state, key, data, { overwritten, ids }, context) ?? []) : [],
  );
  const isWhole = !isGuess(state) && !state.layers.some((layer) => layer.hidesKeys);
  return releases.map((release) => ({
    ...release,
    failure: () => release.failure() ?? (isWhole ? undefinedNeed(release.needed, ids) : undefined),
  }));
}

function readRelease(
  node: StateNode,
  state: State,
  key: string,
  shared: DataMap,
  { overwritten, ids }: { overwritten: Map<string, StateNode>; ids: ReleaseId[] },
  context: RunContext,
): DeclaredRelease | undefined {
  const { layers, complete } = inherited(node, state, context);
  const from = (field: string): StateNode[] =>
    layers.filter(({ except }) => !except.includes(field)).map((it) => it.node);
  const nodes = layers.map((layer) => layer.node);
  const text = (field: StateNode | undefined, release: DataMap): string =>
    evaluated(field, { ...shared, Release: release }, context);

  const labelNodes = [...allAt(from("labels"), "labels"), ...allAt(state.layers, "commonLabels")];
  const contextNode =
    lastAt(state.layers, "kubeContext") ??
    lastAt(nodes, "kubeContext") ??
    lastAt(state.layers, "helmDefaults", "kubeContext");
  const namespaceNode = lastAt(state.layers, "namespace") ?? lastAt(nodes, "namespace");
  const fields = { Name: lastAt(nodes, "name"), Namespace: namespaceNode, KubeContext: contextNode };
  const identify = (evaluate: (field: StateNode | undefined) => string) => ({
    Name: evaluate(fields.Name),
    Namespace: evaluate(fields.Namespace),
    KubeContext: evaluate(fields.KubeContext),
    Labels: Object.fromEntries(labelNodes.flatMap((map) => map.keys.map((name) => [name, evaluate(map.at(name))]))),
    Chart: lastAt(nodes, "chart")?.text ?? "",
  });
  // These fields may refer to each other, so they are evaluated against themselves as written.
  const written = identify((field) => field?.text ?? "");
  const release = identify((field) => text(field, written));
  const field = (name: string): string => text(lastAt(nodes, name), release);

  ids.push(release);
  const enabled = isEnabled(field("conditionTemplate") || field("condition"), shared);
  const merged = mergedSwitch(allAt(nodes, "installed"), overwritten);
  const installedNode = lastAt(nodes, "installedTemplate") ?? merged;
  const installed = text(installedNode, release);
  const assumed =
    !complete ||
    isGuess(state) ||
    enabled instanceof UnknownValue ||
    installed.includes(HIDDEN) ||
    nodes.some((layer) => layer.hidesKeys || DECISIVE.some((name) => layer.at(name)?.doubted));
  if (enabled instanceof UnknownValue)
    context.diagnostics.gap(enabled, (lastAt(nodes, "condition") ?? node).place, true);
  if (!release.Name || (enabled === false && !assumed)) return undefined;

  const entriesUnder = (
    list: HelmfileFile["list"],
    name: string,
    handler: StateNode | undefined,
  ): (StateNode | HelmfileFile)[] =>
    itemsAt(from(name), name).flatMap<StateNode | HelmfileFile>((entry) => {
      if (typeof entry.value !== "string") return isMapping(entry.value) ? [entry] : [];
      return filesOf(
        { list, node: entry, path: text(entry, release), handler, prefix: field("valuesPathPrefix") },
        context,
      );
    });
  // The top-level handler covers a release's values, but not its secrets.
  const handler = lastAt(nodes, "missingFileHandler");
  const valuesHandler = handler ?? lastAt(state.layers, "missingFileHandler");
  const kubeContext = release.KubeContext || state.values.kubeContext;
  const chart = field("chart");
  const version = field("version");
  const values = [
    ...entriesUnder("values", "valuesTemplate", valuesHandler),
    ...entriesUnder("values", "values", valuesHandler),
    ...entriesUnder("secrets", "secrets", handler),
  ];
  const spec = {
    name: release.Name,
    namespace: release.Namespace,
    chart,
    version,
    node,
    from,
    values,
    repositories: itemsAt(state.layers, "repositories"),
    lockFile: state.lockFile,
    skipsDependencies: (lastAt(nodes, "skipDeps") ?? lastAt(state.layers, "helmDefaults", "skipDeps"))?.value === true,
    skipsSchema: [
      lastAt(nodes, "skipSchemaValidation"),
      lastAt(state.layers, "helmDefaults", "skipSchemaValidation"),
    ].some((setting) => setting !== undefined && setting.value !== false),
  };
  const needed = itemsAt(nodes, "needs").map((need) => ({ node: need, text: text(need, release), of: release }));
  const files = values.filter((entry) => "list" in entry);
  // A hook may write the files before helmfile reads them.
  const readsFiles = !isFalse(installed) && itemsAt([...state.layers, ...nodes], "hooks").length === 0;
  const builtIn = { name: release.Name, namespace: release.Namespace, chart: chart.replace(/.*\//s, "") };
  return {
    name: shown(release.Name),
    namespace: shown(release.Namespace),
    kubeContext: kubeContext.includes(HIDDEN) ? "" : kubeContext,
    labels: { ...release.Labels, ...builtIn },
    chart: shown(chart),
    version: shown(version),
    needs: needed.map((need) => shown(need.text)),
    needed,
    installed: !isFalse(installed),
    reinstallsIfForbidden: lastAt(nodes, "updateStrategy")?.text === "reinstallIfForbidden",
    installedAt: (installedNode ?? node).place,
    unresolved:
      (release.Name + release.Namespace + kubeContext).includes(HIDDEN) ||
      [contextNode, namespaceNode].some((setting) => setting?.doubted),
    assumed,
    state: key,
    place: (node.at("name") ?? node).place,
    files,
    failure: () => (readsFiles ? (missingChart(from("chart"), context) ?? missingValues(files)) : undefined),
    request: (rendering) =>
      requestOf({ ...spec, data: { ...shared, Release: { ...release, Chart: chart } } }, context, rendering),
  };
}

/**
 * The merge takes false for unset, so any true wins. It writes that into the first template that sets `installed`, which
 * is then `overwritten` for later releases too. helmfile, `state_exec_tmpl.go`, `releaseWithInheritedTemplate`.
 */
function mergedSwitch(switches: readonly StateNode[], overwritten: Map<string, StateNode>): StateNode | undefined {
  const keyOf = ({ path }: StateNode): string => path.join("\0");
  const on = switches.map((node) => overwritten.get(keyOf(node)) ?? node).findLast(({ text }) => !isFalse(text));
  if (on && switches[0]?.path[0] === "templates") overwritten.set(keyOf(switches[0]), on);
  return on ?? switches.at(-1);
}

function isFalse(text: string): boolean {
  return /^(?:false|no?|off)$/i.test(text);
}

/** A condition is a boolean, or the path of one in the state values. */
function isEnabled(condition: string, data: DataMap): boolean | UnknownValue {
  if (condition === "" || condition.toLowerCase() === "true") return true;
  if (isFalse(condition)) return false;
  const unknown = new UnknownValue(`the condition ${shown(condition)}`);
  // Helmfile stops if the parent is missing, so whoever runs it must pass that value.
  const parent = get(condition.replace(/\.?enabled$/, ""), data.Values, unknown);
  const value = get("enabled", parent, false);
  return value instanceof UnknownValue || condition.includes(HIDDEN) ? unknown : value === true;
}

/** The templates that a release inherits, outermost first, and then the release. */
function inherited(
  release: StateNode,
  state: State,
  { diagnostics }: RunContext,
): { layers: ReleaseLayer[]; complete: boolean } {
  const layers: ReleaseLayer[] = [];
  let complete = true;
  let visits = 0;
  const add = (
    node: StateNode,
    entries: readonly StateNode[],
    except: readonly string[],
    above: readonly string[],
  ): void => {
    enforceLimit("overlayDepth", above.length, release.place.file);
    for (const entry of entries) {
      enforceLimit("buildVisits", ++visits, release.place.file);
      const name = nameOf(entry);
      const template = above.includes(name) ? undefined : lastAt(state.layers, "templates", name);
      const excepted = [...except, ...itemsAt([entry], "except").map((item) => item.text)];
      if (template) add(template, listOf(template.at("inherit")), excepted, [...above, name]);
      else {
        diagnostics.unknown({ reason: "template", reference: `release template ${name}`, place: entry.place });
        complete = false;
      }
    }
    layers.push({ node, except });
  };
  const own = listOf(release.at("inherit"));
  const defaults = listOf(lastAt(state.layers, "defaultInherit"));
  add(release, [...defaults.filter((entry) => !own.some((other) => nameOf(other) === entry.text)), ...own], [], []);
  return { layers, complete };
}

function nameOf(entry: StateNode): string {
  return (entry.at("template") ?? entry).text;
}

/** `inherit` and `defaultInherit` take one entry or a list. */
function listOf(node: StateNode | undefined): StateNode[] {
  if (!node) return [];
  return Array.isArray(node.value) ? node.items : [node];
}
