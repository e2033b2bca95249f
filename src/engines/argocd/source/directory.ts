import { isKsopsGenerator } from "../../../kubernetes/kinds.js";
import { isKustomizationFile } from "../../../kustomize/file-name.js";
import {
  type Build,
  concatBuilds,
  type Dropped,
  EMPTY_BUILD,
  parametersAt,
  type RenderContext,
  type Tree,
  type Unknown,
} from "../../../model/index.js";
import { globMatcher } from "../../../tree/glob.js";
import { baseName, joinPath, leavesRoot, pathBelow } from "../../../tree/paths.js";
import { textOf } from "../../../tree/text.js";
import { walk } from "../../../tree/views.js";
import type { OverridingDirectory } from "../details.js";
import { isAtLeast } from "../installation.js";
import { isZero } from "../schema.js";
import { jsonnetImports } from "./jsonnet.js";
import { readManifestFile, refusal } from "./manifest-file.js";
import { type AppSource, detect, placeIn, type SourceDirectory, sourceName } from "./spec.js";

const EXTENSION = /\.(yaml|yml|json|jsonnet)$/;
const SKIP_MARKER = "+argocd:skip-file-rendering";

/** A source of plain manifests, and what its `directory` block hides, if anything. */
export function renderDirectory(
  source: AppSource,
  location: SourceDirectory,
  context: RenderContext,
): { build: Build; overriding?: OverridingDirectory } {
  const { tree, directory } = location;
  const paths = selectedPaths(source, location, context);
  const builds = paths.map((path) => readEntry(tree, path, source, directory));
  const resources = builds.flatMap((build) => build.resources);
  const whole = concatBuilds(builds);
  const failure = whole.failure ?? resources.map(refusal).find(Boolean);
  const build = failure ? { ...whole, resources: [], failure } : whole;

  const hidden = paths.filter((path) => isKustomizationFile(path) || baseName(path) === "Chart.yaml");
  const generators = resources.filter(({ manifest }) => isKsopsGenerator(manifest)).map(({ origin }) => origin.place);
  if (!source.explicit.includes("directory") || hidden.length + generators.length === 0) return { build };

  const place = placeIn(source, "directory");
  const fails = failure !== undefined || generators.length > 0;
  const zero = isZero(source.spec.directory);
  const detected = detect(tree, directory)?.file;
  const overriding = {
    place,
    directory: tree.origin(directory),
    zero,
    detected: detected && tree.origin(detected),
    hidden: hidden.map((path) => tree.origin(path)),
    generators,
    fails,
  };
  const message = `the directory block makes Argo CD apply the files in ${directory} as they are`;
  const stuck: Build = { ...build, resources: [], failure: { message, place, cause: "directory" } };
  return { build: fails ? stuck : build, overriding };
}

function selectedPaths({ spec }: AppSource, { tree, directory }: SourceDirectory, context: RenderContext): string[] {
  const { recurse, include, exclude } = spec.directory;
  const included = include ? globMatcher(include, "directory") : () => true;
  const excluded = exclude ? globMatcher(exclude, "directory") : () => false;
  const isMarked = (path: string): boolean =>
    EXTENSION.test(path) && textOf(tree, tree.resolve(path) ?? path).includes(SKIP_MARKER) && isAtLeast(context, "3.1");
  return walk(tree, directory, () => recurse).filter((path) => {
    if (tree.kind(path) === "submodule") return recurse;
    const relative = pathBelow(directory, path);
    return tree.kind(path) !== "directory" && included(relative) && !excluded(relative) && !isMarked(path);
  });
}

function readEntry(tree: Tree, path: string, source: AppSource, directory: string): Build {
  const { disableExtensionFilter, jsonnet } = source.spec.directory;
  const unknown = (fields: Pick<Unknown, "reason" | "paths" | "parameters">): Build => ({
    ...EMPTY_BUILD,
    unknowns: [
      {
        reference: tree.origin(path),
        identity: sourceName(source, { tree, top: ".", directory: path }),
        place: placeIn(source, "path"),
        ...fields,
      },
    ],
  });
  if (tree.kind(path) === "submodule") return unknown({ reason: "submodule" });
  if (!disableExtensionFilter && !EXTENSION.test(path)) return { ...EMPTY_BUILD, dropped: misnamed(tree, path) };
  const file = tree.resolve(path);
  if (file !== undefined && leavesRoot(file)) return unknown({ reason: "outside-root" });
  if (file === undefined || tree.kind(file) !== "file") return EMPTY_BUILD;
  if (path.endsWith(".jsonnet")) {
    const searched = [directory, ...jsonnet.libs].map((read) => joinPath(read));
    return unknown({
      reason: "jsonnet",
      parameters: parametersAt(source.app, [...source.at, "directory"], ["jsonnet"]),
      paths: [...searched, ...jsonnetImports(tree, file, searched)].map((read) => tree.origin(read)),
    });
  }
  return { ...readManifestFile(tree, file), inputs: [{ file: tree.origin(file), role: "resource" }] };
}

/** Extensions are matched in lower case only. */
function misnamed(tree: Tree, file: string): Dropped[] {
  if (!/\.ya?ml$/i.test(file) || !/^kind:/m.test(textOf(tree, file))) return [];
  const suggestion = baseName(file).replace(/\.\w+$/, (extension) => extension.toLowerCase());
  return [{ cause: "extension", place: { file: tree.origin(file) }, name: tree.origin(file), suggestion }];
}
