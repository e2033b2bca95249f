import { type Value, valueAt } from "../../model/index.js";
import { parseYaml } from "../../yaml/parse.js";

// Flux prints each object as YAML, substitutes in that text and parses it again. The author's quotes are gone by
// then: what a value may do to a string depends on the style that Go's printer picks for it.

const UNPRINTABLE = /[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;
/** Reads back as the same string, so there is no need to parse it. */
const SURELY_TEXT = /^[a-zA-Z][\w./@-]{5,}$/;

export interface PrintedScalar {
  readonly text: string;
  /** The value that the text stands for once substituted, or undefined if it is no longer YAML. */
  read(substituted: string, file: string): Value | undefined;
}

export function printScalar(value: string): PrintedScalar {
  if (UNPRINTABLE.test(value) || (value.includes("\n") && / (?:\n|$)/.test(value))) {
    return { text: JSON.stringify(value), read: readValue };
  }
  if (value.includes("\n")) return { text: value, read: (substituted) => substituted };
  return { text: NOT_PLAIN.test(value) ? `'${value.replaceAll("'", "''")}'` : value, read: readValue };
}

function readValue(text: string, file: string): Value | undefined {
  return SURELY_TEXT.test(text) ? text : valueAt(parseYaml(`value: ${text}`, file, "kubernetes").documents[0], "value");
}
