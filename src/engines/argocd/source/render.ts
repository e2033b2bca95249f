import { confined } from "../../../kustomize/confine.js";
import { listsNoResources } from "../../../kustomize/empty-resources.js";
import {
  type Build,
  EMPTY_BUILD,
  type Input,
  isUnresolvedText,
  parametersAt,
  type RenderContext,
  type Source,
  stateOf,
  type Unknown,
} from "../../../model/index.js";
import { localOrigin } from "../../../tree/external.js";
import { fixedPart, joinPath, leavesRoot } from "../../../tree/paths.js";
import { similarPath } from "../../../tree/similar.js";
import type { KustomizeOptions, OverridingDirectory } from "../details.js";
import { buildOptions, isToolEnabled } from "../installation.js";
import { renderDirectory } from "./directory.js";
import { renderChart } from "./helm.js";
import { renderKustomize } from "./kustomize.js";
import { discoveredPlugin } from "./plugins.js";
import { localTop, openRepository } from "./repository.js";
import { type AppSource, detect, placeIn, type SourceDirectory, sourceName, withOverrides } from "./spec.js";
import { unseenSource } from "./unknowns.js";

interface SourceContent {
  readonly build: Build;
  readonly overriding?: OverridingDirectory;
  readonly buildOptions?: KustomizeOptions;
  /** A plugin may run, and so may decrypt. */
  readonly plugin?: boolean;
}

export interface RenderedSource extends SourceContent {
  readonly source: Source;
}

/** One of an Application's sources. `siblings` are all of them, which its Helm values may refer to. */
export function renderSource(
  written: AppSource,
  siblings: readonly AppSource[],
  context: RenderContext,
): RenderedSource {
  const { repoURL, path, chart, targetRevision } = written.spec;
  const place = placeIn(written, chart ? "chart" : "path");
  const unseen = (unknown: Unknown): RenderedSource => ({
    build: unseenSource(unknown, written, siblings, context),
    source: { path, place, state: "unknown" },
  });
  if (chart) {
    const build = renderChart(written, siblings, undefined, context);
    return { build, source: { path: chart, place, state: stateOf(build) } };
  }
  if (isUnresolvedText(path)) {
    const paths = fixedPart(path, isUnresolvedText);
    const mayBeHere = (): boolean =>
      isUnresolvedText(repoURL) || localTop({ url: repoURL, revision: targetRevision, place }, context) !== undefined;
    return unseen({
      reason: "unresolved-path",
      reference: path,
      place,
      paths,
      reachesAll: paths.length === 0 && mayBeHere(),
    });
  }
  const version = placeIn(written, "targetRevision");
  const repository = openRepository(
    { url: repoURL, revision: targetRevision, path: joinPath(path), place, version },
    context,
  );
  if ("reason" in repository) return unseen(repository);
  const { tree, top, input } = repository;

  const wanted = joinPath(top, path);
  const directory = tree.resolve(wanted) ?? wanted;
  if (leavesRoot(directory)) return unseen({ reason: "outside-root", reference: path, place });
  const kind = tree.kind(directory);
  if (kind === "submodule") return unseen({ reason: "submodule", reference: path, place });
  if (kind === undefined) {
    return {
      build: EMPTY_BUILD,
      source: {
        path,
        place,
        directory: localOrigin(tree, directory),
        state: "missing",
        suggestion: similarPath(tree, path, top),
      },
    };
  }
  if (kind !== "directory" || path.startsWith("/")) {
    const message = `the path ${path} is ${kind === "directory" ? "absolute" : "a file"}`;
    const failure = { message, place, remedy: "Name a directory, relative to the top of the repository." };
    return { build: { ...EMPTY_BUILD, failure }, source: { path, place, state: "failed" } };
  }

  const { source, files } = withOverrides(written, tree, directory);
  const content = renderContent(source, siblings, { tree, top, directory }, context);
  const state = stateOf(content.build);
  const deliberate = state === "empty" && listsNoResources(context.tree, content.build);
  const { build: built, plugin, overriding, buildOptions: options } = content;
  const read = [...(input ? [input] : []), ...files.map((file): Input => ({ file: tree.origin(file), role: "other" }))];
  const build = read.length > 0 ? { ...built, inputs: [...read, ...built.inputs] } : built;
  return {
    build,
    plugin,
    overriding,
    buildOptions: options,
    source: { path, place, directory: localOrigin(tree, directory), state, deliberate },
  };
}

