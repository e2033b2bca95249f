import { nameOf, namespaceOf } from "../../../kubernetes/manifest.js";
import { kustomizationsIn } from "../../../kustomize/file-name.js";
import { edited, type Place, placeOf, type RenderContext, type Resource, type Tree } from "../../../model/index.js";
import { localOrigin } from "../../../tree/external.js";
import { joinPath } from "../../../tree/paths.js";
import { isMapping, type KeyPath, listAt, mappingAt, withValue } from "../../../util/index.js";
import { loadYaml } from "../../../yaml/parse.js";
import { isAtLeast } from "../installation.js";
import { mergePatch } from "../merge.js";
import { isZero, readSource, type SourceSpec } from "../schema.js";

export type SourceType = "helm" | "kustomize" | "directory" | "plugin";

const TYPES: readonly SourceType[] = ["helm", "kustomize", "directory", "plugin"];

/** One source of an Application. */
export interface AppSource {
  readonly app: Resource;
  /** Where it is in the Application. */
  readonly at: KeyPath;
  readonly spec: SourceSpec;
  /** The type blocks that count. One decides the type, and several are an error. */
  readonly explicit: readonly SourceType[];
}

/** The directory that a source names, in this repository or another. */
export interface SourceDirectory {
  readonly tree: Tree;
  /** The top of its repository in the tree. */
  readonly top: string;
  readonly directory: string;
}

/** A name for the directory that stays the same across the versions of another repository. */
export function sourceName({ spec }: AppSource, { tree, directory }: SourceDirectory): string {
  return localOrigin(tree, directory) ?? `${spec.repoURL}//${directory}`;
}

export function placeIn({ app, at }: AppSource, ...path: KeyPath): Place {
  return placeOf(app, ...at, ...path);
}

/**
 * A hydrator comes before `sources`, and those before `source`. It renders its dry source onto the branch that is
 * synced, so the dry source decides the objects.
 */
export function sourcesOf(app: Resource, context: RenderContext): AppSource[] {
  const dry = ["spec", "sourceHydrator", "drySource"];
  if (mappingAt(app.manifest, ...dry)) return [sourceAt(app, dry, () => false)];
  const several = listAt(app.manifest, "spec", "sources");
  // Before 3.6, Argo CD drops blocks of zero values from `source` alone.
  const keepsZero = (): boolean => !isAtLeast(context, "3.6");
  if (several.length > 0) return several.map((_, index) => sourceAt(app, ["spec", "sources", index], keepsZero));
  return mappingAt(app.manifest, "spec", "source") ? [sourceAt(app, ["spec", "source"], () => false)] : [];
}

function sourceAt(app: Resource, at: KeyPath, keepsZero: (type: SourceType) => boolean): AppSource {
  const written = mappingAt(app.manifest, ...at);
  const spec = readSource(written);
  const counts = (type: SourceType): boolean => type === "plugin" || !isZero(spec[type]) || keepsZero(type);
  return { app, at, spec, explicit: TYPES.filter((type) => mappingAt(written, type) && counts(type)) };
}

/** The source after `.argocd-source.yaml` and its Application's own such file, and the files that were read. */
export function withOverrides(
  source: AppSource,
  tree: Tree,
  directory: string,
): { source: AppSource; files: string[] } {
  const [name, namespace] = [nameOf(source.app.manifest), namespaceOf(source.app.manifest)];
  const files = ["", `-${name}`, `-${namespace}_${name}`]
    .map((suffix) => joinPath(directory, `.argocd-source${suffix}.yaml`))
    .filter((file) => tree.kind(file) === "file");
  let current = source;
  for (const file of files) {
    const [patch] = loadYaml(tree, file, "kubernetes").documents;
    if (!isMapping(patch)) continue;
    const { app, at, explicit } = current;
    const blocks = Object.fromEntries(TYPES.filter((type) => type in patch).map((type) => [type, patch[type]]));
    const manifest = withValue(app.manifest, at, mergePatch(mappingAt(app.manifest, ...at) ?? {}, blocks));
    const keepsZero = (type: SourceType): boolean => type in blocks || explicit.includes(type);
    current = sourceAt(edited(app, manifest, { file: tree.origin(file), document: 0 }, at), at, keepsZero);
  }
  return { source: current, files };
}

/** The file by which Argo CD tells a directory's type. A kustomization beats a chart. */
export function detect(tree: Tree, directory: string): { type: "kustomize" | "helm"; file: string } | undefined {
  const [kustomization] = kustomizationsIn(tree, directory);
  if (kustomization) return { type: "kustomize", file: kustomization };
  const chart = tree.list(directory).find((path) => path.endsWith("Chart.yaml"));
  return chart === undefined ? undefined : { type: "helm", file: chart };
}
