import { confined } from "../../../kustomize/confine.js";
import { listsNoResources } from "../../../kustomize/empty-resources.js";
import {
  type Build,
  EMPTY_BUILD,
  isUnresolvedText,
  parametersAt,
  type RenderContext,
  type Source,
  stateOf,
  type Unknown,
} from "../../../model/index.js";
import { fixedPart, joinPath, leavesRoot } from "../../../tree/paths.js";
import { similarPath } from "../../../tree/similar.js";
import type { KustomizeOptions, OverridingDirectory } from "../details.js";
import { buildOptions, isToolEnabled } from "../installation.js";
import { renderDirectory } from "./directory.js";
import { renderChart } from "./helm.js";
import { renderKustomize } from "./kustomize.js";
import { discoveredPlugin } from "./plugins.js";
import { repositoryTop } from "./repository.js";
import { type AppSource, detect, placeIn, withOverrides } from "./spec.js";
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
  const { tree } = context;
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
      isUnresolvedText(repoURL) ||
      typeof repositoryTop({ url: repoURL, revision: targetRevision, place }, context) === "string";
    return unseen({
      reason: "unresolved-path",
      reference: path,
      place,
      paths,
      reachesAll: paths.length === 0 && mayBeHere(),
    });
  }
  const top = repositoryTop({ url: repoURL, revision: targetRevision, path: joinPath(path), place }, context);
  if (typeof top !== "string") return unseen(top);

  const wanted = joinPath(top, path);
  const directory = tree.resolve(wanted) ?? wanted;
  if (leavesRoot(directory)) return unseen({ reason: "outside-root", reference: path, place });
  const kind = tree.kind(directory);
  if (kind === "submodule") return unseen({ reason: "submodule", reference: path, place });
  if (kind === undefined) {
    return {
      build: EMPTY_BUILD,
      source: { path, place, directory, state: "missing", suggestion: similarPath(tree, path, top) },
    };
  }
  if (kind !== "directory" || path.startsWith("/")) {
    const message = `the path ${path} is ${kind === "directory" ? "absolute" : "a file"}`;
    const failure = { message, place, remedy: "Name a directory, relative to the top of the repository." };
    return { build: { ...EMPTY_BUILD, failure }, source: { path, place, state: "failed" } };
  }

  const { source, files } = withOverrides(written, tree, directory);
  const content = renderContent(source, siblings, { top, directory }, context);
  const state = stateOf(content.build);
  const deliberate = state === "empty" && listsNoResources(tree, content.build);
  const { build: built, plugin, overriding, buildOptions: options } = content;
  const overrides = files.map((file) => ({ file, role: "other" as const }));
  const build = files.length > 0 ? { ...built, inputs: [...overrides, ...built.inputs] } : built;
  return { build, plugin, overriding, buildOptions: options, source: { path, place, directory, state, deliberate } };
}

function renderContent(
  source: AppSource,
  siblings: readonly AppSource[],
  location: { readonly top: string; readonly directory: string },
  context: RenderContext,
): SourceContent {
  const { directory } = location;
  const [explicit, second] = source.explicit;
  if (second) {
    const message = `the source has both a ${explicit} and a ${second} block`;
    const places = { place: placeIn(source, second), other: placeIn(source, explicit ?? second) };
    return { build: { ...EMPTY_BUILD, failure: { message, ...places, remedy: "Keep one: a source has one type." } } };
  }
  if (explicit === "plugin") return renderPlugin(source, source.spec.plugin.name || "plugin", directory, context);
  const discovered = explicit ? undefined : discoveredPlugin(context.tree, directory);
  if (discovered && !discovered.maybe) return renderPlugin(source, discovered.name, directory, context);

  const render = (): SourceContent => {
    const type = explicit ?? detect(context.tree, directory)?.type ?? "directory";
    if (type === "directory" || !isToolEnabled(context, type)) return renderDirectory(source, directory, context);
    if (type === "helm") return { build: renderChart(source, siblings, location, context) };
    // A plugin, or another version of kustomize, has options of its own.
    const options = discovered || source.spec.kustomize.version ? undefined : buildOptions(context);
    const built = renderKustomize(source, directory, context, options);
    return { build: location.top === "." ? confined(built, context) : built, buildOptions: options };
  };
  const content = render();
  if (!discovered) return content;
  // It is not known whether the plugin runs. Where the built-in tools get nothing, it presumably does.
  const isBarren = ["empty", "failed"].includes(stateOf(content.build));
  return isBarren ? renderPlugin(source, discovered.name, directory, context) : { ...content, plugin: true };
}

/** Most plugins wrap kustomize, so what a kustomization gives is assumed, beside an unknown for the rest. */
function renderPlugin(source: AppSource, name: string, directory: string, context: RenderContext): SourceContent {
  const hasKustomization = detect(context.tree, directory)?.type === "kustomize";
  const guess = hasKustomization ? renderKustomize(source, directory, context, undefined) : undefined;
  const seen = guess && !guess.failure ? guess : undefined;
  const unknown: Unknown = {
    reason: "plugin",
    reference: `${name} on ${directory}`,
    identity: `plugin on ${directory}`,
    place: placeIn(source, source.explicit.includes("plugin") ? "plugin" : "path"),
    hint: seen ? "Plugins are never run: its kustomization stands in for it." : "Plugins are never run.",
    paths: seen ? undefined : [directory],
    parameters: parametersAt(source.app, source.at, ["plugin"]),
    standInFailure: guess?.failure,
  };
  const resources = (seen?.resources ?? []).map((resource) => ({ ...resource, assumed: true }));
  const unknowns = [unknown, ...(seen?.unknowns ?? [])];
  return { build: { ...EMPTY_BUILD, resources, unknowns, inputs: guess?.inputs ?? [] }, plugin: true };
}
