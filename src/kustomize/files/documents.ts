import { kindOf, nameOf } from "../../kubernetes/manifest.js";
import { type Dropped, type Place, type Tree, within } from "../../model/index.js";
import { isList, isMapping, type KeyPath, remember, type Value, withValue } from "../../util/index.js";
import { type Parsed, parseOnce, spellingOf } from "../../yaml/parse.js";
import { type Dialect, PLAIN, plainValue } from "../../yaml/schema.js";
import { fail } from "../failure.js";
import { withSavedPreviousIds } from "../resources/previous-ids.js";
import { type BuildResource, newResource } from "../resources/resource.js";
import { speltAt } from "../resources/spelling.js";
import type { YamlText } from "./loader.js";
import { type Repeats, repeatsIn } from "./repeated-keys.js";

export interface Manifests {
  readonly items: readonly BuildResource[];
  readonly dropped: readonly Dropped[];
}

const NUMBER_OR_TIME = /^-?\d[\d.e+:TZ-]*$/;
const NINE = "9".charCodeAt(0);

function lineIn({ place, inline }: YamlText, position: { line: number; column?: number }): Place {
  return inline ? place : { file: place.file, line: position.line, column: position.column };
}

export function parseSource(tree: Tree, source: YamlText, dialect: Dialect): Parsed {
  const parsed = parseOnce(tree, source.text, source.place.file, dialect);
  const name = source.inline ? "this entry" : source.place.file;
  if (parsed.error) fail(`${name} is not valid YAML: ${parsed.error.message}`, lineIn(source, parsed.error));
  return parsed;
}

/** How kustomize reads its own settings: later documents are ignored. */
export function firstDocument(tree: Tree, source: YamlText): Value | undefined {
  return parseSource(tree, source, "kubernetes").documents[0];
}

const resourceFiles = (): Map<string, Map<string, Manifests>> => new Map();

/** The objects of a resource file. Each goes to the output whole, so it must be fit to be written as JSON. */
export function readResources(tree: Tree, source: YamlText): Manifests {
  const versions = remember(tree.memo.table(resourceFiles), source.place.file, () => new Map());
  return remember(versions, source.text, () => {
    const { items, dropped } = readManifests(tree, source);
    const repeats = parseSource(tree, source, "kustomize").repeatedKey ? repeatsIn(source.text) : [];
    const mended = items.map((item) => withRepeats(item, repeats[item.resource.origin.place.document ?? 0], source));
    return { items: mended.map((item) => withBareKeyFlaw(withSavedPreviousIds(item))), dropped };
  });
}

function withRepeats(item: BuildResource, { line, annotations }: Repeats = {}, source: YamlText): BuildResource {
  if (line !== undefined) {
    const message = `${source.place.file} repeats a key of a mapping`;
    return { ...item, flaw: { message, place: lineIn(source, { line }) } };
  }
  if (!annotations) return item;
  const manifest = withValue(item.manifest, ["metadata", "annotations"], annotations);
  return newResource({ ...item.resource, manifest }, item.documents);
}

function withBareKeyFlaw(item: BuildResource): BuildResource {
  const path = mayHaveBareKey(item.manifest) ? bareKeyIn(item.documents[0]?.spelt()) : undefined;
  if (!path) return item;
  const place = within(item.resource.origin.place, ...path);
  return { ...item, flaw: { message: `the key ${path.at(-1)} is not a string`, place, remedy: "Put it in quotes." } };
}

/** The objects in a text, with Lists unwrapped. */
export function readManifests(tree: Tree, source: YamlText): Manifests {
  const { documents } = parseSource(tree, source, "kustomize");
  const unread = unreadDocuments(source);
  const items: BuildResource[] = [];
  const dropped: Dropped[] = [];
  const spelt = spellingOf(source.text, documents.length);
  const add = (manifest: Value, place: Place, document: number, path: KeyPath): void => {
    if (manifest === null || (typeof manifest === "object" && Object.keys(manifest).length === 0)) return;
    if (!isMapping(manifest) || !kindOf(manifest)) {
      fail(`${place.file} holds a document with no kind, which is not a Kubernetes object`, place);
    }
    const kind = kindOf(manifest);
    if (kind.endsWith("List") && manifest.items !== undefined) {
      const inner = manifest.items ?? [];
      if (!isList(inner)) fail(`items of a ${kind} must be a list`, within(place, "items"));
      for (const [index, item] of inner.entries())
        add(item, within(place, "items", index), document, [...path, "items", index]);
      return;
    }
    if (!nameOf(manifest) && !kind.endsWith("List")) fail(`a ${kind} in ${place.file} has no metadata.name`, place);
    items.push(
      newResource({ manifest, origin: { place } }, [{ manifest, spelt: () => speltAt(spelt(document), path) }]),
    );
  };
  for (const [document, manifest] of documents.entries()) {
    const place = source.inline ? source.place : { file: source.place.file, document };
    if (!unread.has(document)) add(manifest, place, document, []);
    else if (isMapping(manifest)) dropped.push({ cause: "document-end", place, name: source.place.file });
  }
  return { items, dropped };
}

/** Kustomize cuts a file at each `---` line and reads one document from each piece, so it misses what follows `...`. */
function unreadDocuments(source: YamlText): ReadonlySet<number> {
  const unread = new Set<number>();
  if (!/^(?:\.\.\.|%|--- *[^\s#])/m.test(source.text)) return unread;
  let document = -1;
  let state: "start" | "open" | "ended" = "start";
  for (const [index, line] of source.text.split("\n").entries()) {
    if (line.startsWith("---")) {
      if (index > 0 && /^---\s*[^\s#]/.test(line)) {
        fail("kustomize allows only a comment after ---", lineIn(source, { line: index + 1 }));
      }
      document++;
      state = "open";
    } else if (/^\.\.\.(?:\s|$)/.test(line)) state = "ended";
    else if (state !== "open" && !/^\s*(?:#|$)/.test(line)) {
      if (line.startsWith("%")) fail("kustomize cannot read a YAML directive", lineIn(source, { line: index + 1 }));
      document++;
      if (state === "ended") unread.add(document);
      state = "open";
    }
  }
  return unread;
}

/** A cheap sign, from keys that have all become strings. */
function mayHaveBareKey(value: Value | undefined): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (isList(value)) return value.some(mayHaveBareKey);
  for (const key in value) {
    const mayBeNumber = key.charCodeAt(0) <= NINE && NUMBER_OR_TIME.test(key);
    if (mayBeNumber || key === "true" || key === "false" || key === "null" || mayHaveBareKey(value[key])) return true;
  }
  return false;
}

/** The path to the first key that YAML reads as something other than a string. JSON has no such key. */
function bareKeyIn(spelt: Value | undefined): KeyPath | undefined {
  if (typeof spelt !== "object" || spelt === null) return undefined;
  for (const [key, child] of Object.entries(spelt)) {
    const name = key.replace(PLAIN, "");
    if (name !== key && typeof plainValue(name) !== "string") return [name];
    const below = bareKeyIn(child);
    if (below) return [isList(spelt) ? Number(key) : name, ...below];
  }
  return undefined;
}
