import { nameOf, namespaceOf } from "../../../kubernetes/manifest.js";
import { type Failure, type Place, placeOf, type Resource, type Tree, type Unknown } from "../../../model/index.js";
import { baseName, joinPath } from "../../../tree/paths.js";
import { goRegex, type KeyPath, type Memo } from "../../../util/index.js";
import { artifactGeneratorSpec, type CopyOperation } from "../spec.js";
import { artifactPath, type Resolve, type SourceArtifact, unknownsAt } from "./artifact.js";
import { applyCopy, type Copy } from "./copy.js";
import { assemble, Staging } from "./staging.js";

/** Where `@alias/pattern` leads. */
interface CopySource {
  readonly source: SourceArtifact;
  readonly pattern: string;
  /** The part of the pattern before its first wildcard. */
  readonly base: string;
  readonly place: Place;
}

type Captures = ReadonlyMap<string, string>;

const CAPTURE = /\{(\w+)\}/g;

/** Whether an ArtifactGenerator makes, or may make, an artifact of this name. */
export function mayGenerate({ manifest }: Resource, namespace: string, name: string): boolean {
  const { artifacts, pathPattern } = artifactGeneratorSpec(manifest);
  return namespaceOf(manifest) === namespace && (!!pathPattern || artifacts.some((artifact) => artifact.name === name));
}

/** The ExternalArtifact that an ArtifactGenerator makes under a name, if it does. */
export function generateArtifact(
  generator: Resource,
  name: string,
  resolve: Resolve,
  memo: Memo,
): SourceArtifact | undefined {
  const { sources, artifacts, pathPattern } = artifactGeneratorSpec(generator.manifest);
  const select = (expression: string, ...path: KeyPath): CopySource => {
    const [, alias = "", written = ""] = /^@([^/]*)\/(.*)$/.exec(expression) ?? [];
    const pattern = artifactPath(written);
    const segments = pattern.split("/");
    const wild = segments.findIndex((segment) => /[*?[\]{]/.test(segment));
    const base = wild < 0 ? pattern : joinPath(...segments.slice(0, wild));
    const place = placeOf(generator, "spec", ...path);
    const reference = sources.find((source) => source.alias === alias) ?? { kind: "source", name: alias };
    return {
      source: resolve(reference, { namespace: namespaceOf(generator.manifest), path: base, place }),
      pattern,
      base,
      place,
    };
  };

  for (const captures of pathPattern ? discover(select(pathPattern, "pathPattern"), memo) : [new Map()]) {
    const fill = (text: string): string => text.replace(CAPTURE, (whole, key) => captures.get(key) ?? whole);
    const index = artifacts.findIndex((artifact) => fill(artifact.name).toLowerCase() === name.toLowerCase());
    const copies = artifacts[index]?.copy.map((written, position) => {
      const operation: CopyOperation = { ...written, from: fill(written.from), to: fill(written.to) };
      const destination = artifactPath(operation.to.replace(/^@artifact\//, ""));
      return { ...select(operation.from, "artifacts", index, "copy", position, "from"), operation, destination };
    });
    if (copies) return copied(generator, copies, memo);
  }
  return undefined;
}

/** What `{name}` stands for in each directory that a `pathPattern` matches. */
function discover({ source: { tree }, pattern }: CopySource, memo: Memo): Captures[] {
  if (!tree) return [];
  return assemble(memo, [tree], pattern, () => {
    let found = [{ directory: ".", captures: new Map<string, string>() }];
    for (const segment of pattern.split("/")) {
      found = found.flatMap(({ directory, captures }) =>
        matching(tree, directory, segment).map((match) => ({
          ...match,
          captures: new Map([...captures, ...match.captures]),
        })),
      );
    }
    return found.map(({ captures }) => captures);
  });
}

function matching(tree: Tree, parent: string, segment: string): { directory: string; captures: Captures }[] {
  const names = Array.from(segment.matchAll(CAPTURE), ([, name = ""]) => name);
  const pattern = goRegex(`\\Q${segment.replace(CAPTURE, "\\E(.+)\\Q").replaceAll("*", "\\E.*\\Q")}\\E`);
  return tree.list(parent).flatMap((directory) => {
    const matcher = pattern?.matcher(baseName(directory));
    if (tree.kind(directory) !== "directory" || !matcher?.matches()) return [];
    return { directory, captures: new Map(names.map((name, index) => [name, matcher.group(index + 1) ?? ""])) };
  });
}

function copied(generator: Resource, copies: readonly (Copy & CopySource)[], memo: Memo): SourceArtifact {
  const unseen = copies.flatMap((copy) =>
    unknownsOf(copy).map((unknown) => ({ directory: copy.destination, unknown })),
  );
  const trees = copies.map(({ source }) => source.tree);
  const operations = copies.map(({ operation }) => operation);
  const { tree, matched } = assemble(memo, trees, operations, () => {
    const staging = new Staging(memo);
    const matched = copies.map((copy) => !copy.source.tree || applyCopy(staging, copy.source.tree, copy));
    return { tree: staging.tree(), matched };
  });
  const unmatched = copies.find((copy, index) => !matched[index] && unknownsOf(copy).length === 0);
  const nothingToCopy: Failure | undefined = unmatched && {
    message: `ArtifactGenerator ${nameOf(generator.manifest)} finds nothing to copy from ${unmatched.operation.from}`,
    place: unmatched.place,
  };
  return { tree, unseen, failure: copies.find(({ source }) => source.failure)?.source.failure ?? nothingToCopy };
}

function unknownsOf({ operation: { from, to, strategy }, source, base, place }: Copy & CopySource): Unknown[] {
  if (`${from}${to}`.includes("${")) return [{ reason: "unresolved-path", reference: from, place }];
  return strategy === "Extract" ? [{ reason: "generator", reference: from, place }] : unknownsAt(source, base);
}
