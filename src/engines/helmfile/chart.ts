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
import type { ArtifactMiss, Input, Place, RenderContext, ValueLayer } from "../../model/index.js";
import { joinPath } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { forEachLeaf, isMapping, type KeyPath, type Value } from "../../util/index.js";
import type { RunContext } from "./context.js";
import type { HelmfileFile } from "./details.js";
import { Diagnostics } from "./diagnostics.js";
import { documentsOf } from "./documents.js";
import { lockedVersion } from "./lock.js";
import { HIDDEN, itemsAt, lastAt, type StateNode, shown } from "./node.js";
import { resolvePath } from "./paths.js";
import { findRemote, type RemotePath } from "./remote.js";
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
  readonly skipsDependencies: boolean;
  readonly lockFile?: string;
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

const MADE_ELSEWHERE = "Helmfile makes or changes it with another program.";

/** By entry: the values files that Helmfile downloads. */
type RemoteFiles = ReadonlyMap<StateNode | HelmfileFile, RemotePath | ArtifactMiss>;

/** What Helmfile passes to `helm upgrade` (`pkg/state/state.go`, `namespaceAndValuesFlags`). */
export function requestOf(release: ReleaseSpec, run: RunContext, rendering: RenderContext): ChartRequest {
  // What a values template hides is no gap in the list of releases, so its diagnostics are dropped.
  const context = { ...run, diagnostics: new Diagnostics(), reads: { count: 0 } };
  const { tree, directory } = context;
  const { name, namespace, chart, node, lockFile } = release;
  const isLocked = lockFile !== undefined && addressOf(release, context).repository !== undefined;
  const locked = isLocked ? lockedVersion(lockFile, chart, release.version, context) : undefined;
  const version = locked?.value ?? release.version;
  const field = (key: string): StateNode | undefined => lastAt(release.from(key), key);
  const at = (key: string) => () => (field(key) ?? node).place;
  const resolved = chart ? resolvePath(tree, directory, chart) : undefined;
  const path = resolved?.state === "found" ? tree.resolve(joinPath(directory, chart)) : undefined;
  const remote: LocatedChart =
    path === undefined ? remoteChart({ ...release, version }, at("chart")(), context, rendering) : {};
  const downloads = new Map(
    release.values.flatMap((entry) => {
      const isPlain = "list" in entry && entry.list === "values" && !entry.path.includes(".gotmpl");
      const found = isPlain && entry.content === "unknown" ? findRemote(entry.path, entry.place, rendering) : undefined;
      return found ? [[entry, found] as const] : [];
    }),
  );
  const outside = [remote, ...downloads.values()].flatMap((it) => ("input" in it && it.input ? [it.input] : []));
  const rewriting = REWRITING.filter(field);
  const isChart =
    path !== undefined && (tree.kind(path) === "file" || tree.kind(joinPath(path, "Chart.yaml")) !== undefined);
  return {
    reference: path ?? chartReference("", shown(chart), shown(version)),
    identity: CHART_OF_RELEASE,
    place: at("chart")(),
    location: path === undefined ? remote.location : { tree, path },
    artifact: remote.artifact,
    releaseName: shown(name),
    namespace: shown(namespace),
    values: () => layersOf(release, context, downloads),
    valuesHint: [...downloads.values()].flatMap((it) => (it.tree ? [] : it.hint))[0],
    inputs: outside.concat(
      locked ? [{ file: locked.place.file, role: "other" }] : [],
      release.values.flatMap((entry): Input[] =>
        "list" in entry && isRead(entry) ? [{ file: entry.path, role: "other", place: entry.place }] : [],
      ),
    ),
    parameters: parametersOf({
      version: [path ? "" : shown(version), locked && version !== release.version ? () => locked.place : at("version")],
      ...Object.fromEntries(rewriting.map((key) => [key, [field(key)?.value, at(key)]])),
    }),
    options: {
      includeCrds: true,
      hasCluster: true,
      kubeVersion: field("kubeVersion")?.text,
      skipSchema: release.skipsSchema,
      // `pkg/state/state.go`, `runHelmDepBuilds`.
      rebuildsDependencies: !release.skipsDependencies,
    },
    obstacle: rewriting.length > 0 || (path !== undefined && !isChart) ? MADE_ELSEWHERE : remote.obstacle,
  };
}

/** `alias/name` is in one of the state's repositories. Any other chart says its own address, or has none. */
function addressOf(
  { chart, repositories, data }: ReleaseSpec,
  context: RunContext,
): { repository?: string; name: string } {
  const [, alias = "", rest = ""] = /^([^/]*)\/(.*)$/s.exec(chart) ?? [];
  const repository = repositories.findLast((entry) => entry.at("name")?.text === alias);
  const url = repository && shown(evaluated(repository.at("url"), data, context));
  if (!url) return { name: shown(chart) };
  const isRegistry = repository.at("oci")?.value === true;
  return { repository: isRegistry ? url.replace(/^(?:oci:\/\/)?/, "oci://") : url, name: shown(rest) };
}

type LocatedChart = Pick<ChartRequest, "artifact" | "location" | "obstacle"> & { readonly input?: Input };

/** Where a chart is that the repository does not hold. */
function remoteChart(release: ReleaseSpec, place: Place, run: RunContext, rendering: RenderContext): LocatedChart {
  const { repository, name } = addressOf(release, run);
  const isIndexed = repository === undefined ? name.startsWith("oci://") : !repository.startsWith("git+");
  if (isIndexed) {
    const address = repository === undefined ? name : repository.replace(/\/?$/, `/${name}`);
    return { artifact: artifactAt(address, shown(release.version)) };
  }
  const found = findRemote(repository ?? name, place, rendering);
  if (!found?.tree) return { obstacle: found?.hint };
  const { tree, input } = found;
  if (tree.kind(found.path) === "file") return { location: { tree, path: found.path, isFetched: true }, input };
  // helm-git serves the chart at its path, or those in the folders below it.
  const paths = repository === undefined ? [found.path] : [joinPath(found.path, name), found.path];
  const path = paths.find((it) => tree.kind(joinPath(it, "Chart.yaml")) === "file");
  return path === undefined ? { obstacle: MADE_ELSEWHERE } : { location: { tree, path }, input };
}

/** In a registry, the name may have a tag, and it or the version a digest (`pkg/state/state.go`, `parseOCIChartRef`). */
function artifactAt(address: string, written: string): LocatedChart["artifact"] {
  const [, url = "", name = "", tag = "", pinned] = /^(.*)\/([^/:@]*)(?::([^/@]*))?(?:@([^/]*))?$/s.exec(address) ?? [];
  const [version, inVersion] = written.split("@");
  const digest = pinned ?? inVersion;
  return digest && url.startsWith("oci://")
    ? { kind: "oci", url: `${url}/${name}`, digest, unpacksChart: true }
    : chartArtifact(url, name, version || tag);
}

function isRead({ content }: HelmfileFile): boolean {
  return content !== "missing" && content !== "unknown";
}

function layersOf(release: ReleaseSpec, context: RunContext, downloads: RemoteFiles): ValueLayer[] {
  const { data, from } = release;
  const layers = release.values.flatMap((entry) => {
    const found = downloads.get(entry);
    if (found?.tree && found.tree.kind(found.path) === "file") return fileLayer(found.tree, found.path);
    return "list" in entry ? layersIn(entry, data, context) : nodeLayer(entry);
  });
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
