import { type Document, isAlias, isMap, isScalar, isSeq, parseAllDocuments, type Scalar } from "yaml";
import { isMapping, type Value, valueAt } from "../../util/index.js";
import { parseYaml } from "../../yaml/parse.js";
import { MASK } from "./credentials.js";

/** Text to show in place of part of one line. */
export interface Mask {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/**
 * Carries the masking of parsed documents over to their source, in whatever style it is written.
 * The masks are in order. Undefined if the text is not YAML.
 */
export function masksIn(text: string, maskDocument: (document: Value) => Value): Mask[] | undefined {
  const values = parseYaml(text, "A text inside a manifest");
  if (values.error) return undefined;
  const documents = parseAllDocuments(text, { schema: "failsafe", uniqueKeys: false });
  if (documents.some(({ errors }) => errors.length > 0)) return undefined;
  const masks = new Map<number, Mask>();
  for (const [index, document] of documents.entries()) {
    const value = values.documents[index] ?? null;
    const hide = (scalar: Scalar, shown: Value | undefined): void => {
      for (const mask of scalarMasks(text, scalar, shown)) {
        // Through an alias a scalar is reached twice, and the stricter verdict holds.
        if (masks.get(mask.start)?.text !== MASK) masks.set(mask.start, mask);
      }
    };
    compare(document, hide)(document.contents, value, maskDocument(value));
  }
  return [...masks.values()].sort((a, b) => a.start - b.start);
}

export function applyMasks(text: string, masks: readonly Mask[]): string {
  const parts = masks.map((mask, index) => text.slice(masks[index - 1]?.end ?? 0, mask.start) + mask.text);
  return parts.join("") + text.slice(masks.at(-1)?.end ?? 0);
}

type Compare = (node: unknown, plain: Value | undefined, masked: Value | undefined) => void;

/** Hides each scalar that masking changed, and each that has no parsed value, as under a repeated key. */
function compare(document: Document, hide: (scalar: Scalar, shown: Value | undefined) => void): Compare {
  const walk: Compare = (node, plain, masked) => {
    if (isAlias(node)) walk(node.resolve(document), plain, masked);
    else if (isSeq(node)) {
      for (const [index, item] of node.items.entries()) walk(item, valueAt(plain, index), valueAt(masked, index));
    } else if (isMap(node)) {
      for (const { key, value } of node.items) {
        const name = isScalar(key) ? String(key.value) : "";
        // A key that masking dropped, or that has no colon, is a value that YAML took for structure.
        const kept = isScalar(key) && value !== null && (name === "<<" || valueAt(masked, name) !== undefined);
        if (!kept) walk(key, undefined, undefined);
        if (name !== "<<") walk(value, valueAt(plain, name), valueAt(masked, name));
        else for (const merged of isSeq(value) ? value.items : [value]) walk(merged, plain, masked);
      }
    } else if (isScalar(node)) {
      const parsed = typeof plain === "string" ? plain.trim() === String(node.value).trim() : plain !== undefined;
      if (!parsed || isMapping(plain) || Array.isArray(plain)) hide(node, undefined);
      else if (!Object.is(plain, masked)) hide(node, masked);
    }
  };
  return walk;
}

function scalarMasks(text: string, { range, type }: Scalar, shown: Value | undefined): Mask[] {
  const [start = 0, end = 0] = range ?? [];
  const lines = text.slice(start, end).split("\n");
  const isBlock = type === "BLOCK_LITERAL" || type === "BLOCK_FOLDED";
  const replacements = typeof shown === "string" ? shown.split("\n") : [];
  // Only in these two styles is a line of the value a line of the source.
  const aligned = isBlock
    ? type === "BLOCK_LITERAL" && replacements.length >= lines.slice(1).findLastIndex((line) => line.trim()) + 1
    : lines.length === 1 && replacements.length === 1;
  let offset = start;
  return lines.flatMap((line, index) => {
    const from = offset + line.length - line.trimStart().length;
    offset += line.length + 1;
    const written = line.trim();
    if (written === "" || (isBlock && index === 0)) return [];
    const quote = isBlock || lines.length > 1 ? "" : (/^["']/.exec(written)?.[0] ?? "");
    const replacement = (aligned && replacements[isBlock ? index - 1 : 0]?.trim()) || MASK;
    return replacement === written
      ? []
      : [{ start: from + quote.length, end: from + written.length - quote.length, text: replacement }];
  });
}
