import type { Tree } from "../model/index.js";
import { remember } from "../util/index.js";
import { type DocumentText, splitDocuments } from "./documents.js";

/** The lines and documents of a text, found once, so that a look-up does not cost as much as the file. */
export class TextIndex {
  readonly #lineStarts = [0];
  #documents?: readonly DocumentText[];

  constructor(readonly text: string) {
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) this.#lineStarts.push(end + 1);
  }

  get documents(): readonly DocumentText[] {
    this.#documents ??= splitDocuments(this.text);
    return this.#documents;
  }

  /** Lines count from 1. One that the text lacks starts at its end. */
  lineStart(line: number): number {
    return this.#lineStarts[line - 1] ?? this.text.length;
  }

  /** A line without its trailing white space. */
  line(line: number): string {
    return this.text.slice(this.lineStart(line), this.lineStart(line + 1)).trimEnd();
  }

  lineAt(offset: number): number {
    return countUpTo(this.#lineStarts, offset, (start) => start);
  }

  documentAt(offset: number): DocumentText | undefined {
    return this.documents[countUpTo(this.documents, offset, (document) => document.offset) - 1];
  }
}

const indexes = (): Map<string, TextIndex> => new Map();

export function indexOfText(tree: Tree, text: string): TextIndex {
  return remember(tree.memo.table(indexes), text, () => new TextIndex(text));
}

/** How many of the sorted items start at or before an offset. */
function countUpTo<T>(items: readonly T[], offset: number, startOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(items[middle] as T) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
