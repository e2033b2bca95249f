import { build } from "../../../kustomize/build.js";
import type { Overrides } from "../../../kustomize/options.js";
import {
  type Build,
  type KsopsGenerator,
  type Origin,
  type Place,
  type Placed,
  placeKey,
  type RenderContext,
  type Resource,
  type Tree,
  type Unknown,
} from "../../../model/index.js";
import { joinPath } from "../../../tree/paths.js";
import { type Mapping, type Value, valueAt } from "../../../util/index.js";
import type { KustomizeOptions } from "../details.js";
import { isAtLeast } from "../installation.js";
import { isZero } from "../schema.js";
import { type AppSource, placeIn, type SourceDirectory } from "./spec.js";

/** `kustomize build` as Argo CD runs it. With `options` unknown, every option counts as given. */
export function renderKustomize(
  source: AppSource,
  { tree, directory }: SourceDirectory,
  context: RenderContext,
  options: KustomizeOptions | undefined,
): Build {
  const built = build(tree, directory, {
    place: placeIn(source, "path"),
    overrides: isZero(source.spec.kustomize) ? undefined : overridesOf(source, tree, directory),
    rootOnly: options?.rootOnly,
    ksops: true,
    charts: context.settings,
    remotes: context.settings,
  });
  const refusedSince = built.failure?.sinceKustomize5 ? "2.7" : built.failure?.sinceKustomize54 && "2.12";
  if (built.failure && refusedSince && !isAtLeast(context, refusedSince)) {
    const hint = "This Argo CD has an older Kustomize, whose looser syntax is not modelled.";
    const unknown: Unknown = {
      reason: "unreadable-file",
      reference: tree.origin(directory),
      place: built.failure.place,
      hint,
    };
    return { ...built, failure: undefined, unknowns: [unknown] };
  }
  return options ? underPluginOptions(built, options) : built;
}

/** Without plugins a KSOPS generator fails the build. Without exec, one in that form is silently left out. */
function underPluginOptions(built: Build, options: KustomizeOptions): Build {
  const [first] = built.ksops;
  if (!first || built.failure) return built;
  if (!options.plugins) {
    const message = "kustomize runs no KSOPS generator without --enable-alpha-plugins";
    return { ...built, resources: [], failure: { message, place: first.entry, other: options.place, cause: "ksops" } };
  }
  const skipped = options.exec ? [] : built.ksops.filter(({ exec }) => exec);
  return skipped.length === 0 ? built : { ...built, resources: withoutOutputOf(skipped, built) };
}

/** A generated object is declared in a file that its generator names, or in the generator itself. */
function withoutOutputOf(generators: readonly KsopsGenerator[], { resources, inputs }: Build): Resource[] {
  const documentOf = ({ file, document }: Place): string => placeKey({ file, document });
  const documents = new Set(generators.map(({ resource }) => documentOf(resource.origin.place)));
  const files = new Set(
    inputs.filter(({ place }) => place && documents.has(documentOf(place))).map(({ file }) => file),
  );
  const isOutput = ({ generator, place }: Origin): boolean =>
    generator === "ksops" && (files.has(place.file) || documents.has(documentOf(place)));
  return resources.filter(({ origin }) => !isOutput(origin));
}

export function overridesOf(source: AppSource, tree: Tree, directory: string): Overrides {
  const { kustomize } = source.spec;
  const placed = <T>(key: string, value: T): Placed<T> | undefined =>
    isZero(value) ? undefined : { value, place: placeIn(source, "kustomize", key) };
  const each = <T>(key: string, values: readonly T[]): Placed<T>[] =>
    values.map((value, index) => ({ value, place: placeIn(source, "kustomize", key, index) }));
  const isWanted = ({ value }: Placed<string>): boolean =>
    !kustomize.ignoreMissingComponents || tree.kind(joinPath(directory, value)) !== undefined;
  const labels = placed("commonLabels", kustomize.commonLabels);
  const includeTemplates = kustomize.labelIncludeTemplates;
  return {
    namespace: placed("namespace", kustomize.namespace),
    namePrefix: placed("namePrefix", kustomize.namePrefix),
    nameSuffix: placed("nameSuffix", kustomize.nameSuffix),
    patches: each("patches", kustomize.patches),
    components: each("components", kustomize.components).filter(isWanted),
    images: each("images", kustomize.images.map(imageEntry)),
    replicas: each("replicas", kustomize.replicas.map(replicaEntry)),
    commonAnnotations: placed("commonAnnotations", kustomize.commonAnnotations),
    ...(labels && kustomize.labelWithoutSelector
      ? { labels: [{ ...labels, value: { pairs: labels.value, includeTemplates } }] }
      : { commonLabels: labels }),
  };
}

/** `[old=]new[:tag][@digest]`, as `kustomize edit set image` takes it. */
function imageEntry(argument: string): Mapping {
  const equals = argument.indexOf("=");
  const [image = "", digest] = argument.slice(equals + 1).split("@");
  const colon = image.lastIndexOf(":");
  const [name, newTag] = colon > image.lastIndexOf("/") ? [image.slice(0, colon), image.slice(colon + 1)] : [image];
  const names = equals < 0 ? { name } : { name: argument.slice(0, equals), newName: name };
  return { ...names, ...(newTag && { newTag }), ...(digest && { digest }) };
}

/** Argo CD takes the count as a string too. */
function replicaEntry(entry: Value): Mapping {
  return { name: valueAt(entry, "name"), count: Number(valueAt(entry, "count")) };
}
