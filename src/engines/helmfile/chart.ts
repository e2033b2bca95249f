import type { DataMap } from "../../gotemplate/index.js";
import {
  CHART_OF_RELEASE,
  type ChartRequest,
  chartArtifact,
  chartReference,
  fileLayer,
  parametersOf,
  type SetMode,
  setLayer,
  unreadLayer,
} from "../../helm/index.js";
import type { Input, ValueLayer } from "../../model/index.js";
import { joinPath } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { forEachLeaf, isMapping, type KeyPath, type Value } from "../../util/index.js";
import type { RunContext } from "./context.js";
import type { HelmfileFile } from "./details.js";
import { Diagnostics } from "./diagnostics.js";
import { documentsOf } from "./documents.js";
import { HIDDEN, itemsAt, lastAt, type StateNode, shown } from "./node.js";
import { resolvePath } from "./paths.js";
import { evaluated } from "./templating.js";

/** A release, as far as Helm is concerned. */
export interface ReleaseSpec {
  readonly name: string;
  readonly namespace: string;
  readonly chart: string;
  readonly version: string;
  readonly node: StateNode;
  /** The `repositories` of its state. */
  readonly repositories: readonly StateNode[];
  /** The release and the templates from which it inherits a field. */
  from(field: string): StateNode[];
  /** The entries of `valuesTemplate`, `values` and `secrets` in order: an inline map, or the files that a path names. */
  readonly values: readonly (StateNode | HelmfileFile)[];
  readonly skipsSchema: boolean;
  /** What its templates see as `.`. */
  readonly data: DataMap;
}

/** Helmfile hands a chart with one of these to a program that changes it. */
const REWRITING = [
  "jsonPatches",
  "strategicMergePatches",
  "transformers",
  "dependencies",
  "forceNamespace",
  "postRenderer",
];

/** What Helmfile passes to `helm upgrade` (`pkg/state/state.go`, `namespaceAndValuesFlags`). */
export function requestOf(release: ReleaseSpec, run: RunContext): ChartRequest {
  // What a values template hides is no gap in the list of releases, so its diagnostics are dropped.
  const context = { ...run, diagnostics: new Diagnostics(), reads: { count: 0 } };
  const { tree, directory } = context;
  const { name, namespace, chart, version, node } = release;
  const field = (key: string): StateNode | undefined => lastAt(release.from(key), key);
  const at = (key: string) => () => (field(key) ?? node).place;
  const resolved = chart ? resolvePath(tree, directory, chart) : undefined;
  const path = resolved?.state === "found" ? tree.resolve(joinPath(directory, chart)) : undefined;
  const rewriting = REWRITING.filter(field);
  const isChart =
    path !== undefined && (tree.kind(path) === "file" || tree.kind(joinPath(path, "Chart.yaml")) !== undefined);
  return {
    reference: path ?? chartReference("", shown(chart), shown(version)),
    identity: CHART_OF_RELEASE,
    place: at("chart")(),
    location: path === undefined ? undefined : { tree, path },
    artifact: artifactOf(release, context),
    releaseName: shown(name),
    namespace: shown(namespace),
    values: () => layersOf(release, context),
    inputs: release.values.flatMap((entry): Input[] =>
      "list" in entry && isRead(entry) ? [{ file: entry.path, role: "other", place: entry.place }] : [],
    ),
    parameters: parametersOf({
      version: [path ? "" : shown(version), at("version")],
      ...Object.fromEntries(rewriting.map((key) => [key, [field(key)?.value, at(key)]])),
    }),
    options: {
      includeCrds: true,
      hasCluster: true,
      kubeVersion: field("kubeVersion")?.text,
      skipSchema: release.skipsSchema,
    },
    obstacle:
      rewriting.length > 0 || (path !== undefined && !isChart)
        ? "Helmfile makes or changes it with another program."
        : undefined,
  };
}

