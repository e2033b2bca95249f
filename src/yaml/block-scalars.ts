import type yaml from "js-yaml";
import type { Dialect } from "./schema.js";

export type Listener = (event: yaml.EventType, state: yaml.State) => void;

const BLOCK_HEADER = /[|>][-+\d]*[ \t]*(?:#.*)?\r?$/m;
const FOLDED_HEADER = />(?<!\S>)[-+\d]*[ \t]*(?:#.*)?\r?$/m;

/** From where a node starts, past blanks, comments, an anchor and a tag, to the indicator of a block scalar. */
const INDICATOR = /(?:\s|#.*$|[&!]\S*\s)*([|>])/my;

/** What makes Go write a string in quotes, whatever style it had. */
const NEEDS_QUOTES = / \n| $|[^\n\x20-\x7e\xa0-\ud7ff\ue000-\ufffd]/;

/** Mends block scalars, as js-yaml reads them, into what Go makes of them. Most texts need no mending. */
export function blockScalarListener(text: string, dialect: Dialect): Listener | undefined {
  const endsMidLine = text.slice(text.lastIndexOf("\n") + 1).trim() !== "" && BLOCK_HEADER.test(text);
  const refolds = dialect === "kustomize" && text.includes(">") && FOLDED_HEADER.test(text);
  if (!endsMidLine && !refolds) return undefined;
  const starts: number[] = [];
  return (event, state) => {
    if (event === "open") {
      starts.push(state.position);
      return;
    }
    INDICATOR.lastIndex = starts.pop() ?? 0;
    let value: unknown = state.result;
    if (typeof value !== "string" || !value.includes("\n")) return;
    const style = INDICATOR.exec(state.input)?.[1];
    // js-yaml supplies the newline that a file lacks, and Go does not.
    if (style && endsMidLine && state.position >= text.length) value = value.replace(/\n$/, "");
    state.result = refolds && style === ">" ? refolded(value as string) : value;
  };
}

/** Kustomize writes a folded scalar back with one break too many before each indented line, and reads that again. */
function refolded(value: string): string {
  if (NEEDS_QUOTES.test(value) || /^\n* /.test(value)) return value;
  return value.replaceAll(/^([^ \n].*\n+)(?= )/gm, "$1\n");
}
