import { goRegex, type Memo, remember } from "../../util/index.js";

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
