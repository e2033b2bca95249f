import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";

export type Collection = YAMLMap | YAMLSeq;

/** A file's text with the indentation that new lines must follow. */
export interface SourceText {
  readonly text: string;
  /** Spaces for each level of mappings. */
  readonly indent: number;
  /** A list's dashes stand to the right of its key. */
  readonly indentSeq: boolean;
}

export function layoutOf(text: string, root: Node): Omit<SourceText, "text"> {
  let indent: number | undefined;
  let indentSeq: boolean | undefined;
  visit(root, {
    Pair(_, { key, value }) {
      if (!isNode(key) || !isCollection(value) || value.flow) return;
      const step = columnAt(text, entryStart(text, value, 0)) - columnAt(text, startOf(key));
      if (isSeq(value)) indentSeq ??= step > 0;
      else if (step > 0) indent ??= step;
    },
  });
  return { indent: indent ?? 2, indentSeq: indentSeq ?? true };
}

/** Negative if the collection itself has no such entry. */
export function entryIndex(parent: Collection, key: string | number): number {
  if (isSeq(parent)) return Number(key) < parent.items.length ? Number(key) : -1;
  return parent.items.findIndex((pair) => isScalar(pair.key) && String(pair.key.value) === String(key));
}

export function keyNode(parent: Collection, index: number): Node | undefined {
  const item = parent.items[index];
  return isPair(item) && isNode(item.key) ? item.key : undefined;
}

export function valueNode(parent: Collection, index: number): Node | undefined {
  const item = parent.items[index];
  const value = isPair(item) ? item.value : item;
  return isNode(value) ? value : undefined;
}

export function startOf(node: Node | undefined): number {
  return node?.range?.[0] ?? 0;
}

/** Where an entry begins: at its key or its dash. */
export function entryStart(text: string, parent: Collection, index: number): number {
  if (isMap(parent)) return startOf(keyNode(parent, index));
  if (parent.flow) return startOf(valueNode(parent, index));
  if (index === 0) return startOf(parent);
  const dash = /^[ \t]*-/gm;
  dash.lastIndex = entryEnd(text, parent, index - 1);
  return dash.test(text) ? dash.lastIndex - 1 : text.length;
}

/** Just past the colon or the dash of an entry. */
export function valueStart(text: string, parent: Collection, index: number): number {
  const key = keyNode(parent, index);
  return key ? text.indexOf(":", key.range?.[1]) + 1 : entryStart(text, parent, index) + Number(!parent.flow);
}

/** Just past an entry's last character. The parser's own range runs on over the comments that follow. */
export function entryEnd(text: string, parent: Collection, index: number): number {
  const node = valueNode(parent, index);
  if (isCollection(node) && !node.flow) return entryEnd(text, node, node.items.length - 1);
  const [start = 0, end = 0] = node?.range ?? [];
  return start === end ? valueStart(text, parent, index) : text.slice(0, end).trimEnd().length;
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

export function columnAt(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === "";
}

/** The end of the line, before its line break. */
export function lineEnd(text: string, offset: number): number {
  const length = text.slice(offset).search(/\r?\n/);
  return length < 0 ? text.length : offset + length;
}

/** The line break in use at this place, since a file may mix them. */
export function lineBreakAt(text: string, offset: number): string {
  const next = text.indexOf("\n", offset);
  return text[(next < 0 ? text.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
}
