import { groupBy, remember, type Tree } from "../model/index.js";
import { textOf } from "./text.js";

const MANIFEST = /\.(?:ya?ml|json|gotmpl)$/;
const BINARY =
  /\.(?:png|jpe?g|gif|webp|ico|bmp|pdf|mp[34]|mov|webm|woff2?|ttf|otf|eot|zip|t?gz|bz2|xz|zst|7z|tar|jar|iso|img|exe|dll|so|wasm)$/i;

/** No one keeps a key or a Secret in more text than this, and decoding it would dwarf the rest of the run. */
const MOST_BYTES = 8 * 1024 * 1024;

/** A text, searched once for all the files and revisions that have it. */
interface Content {
  readonly text: string;
  /** By the number of the search. */
  readonly verdicts: boolean[];
}

interface Copies {
  readonly content: Content;
  readonly files: readonly string[];
}

interface Searches {
  readonly numbers: Map<string | RegExp, number>;
  readonly contents: Map<string, Content>;
  readonly manifests: WeakMap<Tree, Copies[]>;
  readonly texts: WeakMap<Tree, Copies[]>;
}

const searches = (): Searches => ({
  numbers: new Map(),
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
    copiesAmong(tree, (file) => !BINARY.test(file) && tree.size(file) <= MOST_BYTES),
  );
  return search(tree, copies, pattern, (text) => pattern.test(text));
}

function copiesAmong(tree: Tree, isWanted: (file: string) => boolean): Copies[] {
  const { contents } = tree.memo.table(searches);
  const copies: Copies[] = [];
  groupBy(tree.files.filter(isWanted), (file) => tree.id(file)).forEach((files, id) => {
    copies.push({ files, content: remember(contents, id, () => ({ text: textOf(tree, files[0]), verdicts: [] })) });
  });
  return copies;
}

function search(
  tree: Tree,
  copies: readonly Copies[],
  key: string | RegExp,
  test: (text: string) => boolean,
): string[] {
  const { numbers } = tree.memo.table(searches);
  const number = remember(numbers, key, () => numbers.size);
  const found = copies.filter(({ content: { text, verdicts } }) => {
    verdicts[number] ??= test(text);
    return verdicts[number];
  });
  return found.flatMap(({ files }) => files).sort();
}