function renderContent(
  source: AppSource,
  siblings: readonly AppSource[],
  location: SourceDirectory,
  context: RenderContext,
): SourceContent {
  const { tree, directory } = location;
  const [explicit, second] = source.explicit;
  if (second) {
    const message = `the source has both a ${explicit} and a ${second} block`;
    const places = { place: placeIn(source, second), other: placeIn(source, explicit ?? second) };
    return { build: { ...EMPTY_BUILD, failure: { message, ...places, remedy: "Keep one: a source has one type." } } };
  }
  if (explicit === "plugin") return renderPlugin(source, source.spec.plugin.name || "plugin", location, context);
  const discovered = explicit ? undefined : discoveredPlugin(context.tree, location);
  if (discovered && !discovered.maybe) return renderPlugin(source, discovered.name, location, context);

  const render = (): SourceContent => {
    const type = explicit ?? detect(tree, directory)?.type ?? "directory";
    if (type === "directory" || !isToolEnabled(context, type)) return renderDirectory(source, location, context);
    if (type === "helm") return { build: renderChart(source, siblings, location, context) };
    // A plugin, or another version of kustomize, has options of its own.
    const options = discovered || source.spec.kustomize.version ? undefined : buildOptions(context);
    const built = renderKustomize(source, location, context, options);
    return { build: tree.origin(location.top) === "." ? confined(built, context) : built, buildOptions: options };
  };
  const content = render();
  if (!discovered) return content;
  // It is not known whether the plugin runs. Where the built-in tools get nothing, it presumably does.
  const isBarren = ["empty", "failed"].includes(stateOf(content.build));
  return isBarren ? renderPlugin(source, discovered.name, location, context) : { ...content, plugin: true };
}

/** Most plugins wrap kustomize, so what a kustomization gives is assumed, beside an unknown for the rest. */
function renderPlugin(
  source: AppSource,
  name: string,
  location: SourceDirectory,
  context: RenderContext,
): SourceContent {
  const directory = sourceName(source, location);
  const hasKustomization = detect(location.tree, location.directory)?.type === "kustomize";
  if (hasKustomization && context.settings.kustomizePlugins.some((listed) => listed === name || listed === "*"))
    return { build: renderKustomize(source, location, context, undefined) };
  const guess = hasKustomization ? renderKustomize(source, location, context, undefined) : undefined;
  const seen = guess && !guess.failure ? guess : undefined;
  const unknown: Unknown = {
    reason: "plugin",
    plugin: hasKustomization ? name : undefined,
    reference: `${name} on ${directory}`,
    identity: `plugin on ${directory}`,
    place: placeIn(source, source.explicit.includes("plugin") ? "plugin" : "path"),
    hint: hasKustomization
      ? `Plugins are never run. If it only builds the kustomization, add to the config: argocd: { plugins: { ${JSON.stringify(name)}: kustomize build } }`
      : undefined,
    paths: seen ? undefined : [directory],
    parameters: parametersAt(source.app, source.at, ["plugin"]),
    standInFailure: guess?.failure,
  };
  const resources = (seen?.resources ?? []).map((resource) => ({ ...resource, assumed: true }));
  const unknowns = [unknown, ...(seen?.unknowns ?? [])];
  return { build: { ...EMPTY_BUILD, resources, unknowns, inputs: guess?.inputs ?? [] }, plugin: true };
}
