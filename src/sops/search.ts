import { goRegex, type Memo, remember, type Tree, UnreadableFile } from "../model/index.js";

const BINARY =
  /\.(?:png|jpe?g|gif|webp|ico|bmp|pdf|mp[34]|mov|webm|woff2?|ttf|otf|eot|zip|t?gz|bz2|xz|zst|7z|tar|jar|iso|img|exe|dll|so|wasm)$/i;

/** No one keeps a key or a Secret in more text than this, and decoding it would dwarf the rest of the run. */
const MOST_BYTES = 8 * 1024 * 1024;

const verdicts = (): Map<RegExp, Map<string, boolean>> => new Map();

/** The text files in which a pattern occurs. Each content is searched once for all revisions, if the pattern is a constant. */
export function filesMatching(tree: Tree, pattern: RegExp): string[] {
  const known = remember(tree.memo.table(verdicts), pattern, () => new Map<string, boolean>());
  return tree.files.filter((file) => {
    if (BINARY.test(file)) return false;
    try {
      return remember(known, tree.id(file), () => tree.size(file) <= MOST_BYTES && pattern.test(tree.read(file)));
    } catch (error) {
      if (error instanceof UnreadableFile) return false;
      throw error;
    }
  });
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
