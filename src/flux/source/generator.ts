import picomatch from "picomatch";
import { nameOf, namespaceOf } from "../../kubernetes/manifest.js";
import {
  type Failure,
  type Memo,
  type Place,
  placeOf,
  type Resource,
  type Tree,
  type Unknown,
} from "../../model/index.js";
import { baseName, isInside, joinPath, pathBelow } from "../../tree/paths.js";
import { artifactGeneratorSpec, type CopyOperation } from "../spec.js";
import { type Artifact, artifactPath, unknownsAt } from "./artifact.js";
import type { Resolve } from "./resolve.js";
import { assemble, Staging } from "./staging.js";

/** One copy of an ArtifactGenerator, as source-watcher's `applyCopyOperation` makes it. */
interface Copy {
  readonly operation: CopyOperation;
  readonly pattern: string;
  /** The part of the pattern before its first wildcard. */
  readonly base: string;
  readonly destination: string;
  readonly source: Artifact;
  readonly place: Place;
}

const WILDCARD = /[*?[\]]/;

/** The ExternalArtifact that an ArtifactGenerator makes under a name. */
export function generateArtifact(generator: Resource, name: string, resolve: Resolve, memo: Memo): Artifact {
  const { sources, artifacts } = artifactGeneratorSpec(generator.manifest);
  const index = artifacts.findIndex((artifact) => artifact.name === name);
  const copies = (artifacts[index]?.copy ?? []).map((operation, position): Copy => {
    const [, alias, written = ""] = /^@([^/]*)\/(.*)$/.exec(operation.from) ?? [];
    const pattern = artifactPath(written);
    const segments = pattern.split("/");
    const wild = segments.findIndex((segment) => WILDCARD.test(segment));
    const base = wild < 0 ? pattern : joinPath(...segments.slice(0, wild));
    const place = placeOf(generator, "spec", "artifacts", index, "copy", position, "from");
    const reference = sources.find((source) => source.alias === alias) ?? { kind: "source", name: alias ?? "" };
    const source = resolve(reference, { namespace: namespaceOf(generator.manifest), path: base, place });
    return {
      operation,
      pattern,
      base,
      source,
      place,
      destination: artifactPath(operation.to.replace(/^@artifact\//, "")),
    };
  });

  const unseen = copies.flatMap((copy) =>
    unknownsOf(copy).map((unknown) => ({ directory: copy.destination, unknown })),
  );
  const trees = copies.map(({ source }) => source.tree);
  const { tree, unmatched } = assemble(
    memo,
    trees,
    copies.map(({ operation }) => operation),
    () => {
      const staging = new Staging(memo);
      const matched = copies.map((copy) => !copy.source.tree || applyCopy(staging, copy.source.tree, copy));
      return { tree: staging.tree(), unmatched: matched.indexOf(false) };
    },
  );
  const failure =
    copies.find(({ source }) => source.failure)?.source.failure ?? nothingToCopy(generator, copies[unmatched]);
  return { tree, unseen, failure };
}

function unknownsOf({ operation: { from, to, strategy }, source, base, place }: Copy): Unknown[] {
  if (`${from}${to}`.includes("${")) return [{ reason: "unresolved-path", reference: from, place }];
  return strategy === "Extract" ? [{ reason: "generator", reference: from, place }] : unknownsAt(source, base);
}

function nothingToCopy(generator: Resource, copy: Copy | undefined): Failure | undefined {
  if (!copy || unknownsOf(copy).length > 0) return undefined;
  const message = `ArtifactGenerator ${nameOf(generator.manifest)} finds nothing to copy from ${copy.operation.from}`;
  return { message, place: copy.place };
}

/** False if nothing matches, which fails the generator. */
function applyCopy(staging: Staging, tree: Tree, { operation, pattern, base, destination }: Copy): boolean {
  if (operation.strategy === "Extract") return true;
  const keeps = notExcluded(operation.exclude, base);
  const put = (path: string, target: string): void => {
    // A merge overlays one values file on another. The first stays: it holds the identity, if either does.
    const merges = operation.strategy === "Merge" && tree.kind(path) === "file" && staging.entries.has(target);
    if (!merges) staging.copy(tree, path, target, keeps);
  };

  if (!WILDCARD.test(pattern)) {
    const kind = tree.kind(pattern);
    const nests =
      kind !== "file" || operation.to.endsWith("/") || staging.entries.get(destination)?.kind === "directory";
    if (kind && (kind !== "file" || keeps(pattern)))
      put(pattern, nests ? joinPath(destination, baseName(pattern)) : destination);
    return kind !== undefined;
  }
  const stripped = pattern === joinPath(base, "**") ? base : ".";
  const matches = glob(tree, pattern).filter(keeps);
  for (const path of matches) put(path, joinPath(destination, pathBelow(stripped, path)));
  if (stripped === base) staging.mirror(destination, tree.origin(base));
  return matches.length > 0;
}

/** Go's `fs.Glob`, in which `**` is one level like `*`. Directories match too, and are copied whole. */
function glob(tree: Tree, pattern: string): string[] {
  return pattern.split("/").reduce(
    (directories, segment) => {
      const matches = picomatch(segment.replace(/\*+/g, "*"), {
        dot: true,
        nobrace: true,
        noextglob: true,
        nonegate: true,
      });
      return directories.flatMap((directory) => tree.list(directory).filter((path) => matches(baseName(path))));
    },
    ["."],
  );
}

/** An exclusion matches from the source's top, from the copied directory or, if it has no slash, the name alone. */
function notExcluded(patterns: readonly string[], base: string): (path: string) => boolean {
  const matchers = patterns.filter(Boolean).map((pattern) => ({
    matches: picomatch(pattern, { dot: true, noextglob: true, nonegate: true }),
    isName: !pattern.includes("/"),
  }));
  return (path) =>
    !matchers.some(
      ({ matches, isName }) =>
        matches(path) ||
        (isName && matches(baseName(path))) ||
        (isInside(path, base) && matches(pathBelow(base, path))),
    );
}
