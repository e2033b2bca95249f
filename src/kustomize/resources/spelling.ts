import type { Manifest } from "../../model/index.js";
import { isList, type KeyPath, mappingAt, stringAt, type Value, valueAt } from "../../util/index.js";
import { PLAIN, plainValue } from "../../yaml/schema.js";

/**
 * A document that gave an object some of its fields. Kustomize works on YAML nodes, so how a scalar was spelt shows in
 * a few results. That is rare, so the spelling is parsed only when it is asked for.
 */
export interface SourceDocument {
  readonly manifest: Manifest;
  /** The same document, read with `SPELLING_SCHEMA`. */
  readonly spelt: () => Value | undefined;
}

interface Written {
  readonly manifest: Manifest;
  /** Oldest first. */
  readonly documents: readonly SourceDocument[];
}

/** The parser gives a time and a folded scalar as kustomize would print them, which is not always as written. */
export function isAsWritten(value: Value | undefined): value is string {
  return typeof value === "string" && !/^\d{4}-\d\d-\d\dT|\n\n /.test(value);
}

/** The scalar at a path as text: `1.10` as written, not as the number that it stands for. */
export function textAt({ manifest, documents }: Written, path: KeyPath): string {
  const value = valueAt(manifest, ...path);
  if (value === undefined || (typeof value === "object" && value !== null)) return "";
  if (isAsWritten(value)) return value;
  for (const document of documents.toReversed()) {
    const own = pathIn(document, manifest, path);
    if (valueAt(document.manifest, ...own) === value) return spellingAt(document, own)?.replace(PLAIN, "") ?? "";
  }
  return String(value);
}

/** The mapping at a path, with each value as text. */
export function textsAt(written: Written, path: KeyPath): Record<string, string> {
  const keys = Object.keys(mappingAt(written.manifest, ...path) ?? {});
  return Object.fromEntries(keys.map((key) => [key, textAt(written, [...path, key])]));
}

/** Whether the string at a path stands in quotes. A field keeps the style in which it was first written. */
export function isQuoted({ manifest, documents }: Written, path: KeyPath): boolean {
  for (const document of documents) {
    const own = pathIn(document, manifest, path);
    if (valueAt(document.manifest, ...own) !== undefined) return spellingAt(document, own)?.startsWith(PLAIN) === false;
  }
  const text = stringAt(manifest, ...path) ?? "";
  return plainValue(text) !== text || /\n|^(?:y|n|yes|no|on|off)$/i.test(text);
}

/** Merges reorder lists, so an item that has a name is found by it. */
function pathIn(document: SourceDocument, manifest: Manifest, path: KeyPath): KeyPath {
  let [theirs, ours]: (Value | undefined)[] = [document.manifest, manifest];
  return path.map((key) => {
    ours = valueAt(ours, key);
    const name = stringAt(ours, "name");
    const own =
      isList(theirs) && name !== undefined ? theirs.findIndex((item) => stringAt(item, "name") === name) : key;
    theirs = valueAt(theirs, own);
    return own;
  });
}

function spellingAt(document: SourceDocument, path: KeyPath): string | undefined {
  const found = speltAt(document.spelt(), path);
  return typeof found === "string" ? found : undefined;
}

export function speltAt(spelt: Value | undefined, path: KeyPath): Value | undefined {
  return path.reduce((node, key) => valueAt(node, key) ?? valueAt(node, PLAIN + key), spelt);
}
