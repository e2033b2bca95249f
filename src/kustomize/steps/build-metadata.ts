import { posix } from "node:path";
import { annotationOf } from "../../kubernetes/manifest.js";
import type { Place } from "../../model/index.js";
import { withValue } from "../../util/index.js";
import type { BuildContext } from "../context.js";
import type { Kustomization } from "../kustomization/fields.js";
import { type BuildResource, revised } from "../resources/resource.js";

export const ORIGIN = "config.kubernetes.io/origin";
export const TRANSFORMATIONS = "alpha.config.kubernetes.io/transformations";

/** The context of a top kustomization. Its `buildMetadata` holds for the whole build, and a base's own is ignored. */
export function withBuildMetadata(context: BuildContext, { buildMetadata }: Kustomization): BuildContext {
  const asks = (option: string): boolean => buildMetadata.some(({ value }) => value === option);
  const annotations = [
    ...(asks("originAnnotations") ? [ORIGIN] : []),
    ...(asks("transformerAnnotations") ? [TRANSFORMATIONS] : []),
  ];
  if (annotations.length === 0) return context;
  const directory = context.loader.tree.origin(context.directory);
  return { ...context, mode: { ...context.mode, buildMetadata: { directory, annotations } } };
}

/** A generator or transformer: a field of a kustomization, or an object of its own with a name. */
export interface PluginReference {
  readonly kind: string;
  readonly place: Place;
  readonly name?: string;
  readonly namespace?: string;
}

/** The object with the file that it was read from, or the generator that made it. */
export function withOrigin(context: BuildContext, item: BuildResource, generator?: PluginReference): BuildResource {
  const pathTo = pathsFor(context, ORIGIN);
  if (!pathTo) return item;
  const lines = generator ? pluginLines(generator, pathTo) : [`path: ${pathTo(item.resource.origin.place)}`];
  return annotated(item, ORIGIN, `${lines.join("\n")}\n`);
}

/** Kustomize notes a transformer on every object that it was given, changed or not: see `multiTransformer.Transform`. */
export function noteTransformers(context: BuildContext, transformers: () => readonly PluginReference[]): void {
  const pathTo = pathsFor(context, TRANSFORMATIONS);
  if (!pathTo) return;
  const text = transformers()
    .map((transformer) => `- ${pluginLines(transformer, pathTo).join("\n  ")}\n`)
    .join("");
  if (!text) return;
  context.state.items.update((item) =>
    annotated(item, TRANSFORMATIONS, (annotationOf(item.manifest, TRANSFORMATIONS) ?? "") + text),
  );
}

/** One for each transformer that kustomize makes of a kustomization's fields: see `configureBuiltinTransformers`. */
export function transformersOf(fields: Kustomization): PluginReference[] {
  const hasLabels = fields.labels.length > 0 || Object.keys(fields.commonLabels.value).length > 0;
  const runs = {
    PatchStrategicMerge: fields.patchesStrategicMerge.length > 0,
    Patch: fields.patches.length,
    Namespace: fields.namespace.value !== "",
    Prefix: fields.namePrefix.value !== "",
    Suffix: fields.nameSuffix.value !== "",
    Label: hasLabels && fields.labels.length + 1,
    Annotations: Object.keys(fields.commonAnnotations.value).length > 0,
    PatchJson6902: fields.patchesJson6902.length,
    ReplicaCount: fields.replicas.length,
    ImageTag: fields.images.length + fields.imageTags.length,
    Replacement: fields.replacements.length > 0,
  };
  return Object.entries(runs).flatMap(([name, times]) =>
    Array.from({ length: Number(times) }, () => ({ kind: `${name}Transformer`, place: fields.place })),
  );
}

export function pluginOf({ id: { kind, name, namespace }, resource }: BuildResource): PluginReference {
  return { kind, name, namespace, place: resource.origin.place };
}

/** How the annotation writes a path. Undefined if the build does not ask for that annotation. */
function pathsFor({ mode: { buildMetadata } }: BuildContext, annotation: string): ((at: Place) => string) | undefined {
  if (!buildMetadata?.annotations.includes(annotation)) return undefined;
  return ({ file }) => posix.relative(`/${buildMetadata.directory}`, `/${file}`);
}

function pluginLines({ kind, name, namespace, place }: PluginReference, pathTo: (at: Place) => string): string[] {
  const reference = Object.entries({ apiVersion: "builtin", kind, name, namespace }).filter(([, value]) => value);
  return [`configuredIn: ${pathTo(place)}`, "configuredBy:", ...reference.map(([key, value]) => `  ${key}: ${value}`)];
}

function annotated(item: BuildResource, key: string, text: string): BuildResource {
  const manifest = withValue(item.manifest, ["metadata", "annotations", key], text);
  return revised(item, { resource: { ...item.resource, manifest } });
}
