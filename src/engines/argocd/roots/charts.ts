import { isChartTemplate } from "../../../kustomize/outermost.js";
import type { RenderContext, Resource, Root, Settings, Tree } from "../../../model/index.js";
import { ancestorsOf, baseName, isExamplePath, joinPath, pathBelow } from "../../../tree/paths.js";
import { textOf } from "../../../tree/text.js";
import { listAt, stringAt, valueAt, withValue } from "../../../util/index.js";
import { renderApplication } from "../application.js";
import { IN_CLUSTER, isWholeOwner } from "../kinds.js";
import { yamlFilesWith } from "../search.js";
import { ARGOCD_NAMESPACE, applicationOf } from "./configured.js";

const OWNER_TEMPLATE = /^kind: *["']?Application(?:Set)?["']?\s*$/m;
const TEST_DATA = /(?:^|\/)(?:tests?|testdata|fixtures|e2e)\//;
/** `values-prod.yaml`, `values.prod.yaml`, `prod-values.yaml` or `values/prod.yaml`. */
const ENVIRONMENT_VALUES = /^(?:values[-._/]([^/]+)|([^/]+)[-._]values)\.ya?ml$/;
const NO_ENVIRONMENT =
  /^(?:common|global|base|defaults?|example|sample|tests?|ci|lint|secrets?|schema)$|[-.](?:enc|sops|secrets?)$/;

/**
 * An assumed root for each chart that renders Applications: one for each values file beside it, on a cluster of that
 * name. Where some chart has such files, one that has none is taken to get its values from elsewhere.
 */
export function chartRoots(tree: Tree, settings: Settings): Root[] {
  const charts = chartsWithOwners(tree);
  const rendering = (root: Root): Root[] => withOwners(root, tree, settings);
  const perEnvironment = charts.flatMap((directory) =>
    environmentsOf(tree, directory).map(({ cluster, file }) => rootFor(directory, cluster, file)),
  );
  const found = perEnvironment.flatMap(rendering);
  return found.length > 0 ? found : charts.map((directory) => rootFor(directory)).flatMap(rendering);
}

/** A subchart counts as its outermost chart. */
function chartsWithOwners(tree: Tree): string[] {
  const charts = yamlFilesWith(tree, "argoproj.io/")
    .filter((file) => isChartTemplate(tree, file) && OWNER_TEMPLATE.test(textOf(tree, file)))
    .flatMap(
      (file) => ancestorsOf(file).findLast((above) => tree.kind(joinPath(above, "Chart.yaml")) === "file") ?? [],
    );
  return [...new Set(charts)].filter(
    (directory) => !isExamplePath(`${directory}/`) && !TEST_DATA.test(`${directory}/`),
  );
}

function environmentsOf(tree: Tree, directory: string): { cluster: string; file: string }[] {
  return [...tree.list(directory), ...tree.list(joinPath(directory, "values"))].flatMap((file) => {
    const [, after, cluster = after] = ENVIRONMENT_VALUES.exec(pathBelow(directory, file)) ?? [];
    return cluster && !NO_ENVIRONMENT.test(cluster) ? [{ cluster, file }] : [];
  });
}

function rootFor(directory: string, cluster?: string, file?: string): Root {
  const valueFiles = file === undefined ? [] : [pathBelow(directory, file)];
  const place = { file: file ?? joinPath(directory, "Chart.yaml") };
  const name = directory === "." ? "root" : baseName(directory);
  const resource = applicationOf({
    name,
    path: directory,
    prune: true,
    place,
    namespace: ARGOCD_NAMESPACE,
    valueFiles,
  });
  return { kind: "fallback", cluster, resource: { ...resource, assumed: true }, chart: { directory, valueFiles } };
}

/** The root, if it renders an owner. A chart that renders its own Application says best how it is deployed. */
function withOwners(root: Root, tree: Tree, settings: Settings): Root[] {
  const context: RenderContext = {
    tree,
    settings,
    root,
    cluster: root.cluster ?? IN_CLUSTER.name,
    isRoot: true,
    find: () => undefined,
    filter: () => [],
    locate: () => ({ state: "external" }),
  };
  const owners = renderApplication(root.resource, context).resources.filter(({ manifest }) => isWholeOwner(manifest));
  const own = owners.find((owner) => pathsOf(owner).includes(root.chart?.directory ?? ""));
  if (!own) return owners.length > 0 ? [root] : [];
  const namespace = stringAt(own.manifest, "metadata", "namespace") || ARGOCD_NAMESPACE;
  const manifest = withValue(own.manifest, ["metadata", "namespace"], namespace);
  return [{ ...root, resource: { ...own, manifest, assumed: true } }];
}

function pathsOf({ manifest }: Resource): string[] {
  const sources = [valueAt(manifest, "spec", "source"), ...listAt(manifest, "spec", "sources")];
  return sources.flatMap((source) => stringAt(source, "path") ?? []).map((path) => joinPath(path));
}
