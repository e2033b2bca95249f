import { type Value, valueAt } from "../../../util/index.js";
import { parseYaml } from "../../../yaml/parse.js";

// Flux prints each object as YAML, substitutes in that text and parses it again. The author's quotes are gone by
// then: what a value may do to a string depends on the style that Go's printer picks for it.

const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;

export interface PrintedScalar {
  readonly text: string;
  /** The value that the text stands for once substituted, or undefined if it is no longer YAML. */
  read(substituted: string, file: string): Value | undefined;
}

/** `inList` says that the scalar is an item, where more may follow the indicator than after a key. */
export function printScalar(value: string, inList: boolean): PrintedScalar {
  const read: PrintedScalar["read"] = (text, file) => {
    if (isSurelyText(text)) return text;
    const { documents } = parseYaml(inList ? `- ${text}` : `0: ${text}`, file, "kubernetes");
    return valueAt(documents[0], 0);
  };
  if (UNPRINTABLE.test(value) || (value.includes("\n") && / (?:\n|$)/.test(value)))
    return { text: JSON.stringify(value), read };
  if (value.includes("\n")) return { text: value, read: (text) => text };
  return { text: NOT_PLAIN.test(value) ? `'${value.replaceAll("'", "''")}'` : value, read };
}

/** Most results are words, names or URLs, which need no parser. No keyword of YAML has more than five letters. */
function isSurelyText(text: string): boolean {
  return text.length > 5 && /^(?:[a-zA-Z/]|\.\/)/.test(text) && !NOT_PLAIN.test(text) && !UNPRINTABLE.test(text);
}
