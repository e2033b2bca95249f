import { isAlias, isCollection, isMap, isSeq, type Node, parseAllDocuments } from "yaml";
import type { FixEdit } from "../model/index.js";
import { groupBy, isList, isSameValue, type KeyPath, listAt, type Value, valueAt, withValue } from "../util/index.js";
import { splitDocuments, splitItems } from "./documents.js";
import { parseYaml } from "./parse.js";
import { type Collection, entryIndex, layoutOf, type SourceText, valueNode } from "./source.js";
import { addEntry, removeEntry, replaceValue } from "./splice.js";

/** The edit cannot be made without changing something else. The message says why, in lower case. */
export class EditRefused extends Error {}

/** A file that is edited in parts, so that an edit costs as much as its document or List item, and not as the file. */
export class EditableFile {
  /** Each document as its parts: the whole of it or, for a List, its head, its items and its tail. */
  readonly #documents: readonly (readonly string[])[];

  constructor(text: string, file: string) {
    const { documents, error, repeatedKey } = parseYaml(text, file);
    if (error || repeatedKey) throw new EditRefused(`${file} is not valid YAML`);
    const parts = splitDocuments(text).map((part, index) =>
      splitItems(part.text, listAt(documents[index], "items").length),
    );
    // A directive, or a document that follows an end marker, does not stand alone.
    this.#documents = parts.length === documents.length && !/^%/m.test(text) ? parts : [[text]];
  }

  /** The new text of each part that the edits change, by `document/part`. */
  changes(edits: readonly FixEdit[]): Map<string, string> {
    const isWhole = this.#documents.length === 1;
    const changed = new Map<string, string>();
    for (const [number, own] of groupBy(edits, ({ at }) => (isWhole ? 0 : (at.document ?? 0)))) {
      const parts = this.#documents[number] ?? [];
      const alone = isWhole ? own : own.map((edit) => ({ ...edit, at: { ...edit.at, document: 0 } }));
      for (const [index, text] of editedParts(parts, alone)) {
        if (text !== parts[index]) changed.set(`${number}/${index}`, text);
      }
    }
    return changed;
  }

  /** The whole text with those changes. */
  textWith(changes: ReadonlyMap<string, string>): string {
    const texts = this.#documents.map((parts, number) =>
      parts.map((text, index) => changes.get(`${number}/${index}`) ?? text),
    );
    return texts.flat().join("");
  }
}

function editedParts(parts: readonly string[], edits: readonly FixEdit[]): [number, string][] {
  const isInItem = ({ at: { path = [] } }: FixEdit): boolean =>
    path[0] === "items" && path.length > 2 && Number(path[1]) < parts.length - 2;
  if (!edits.every(isInItem)) {
    const whole = edits.reduce(applyEdit, parts.join(""));
    return whole === parts.join("") ? [] : parts.map((_, index) => [index, index === 0 ? whole : ""]);
  }
  return Array.from(
    groupBy(edits, ({ at }) => Number(at.path?.[1]) + 1),
    ([index, own]) => {
      const item = parts[index] ?? "";
      const head = item.includes("\r\n") ? "items:\r\n" : "items:\n";
      const alone = own.map((edit) => ({ ...edit, at: { ...edit.at, path: edit.at.path?.with(1, 0) } }));
      return [index, alone.reduce(applyEdit, head + item).slice(head.length)];
    },
  );
}

/**
 * The text with one field changed and every other character as it was. The result is parsed again and must hold exactly
 * the values that were asked for, which catches what the text alone does not show, such as an anchor used elsewhere.
 */
export function applyEdit(text: string, edit: FixEdit): string {
  if (text.startsWith("\uFEFF")) return `\uFEFF${applyEdit(text.slice(1), edit)}`;
  const { file, document = 0, path = [] } = edit.at;
  const before = parseYaml(text, file);
  if (before.error || before.repeatedKey) throw new EditRefused(`${file} is not valid YAML`);
  const [wanted, inner] = withEdit(before.documents, [document, ...path], edit);
  if (isSameValue(wanted, before.documents)) return text;

  const root = parseAllDocuments(text, { logLevel: "silent" })[document]?.contents;
  if (!isCollection(root) || path.length === 0) throw new EditRefused("the document has no field to edit");
  const spliced = splice({ text, ...layoutOf(text, root) }, root, inner?.at.path ?? path, inner ?? edit);
  const after = parseYaml(spliced, file);
  if (after.repeatedKey || !isSameValue(after.documents, wanted)) {
    throw new EditRefused("the edit would change other values too, as through an anchor or a merge key");
  }
  return spliced;
}

/** The documents as the edit should leave them. A path into a string gives the edit that sets that string instead. */
function withEdit(documents: readonly Value[], path: KeyPath, edit: FixEdit): [Value | undefined, FixEdit?] {
  const changed = (at: KeyPath, value: Value | undefined): Value | undefined =>
    withValue({ documents }, ["documents", ...at], value).documents;
  for (let depth = 2; depth < path.length; depth++) {
    const outer = path.slice(0, depth);
    const text = valueAt(documents, ...outer);
    if (typeof text !== "string") continue;
    const value = applyEdit(text, { ...edit, at: { file: edit.at.file, path: path.slice(depth) } });
    return [changed(outer, value), { op: "set", at: { ...edit.at, path: outer.slice(1) }, value }];
  }
  const current = valueAt(documents, ...path);
  if (edit.op === "remove") return [current === undefined ? documents : changed(path, undefined)];
  if (edit.op === "set") return [changed(path, edit.value)];
  if (current !== undefined && current !== null && !isList(current)) throw new EditRefused("the field is no list");
  return [changed(path, [...listAt(current), edit.value])];
}

function splice(source: SourceText, parent: Collection, [key = "", ...rest]: KeyPath, edit: FixEdit): string {
  const index = entryIndex(parent, key);
  const node = valueNode(parent, index);
  if (isAlias(node) && (rest.length > 0 || edit.op === "append")) throw new EditRefused("the field is an alias");
  if (edit.op === "remove") {
    if (index < 0) throw new EditRefused("the field comes through a merge key");
    return rest.length > 0 && isCollection(node)
      ? splice(source, node, rest, edit)
      : removeEntry(source, parent, index);
  }
  const value = rest.reduceRight<Value>(
    (inside, name) => ({ [name]: inside }),
    edit.op === "append" ? [edit.value] : edit.value,
  );
  if (index < 0) return addEntry(source, parent, isMap(parent) ? { [key]: value } : [value]);
  if (!isWorthKeeping(node, value)) return replaceValue(source, parent, index, value);
  if (rest.length > 0) return splice(source, node, rest, edit);
  return edit.op === "append" && isSeq(node)
    ? addEntry(source, node, value)
    : replaceValue(source, parent, index, value);
}

/** `[]` and `{}` hold nothing to keep, and make way for text of several lines, which reads badly between brackets. */
function isWorthKeeping(node: Node | undefined, value: Value): node is Collection {
  return isCollection(node) && (node.items.length > 0 || !JSON.stringify(value).includes("\\n"));
}