/** `alias/name` is in one of the state's repositories, and `oci://…/name` in a registry. */
function artifactOf(
  { chart, version, repositories, data }: ReleaseSpec,
  context: RunContext,
): ChartRequest["artifact"] {
  const [, alias = "", rest = ""] = /^([^/]*)\/(.*)$/s.exec(chart) ?? [];
  const repository = repositories.findLast((entry) => entry.at("name")?.text === alias);
  const url = repository && evaluated(repository.at("url"), data, context);
  const isRegistry = repository?.at("oci")?.value === true;
  const address = shown(
    url ? `${isRegistry ? url.replace(/^(?:oci:\/\/)?/, "oci://") : url}`.replace(/\/?$/, `/${rest}`) : chart,
  );
  const slash = address.lastIndexOf("/");
  return url || chart.startsWith("oci://")
    ? chartArtifact(address.slice(0, slash), address.slice(slash + 1), shown(version))
    : undefined;
}

function isRead({ content }: HelmfileFile): boolean {
  return content !== "missing" && content !== "unknown";
}

function layersOf(release: ReleaseSpec, context: RunContext): ValueLayer[] {
  const { data, from } = release;
  const layers = release.values.flatMap((entry) =>
    "list" in entry ? layersIn(entry, data, context) : nodeLayer(entry),
  );
  const entries = (...keys: string[]): StateNode[] => keys.flatMap((key) => itemsAt(from(key), key));
  const set = (entry: StateNode, value: string, mode: SetMode): void => {
    const layer = setLayer(
      layers,
      `${escaped(evaluated(entry.at("name"), data, context))}=${value}`,
      mode,
      (entry.at("value") ?? entry).place,
    );
    layers.push(entry.doubted ? { ...layer, unread: "" } : layer);
  };
  const setAll = (list: readonly StateNode[], mode: SetMode): void => {
    for (const entry of list.filter((it) => !it.at("file"))) {
      const text = (item: StateNode | undefined): string => escaped(shown(evaluated(item, data, context)));
      const items = entry.at("values")?.items;
      if (items) set(entry, `{${items.map(text).join(",")}}`, mode);
      else if (entry.at("value")) set(entry, text(entry.at("value")), mode);
    }
  };
  setAll(entries("setTemplate", "set"), "typed");
  setAll(entries("setString"), "string");
  for (const entry of entries("setTemplate", "set").filter((it) => it.at("file"))) {
    const written = evaluated(entry.at("file"), data, context);
    const resolved = resolvePath(context.tree, context.directory, written);
    if (resolved.state === "found") set(entry, textOf(context.tree, resolved.paths[0] ?? written), "literal");
    else layers.push(unreadLayer(shown(written), entry.place));
  }
  return layers;
}

function escaped(text: string): string {
  return text.replaceAll(/[{},]/g, "\\$&");
}

function layersIn(file: HelmfileFile, data: DataMap, context: RunContext): ValueLayer[] {
  const { path, list, content, optional, assumed, place } = file;
  // An optional file outside the repository may well be there when Helmfile runs.
  const isAbsent = (): boolean =>
    optional && !path.includes("{{") && resolvePath(context.tree, context.directory, path).state === "missing";
  if (content === "missing" || (content === "unknown" && isAbsent())) return [];
  if (content === "unknown") return [unreadLayer(path, place)];
  const text = textOf(context.tree, path).replaceAll("\r\n", "\n");
  const layers = path.endsWith(".gotmpl")
    ? (documentsOf({ file: path, text, line: 1 }, data, context)?.map(nodeLayer) ?? [unreadLayer(text, place)])
    : [fileLayer(context.tree, path)];
  return layers.map((layer) => ({
    ...layer,
    secret: layer.secret || list === "secrets",
    unread: layer.unread ?? (assumed ? "" : undefined),
  }));
}

function nodeLayer(node: StateNode): ValueLayer {
  const { document } = node;
  const pathOf = (path: KeyPath): KeyPath => [...node.path, ...path];
  let isCertain = !node.hidesKeys;
  forEachLeaf(node.value, (_, path) => {
    isCertain &&= !document.doubts(pathOf(path)) && !path.some((key) => String(key).includes(HIDDEN));
  });
  const values: Value = JSON.parse(shown(JSON.stringify(node.value)));
  return {
    values: isMapping(values) ? values : {},
    placeOf: (...path) => document.placeOf(pathOf(path)),
    unread: isCertain ? undefined : "",
  };
}
