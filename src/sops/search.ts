import { goRegex, type Memo, remember, type Tree } from "../model/index.js";
import { textOf } from "../tree/text.js";

const BINARY =
  /\.(?:png|jpe?g|gif|webp|ico|bmp|pdf|mp[34]|mov|webm|woff2?|ttf|otf|eot|zip|t?gz|bz2|xz|zst|7z|tar|jar|iso|img|exe|dll|so|wasm)$/i;

/** No one keeps a key or a Secret in more text than this, and decoding it would dwarf the rest of the run. */
const MOST_BYTES = 8 * 1024 * 1024;

const verdicts = (): Map<RegExp, Map<string, boolean>> => new Map();

/** The text files in which a pattern occurs. Each content is searched once for all revisions, if the pattern is a constant. */
export function filesMatching(tree: Tree, pattern: RegExp): string[] {
  const known = remember(tree.memo.table(verdicts), pattern, () => new Map<string, boolean>());
  const matches = (file: string): boolean => tree.size(file) <= MOST_BYTES && pattern.test(textOf(tree, file));
  return tree.files.filter((file) => !BINARY.test(file) && remember(known, tree.id(file), () => matches(file)));
}

type Search = (text: string) => boolean;

const searches = (): Map<string, Search | undefined> => new Map();

/** Go's unanchored search for a pattern from the repository. Undefined if Go would refuse the pattern. */
export function searchFor(pattern: string, memo: Memo): Search | undefined {
  return remember(memo.table(searches), pattern, () => {
    const regex = goRegex(pattern);
    const answers = new Map<string, boolean>();
    return regex && ((text) => remember(answers, text, () => regex.matcher(text).find()));
  });
}
