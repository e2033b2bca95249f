import { namespaceOf } from "../../kubernetes/manifest.js";
import { overrideUnknowns } from "../../kustomize/build.js";
import { confined } from "../../kustomize/confine.js";
import { listsNoResources } from "../../kustomize/empty-resources.js";
import type { Overrides } from "../../kustomize/options.js";
import {
  type Build,
  EMPTY_BUILD,
  type Failure,
  isUnresolvedText,
  parametersAt,
  placeOf,
  type RenderContext,
  type Resource,
  type Source,
  stateOf,
  type Tree,
  type Unknown,
  withParameters,
} from "../../model/index.js";
import { localOrigin } from "../../tree/external.js";
import { fixedPart, joinPath, pathBelow } from "../../tree/paths.js";
import { similarPath } from "../../tree/similar.js";
import { walk } from "../../tree/views.js";
import { buildPath, overridesOf } from "./build.js";
import { artifactPath, unknownsAt } from "./source/artifact.js";
import { resolveArtifact } from "./source/resolve.js";
import { SourceView } from "./source/view.js";
import type { KustomizationSpec } from "./spec.js";
import { holdsUnresolvedVariable } from "./substitution/substitute.js";

/** What a Kustomization's `path` gives, before substitution. */
export interface RenderedPath {
  readonly build: Build;
  readonly source: Source;
}

export function renderPath(owner: Resource, spec: KustomizationSpec, context: RenderContext): RenderedPath {
  const place = placeOf(owner, "spec", "path");
  const written = { path: spec.path || ".", place };
  const unknown = (...unseen: Unknown[]): RenderedPath => {
    const parameters = parametersAt(owner, ["spec"], ["components", "commonMetadata"]);
    const given = unseen.map((it) => withParameters(it, parameters));
    const unknowns = overrideUnknowns(context.tree, given, overridesOf(owner, spec, context.tree, "."));
    return { build: { ...EMPTY_BUILD, unknowns }, source: { ...written, state: "unknown" } };
  };
  const failed = (failure: Failure): RenderedPath => ({
    build: { ...EMPTY_BUILD, failure },
    source: { ...written, state: "failed" },
  });
  if (isUnresolvedText(spec.path)) {
    const paths = fixedPart(spec.path, isUnresolvedText);
    return unknown({ reason: "unresolved-path", reference: spec.path, place, paths, reachesAll: paths.length === 0 });
  }

  const directory = artifactPath(spec.path);
  const asker = { namespace: namespaceOf(owner.manifest), path: directory, place };
  const artifact = resolveArtifact(spec.sourceRef, asker, context);
  const { tree, inputs } = artifact;
  const unseen = unknownsAt(artifact, directory);
  const kind = tree?.kind(directory);
  if (kind === "submodule") return unknown({ reason: "submodule", reference: spec.path, place });
  if (kind === undefined && unseen.length > 0) return unknown(...unseen);
  if (tree && kind === undefined) {
    return { build: EMPTY_BUILD, source: { ...written, state: "missing", suggestion: similarPath(tree, directory) } };
  }
  if (artifact.failure) return failed(artifact.failure);
  if (!tree || kind !== "directory") {
    return failed({ message: `${spec.path} is a file, but path must name a directory`, place });
  }

  const overrides = overridesOf(owner, spec, tree, directory);
  const open = buildPath({ tree, directory, repository: context.tree, place, overrides, remotes: context.settings });
  const built = tree instanceof SourceView && tree.origin(".") === "." ? confined(open, context) : open;
  if (built.failure && artifact.unseen.length > 0) return unknown(...artifact.unseen.map((part) => part.unknown));
  if (built.failure && mayBeToBlame(owner, overrides, built.failure)) {
    return unknown({
      reason: "unresolved-path",
      reference: spec.components.find(isUnresolvedText) ?? spec.path,
      place,
    });
  }
  const build = { ...built, unknowns: [...unseen, ...built.unknowns], inputs: [...inputs, ...built.inputs] };
  const state = stateOf(build);
  const deliberate = state === "empty" && listsNoResources(context.tree, build);
  return { build, source: { ...written, directory: repositoryDirectory(tree, directory), state, deliberate } };
}

/** Whether the build stops at a patch or a component that holds a variable which the parent could not resolve. */
function mayBeToBlame(owner: Resource, { patches = [], components = [] }: Overrides, failure: Failure): boolean {
  return [...patches, ...components].some(
    ({ value, place }) => place.file === failure.place.file && holdsUnresolvedVariable(owner, JSON.stringify(value)),
  );
}

/** A directory of a generated artifact is one of the repository only if it is a plain copy of it. */
function repositoryDirectory(tree: Tree, directory: string): string | undefined {
  const origin = localOrigin(tree, directory);
  if (origin === undefined || tree instanceof SourceView) return origin;
  const isCopied = (path: string): boolean => tree.origin(path) === joinPath(origin, pathBelow(directory, path));
  return walk(tree, directory).every(isCopied) ? origin : undefined;
}
