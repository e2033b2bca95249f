import type { Dropped } from "../../model/index.js";
import { groupBy, isSameValue, listAt, type Mapping, mappingAt } from "../../util/index.js";
import { splitDocuments } from "../../yaml/documents.js";
import { type Outline, outlineOf, type Pair } from "../../yaml/outline.js";
import type { YamlText } from "./loader.js";

/** The lists of a kustomization that lose entries because a later key of the same name replaces them. */
export function repeatedLists({ text, place }: YamlText): Dropped[] {
  return byKey(outlineOf(text)).flatMap((repeats) => {
    const kept = listAt(repeats.at(-1)?.value?.value);
    return repeats
      .slice(0, -1)
      .filter(({ value }) => listAt(value?.value).some((entry) => !kept.some((other) => isSameValue(entry, other))))
      .map(({ key }): Dropped => {
        const line = lineAt(text, key.start);
        return { cause: "repeated-key", name: String(key.value), place: { file: place.file, line, column: 1 } };
      });
  });
}

/** What comes of the repeated keys in one document of a resource file. */
export interface Repeats {
  /** The line of the first that stops the build. */
  readonly line?: number;
  /** Kustomize rewrites an object's annotations, and so merges repeats of them: the earlier mapping wins. */
  readonly annotations?: Mapping;
}

export function repeatsIn(text: string): Repeats[] {
  return splitDocuments(text).map((document) => {
    const top = outlineOf(document.text);
    const metadata = top?.pairs.find(({ key }) => key.value === "metadata")?.value;
    const forgiven = metadata?.pairs.filter(({ key }) => key.value === "annotations") ?? [];
    const offsetsIn = (node: Outline | undefined): number[] => {
      const groups = byKey(node).filter(([first]) => !forgiven.includes(first));
      const below = [...groups.flat().map(({ value }) => value), ...(node?.items ?? [])];
      return [...groups.flatMap(([, second]) => second?.key.start ?? []), ...below.flatMap(offsetsIn)];
    };
    const [first] = offsetsIn(top).sort((a, b) => a - b);
    const mappings = forgiven.toReversed().map(({ value }) => mappingAt(value?.value));
    return {
      line: first === undefined ? undefined : lineAt(text, document.offset + first),
      annotations: forgiven.length > 1 ? Object.assign({}, ...mappings) : undefined,
    };
  });
}

function byKey(node: Outline | undefined): [Pair, ...Pair[]][] {
  return [...groupBy(node?.pairs ?? [], ({ key }) => key.value).values()];
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
