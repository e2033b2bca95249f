import { isDeepStrictEqual } from "node:util";
import { isMap, isScalar, isSeq, LineCounter, type Pair, parseAllDocuments, visit } from "yaml";
import { type Dropped, groupBy, type Mapping } from "../model/index.js";
import { withJoinedContinuations } from "../yaml/continuations.js";
import type { Source } from "./site.js";

/** The lists of a kustomization that lose entries because a later key of the same name replaces them. */
export function repeatedLists({ text, place }: Source): Dropped[] {
  const lineCounter = new LineCounter();
  const contents = parseAllDocuments(text, { uniqueKeys: false, lineCounter, logLevel: "silent" })[0]?.contents;
  const lists = (isMap(contents) ? contents.items : []).flatMap(({ key, value }) => {
    if (!isScalar(key)) return [];
    const entries = isSeq(value) ? (value.toJSON() as unknown[]) : [];
    return [{ name: String(key.value), line: lineCounter.linePos(key.range?.[0] ?? 0).line, entries }];
  });
  return [...groupBy(lists, ({ name }) => name).values()].flatMap((repeats) => {
    const kept = repeats.at(-1)?.entries ?? [];
    return repeats
      .slice(0, -1)
      .filter(({ entries }) => entries.some((entry) => !kept.some((other) => isDeepStrictEqual(entry, other))))
      .map(
        ({ name, line }): Dropped => ({ cause: "repeated-key", name, place: { file: place.file, line, column: 1 } }),
      );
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
  const nameOf = ({ key }: Pair): string => (isScalar(key) ? String(key.value) : "");
  const documents = parseAllDocuments(withJoinedContinuations(text), { uniqueKeys: false, schema: "failsafe" });
  return documents.map((document) => {
    const metadata = document.get("metadata");
    const forgiven = isMap(metadata) ? metadata.items.filter((pair) => nameOf(pair) === "annotations") : [];
    const offsets: number[] = [];
    visit(document, {
      Pair: (_, pair) => (forgiven.includes(pair) ? visit.SKIP : undefined),
      Map: (_, { items }) => {
        for (const [, second] of groupBy(items, nameOf).values()) {
          if (second && !forgiven.includes(second) && isScalar(second.key)) offsets.push(second.key.range?.[0] ?? 0);
        }
      },
    });
    const mappings = forgiven.toReversed().map(({ value }) => (isMap(value) ? value.toJS(document) : {}));
    return {
      line: offsets.length > 0 ? text.slice(0, Math.min(...offsets)).split("\n").length : undefined,
      annotations: forgiven.length > 1 ? Object.assign({}, ...mappings) : undefined,
    };
  });
}
