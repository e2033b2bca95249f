import yaml from "js-yaml";
import type { Value } from "../util/index.js";
import type { Listener } from "./block-scalars.js";
import { TEXT_SCHEMA, withoutMergeTags } from "./schema.js";

/** Where a node is written. Its scalars are read as text. */
export interface Outline {
  readonly start: number;
  readonly end: number;
  readonly value: Value;
  /** For a mapping, in order and with repeats. An alias has those of its anchor. */
  readonly pairs: readonly Pair[];
  /** For a list. An empty item has none. */
  readonly items: readonly (Outline | undefined)[];
}

export interface Pair {
  readonly key: Outline;
  readonly value?: Outline;
}

/** What may come before a node's own text: blanks, comments, an anchor and a tag. */
const LEAD = /(?:\s+|#.*|[&!]\S*\s)*/y;
const COLON = /[ \t]*:/y;

/** The outline of one document, as far as it parses. It comes from the loader's own events, so it reads what Go reads. */
export function outlineOf(text: string): Outline | undefined {
  const open: { from: number; children: Outline[] }[] = [{ from: 0, children: [] }];
  const anchored = new Map<unknown, Outline>();
  const close = (position: number, value: Value, isMapping: boolean): void => {
    const { from = 0, children = [] } = open.pop() ?? {};
    LEAD.lastIndex = from;
    LEAD.test(text);
    const start = LEAD.lastIndex;
    const [first, last] = [children[0], children.at(-1)];
    // The loader first takes a lone value for a key, which wraps it once more.
    if (first && first === last && first.value === value) open.at(-1)?.children.push(first);
    else if (value !== null) {
      const isBlock = last && !"[{".includes(text.charAt(start));
      const { pairs, items } = anchored.get(value) ?? partsOf(text, children, value, isMapping);
      const node = { start, end: isBlock ? last.end : Math.min(position, text.length), value, pairs, items };
      if (typeof value === "object") anchored.set(value, node);
      open.at(-1)?.children.push(node);
    }
  };
  const listener: Listener = (event, { position, result, kind }) => {
    if (event === "open") open.push({ from: position, children: [] });
    else close(position, result, kind === "mapping");
  };
  try {
    yaml.loadAll(withoutMergeTags(text), undefined, { schema: TEXT_SCHEMA, json: true, listener });
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    while (open.length > 1) close(text.length, {}, true);
  }
  return open[0]?.children[0];
}

function partsOf(
  text: string,
  children: readonly Outline[],
  value: Value,
  isMapping: boolean,
): Pick<Outline, "pairs" | "items"> {
  const isKey = (node: Outline | undefined): boolean => {
    COLON.lastIndex = node?.end ?? 0;
    return node !== undefined && COLON.test(text);
  };
  const pairs = (isMapping ? children : []).flatMap((key, index) =>
    isKey(key) ? { key, value: isKey(children[index + 1]) ? undefined : children[index + 1] } : [],
  );
  let next = 0;
  return {
    pairs,
    items: Array.isArray(value) ? value.map((item) => (item === null ? undefined : children[next++])) : [],
  };
}
