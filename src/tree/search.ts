import type { Tree } from "../model/index.js";
import { groupBy, remember } from "../util/index.js";
import { textOf } from "./text.js";

const MANIFEST = /\.(?:ya?ml|json|gotmpl)$/;
const BINARY =
  /\.(?:png|jpe?g|gif|webp|ico|bmp|pdf|mp[34]|mov|webm|woff2?|ttf|otf|eot|zip|t?gz|bz2|xz|zst|7z|tar|jar|iso|img|exe|dll|so|wasm)$/i;

/** No one keeps a key or a Secret in more text than this, and decoding it would dwarf the rest of the run. */
const MOST_BYTES = 8 * 1024 * 1024;

/** A text, searched once for all the files and revisions that have it. */
interface SearchedText {
  readonly text: string;
  readonly number: number;
}

interface Copies {
  readonly content: SearchedText;
  readonly files: readonly string[];
}

interface Searches {
  /** For each search, by the number of the content. */
  readonly verdicts: Map<string | RegExp, boolean[]>;
  readonly contents: Map<string, SearchedText>;
  readonly manifests: WeakMap<Tree, Copies[]>;
  readonly texts: WeakMap<Tree, Copies[]>;
}

const searches = (): Searches => ({
  verdicts: new Map(),
  contents: new Map(),
  manifests: new WeakMap(),
  texts: new WeakMap(),
});

/** The YAML, JSON and template files that hold a text, sorted. */
export function manifestsWith(tree: Tree, needle: string): string[] {
  const copies = remember(tree.memo.table(searches).manifests, tree, () =>
    copiesAmong(tree, (file) => MANIFEST.test(file)),
  );
  return search(tree, copies, needle, (text) => text.includes(needle));
}

/** The text files in which a pattern occurs, sorted. The pattern must be a constant. */
export function filesMatching(tree: Tree, pattern: RegExp): string[] {
  const copies = remember(tree.memo.table(searches).texts, tree, () =>
    copiesAmong(tree, (file) => !BINARY.test(file), MOST_BYTES),
  );
  return search(tree, copies, pattern, (text) => pattern.test(text));
}

function copiesAmong(tree: Tree, isWanted: (file: string) => boolean, mostBytes?: number): Copies[] {
  const { contents } = tree.memo.table(searches);
  return Array.from(groupBy(tree.files.filter(isWanted), (file) => tree.id(file)))
    .filter(([, [file]]) => mostBytes === undefined || tree.size(file) <= mostBytes)
    .map(([id, files]) => ({
      files,
      content: remember(contents, id, () => ({ text: textAmong(tree, files), number: contents.size })),
    }));
}

/** On disk, one copy may be unreadable, or checked out as UTF-16. */
function textAmong(tree: Tree, files: readonly [string, ...string[]]): string {
  const isText = (text: string): boolean => text !== "" && !text.includes("\0");
  return textOf(tree, files.find((file) => isText(textOf(tree, file))) ?? files[0]);
}

function search(
  tree: Tree,
  copies: readonly Copies[],
  key: string | RegExp,
  test: (text: string) => boolean,
): string[] {
  const verdicts = remember(tree.memo.table(searches).verdicts, key, () => []);
  const found: string[] = [];
  for (const { content, files } of copies) {
    verdicts[content.number] ??= test(content.text);
    if (verdicts[content.number]) for (const file of files) found.push(file);
  }
  return found.sort();
}
