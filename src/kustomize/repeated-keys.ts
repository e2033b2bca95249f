import { isDeepStrictEqual } from "node:util";
import { isMap, isScalar, isSeq, LineCounter, parseAllDocuments } from "yaml";
import { type Dropped, groupBy } from "../model/index.js";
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
