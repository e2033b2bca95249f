import type { Manifest, Place, Placed } from "../../model/index.js";
import { forEachLeaf, type KeyPath, type Value, valueAt } from "../../util/index.js";
import { plainValue } from "../../yaml/schema.js";
import { attempt, type BuildContext, noteCopy, readFile } from "../context.js";
import { fail, failForAbsent } from "../failure.js";
import { firstDocument } from "../files/documents.js";
import { LENIENT, list } from "../kustomization/decode.js";
import {
  type FieldOptions,
  type Replacement,
  replacement as replacementFields,
  type TargetSelector,
} from "../kustomization/fields.js";
import { describe, hasGvk, type Id } from "../resources/id.js";
import { type BuildResource, changed, hadId } from "../resources/resource.js";
import { enforceObjectLimits } from "../resources/size.js";
import { textAt } from "../resources/spelling.js";
import { updateEmbedded } from "./embedded.js";
import { lookUpField, type PathUpdate, splitFieldPath, updateMatches } from "./field-path.js";
import { candidatesOf, idTest, metadataTest, partMatcher } from "./select.js";

type Target = NonNullable<Replacement["targets"]>[number];

/** What is copied. `text` is empty for a mapping or a list. */
interface Copied {
  readonly value: Value;
  readonly text: string;
}

export function applyReplacements(context: BuildContext, entries: readonly Replacement[]): void {
  for (const replacement of entries.flatMap((entry) => (entry.path.value ? replacementsIn(context, entry) : [entry]))) {
    const { targets, place } = replacement;
    // An empty list counts as none in the kustomization itself, but not in a file of replacements.
    if (!targets || (targets.length === 0 && entries.includes(replacement))) fail("a replacement needs targets", place);
    attempt(context, () => {
      const copied = sourceOf(context, replacement);
      for (const target of targets) copyTo(context, target, copied);
    });
  }
}

function replacementsIn(context: BuildContext, { path, source, targets, place }: Replacement): readonly Replacement[] {
  if (source || targets?.length) fail("a replacement has either a path, or a source and targets", place);
  const file = readFile(context, path, "other");
  if (!file) return [];
  const document = firstDocument(context.loader.tree, file);
  const at = { ...file.place, document: 0 };
  return Array.isArray(document)
    ? list(replacementFields)(document, at, LENIENT)
    : [replacementFields(document, at, LENIENT)];
}

function sourceOf(context: BuildContext, { source, sourceValue, place }: Replacement): Copied {
  const { state } = context;
  if (sourceValue !== undefined && !source) return { value: plainValue(sourceValue), text: sourceValue };
  if (!source || sourceValue !== undefined) fail("a replacement needs either source or sourceValue", place);
  const isSource = (id: Id): boolean => hasGvk(id, source) && (!source.namespace || id.scope === source.namespace);
  const [first, second] = source.name
    ? state.items.find(source.name, isSource)
    : [...state.items.slots].filter(({ item }) => hadId(item, isSource));
  if (!first) failForAbsent("object", "the source of a replacement selects no object", source.place);
  const { item } = first;
  if (second) {
    fail(`the source of a replacement selects both ${describe(item.id)} and ${describe(second.item.id)}`, source.place);
  }
  const written = source.fieldPath || "metadata.name";
  const path = lookUpField(item.manifest, splitFieldPath(written));
  const value = (path && valueAt(item.manifest, ...path)) ?? null;
  if (!path || value === null || (typeof value === "object" && Object.keys(value).length === 0)) {
    failForAbsent("field", `a replacement reads ${written}, which ${describe(item.id)} lacks`, source.place);
  }
  const text = textAt(item, path);
  const { delimiter, index } = source.options;
  forEachLeaf(value, (leaf) => noteCopy(context, item, path, String(leaf)));
  if (!delimiter) return { value, text };
  const piece = typeof value === "object" ? undefined : text.split(delimiter)[index];
  if (piece === undefined) fail(`${written} of ${describe(item.id)} has no part ${index}`, source.options.place);
  noteCopy(context, item, path, piece);
  return { value: piece, text: piece };
}

function copyTo(context: BuildContext, { select, reject, fieldPaths, options, place }: Target, copied: Copied): void {
  if (!select) fail("a target of a replacement needs select", place);
  const { tree } = context.loader;
  // An earlier identity is stored with its namespace spelt out, the present one as it is written.
  const byId = (selector: TargetSelector): ((item: BuildResource) => boolean) => {
    const test = idTest(tree, selector);
    return ({ id, previousIds }) => test(id, id.namespace) || previousIds.some((old) => test(old, old.scope));
  };
  const wanted = [byId(select), metadataTest(select)];
  const unwanted = reject.flatMap((selector) => [
    ...(selector.group || selector.version || selector.kind || selector.name || selector.namespace
      ? [byId(selector)]
      : []),
    ...(selector.labelSelector || selector.annotationSelector ? [metadataTest(selector)] : []),
  ]);
  const paths = fieldPaths.length > 0 ? fieldPaths : [{ value: "metadata.name", place }];
  for (const slot of candidatesOf(context, select)) {
    if (!wanted.every((test) => test(slot.item)) || unwanted.some((test) => test(slot.item))) continue;
    for (const path of paths)
      attempt(context, () => context.state.items.set(slot, written(context, slot.item, path, options, copied)));
  }
}

function written(
  context: BuildContext,
  item: BuildResource,
  field: Placed<string>,
  options: FieldOptions,
  copied: Copied,
): BuildResource {
  const { tree } = context.loader;
  const { place } = field;
  const update: PathUpdate = {
    create: options.create,
    set: (old, path) => assigned(old, spliced(item, old, path, options, copied), isAnnotation(path), place),
    matches: (pattern, text) => (partMatcher(tree, pattern) ?? fail(`${pattern} is not a valid pattern`, place))(text),
    descend: (text, parts) =>
      updateEmbedded(text, parts, { ...update, set: (old) => assigned(old, copied, false, place) }),
  };
  const manifest = updateMatches(item.manifest, splitFieldPath(field.value), update);
  if (manifest === undefined) {
    const remedy = options.create ? undefined : "Set options.create, or narrow select.";
    failForAbsent("field", `a replacement writes ${field.value}, which ${describe(item.id)} lacks`, place, remedy);
  }
  enforceObjectLimits(manifest as Manifest, place.file);
  return changed(item, manifest as Manifest, place);
}

function isAnnotation(path: KeyPath): boolean {
  return path.length === 3 && path[0] === "metadata" && path[1] === "annotations";
}

/** With a delimiter, the value replaces one part of the old text, or goes before or after all of them. */
function spliced(
  item: BuildResource,
  old: Value | undefined,
  path: KeyPath,
  options: FieldOptions,
  copied: Copied,
): Copied {
  const { delimiter, index } = options;
  if (!delimiter) return copied;
  if (typeof old === "object" && old !== null) fail("a delimiter needs a scalar field", options.place);
  const pieces = (typeof old === "string" ? old : textAt(item, path)).split(delimiter);
  const text = pieces.toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, copied.text).join(delimiter);
  return { value: text, text };
}

/** A scalar field keeps its own type. One that is created takes the type that its text suggests. */
function assigned(old: Value | undefined, { value, text }: Copied, staysText: boolean, place: Place): Value {
  if (typeof old === "object" && old !== null) return value;
  if (old === undefined && typeof value === "object") return value;
  if (typeof old === "string" || staysText) return text;
  const next = plainValue(text);
  if (old === undefined || typeof next === typeof old) return next;
  return fail(
    `a replacement writes a ${typeof next} into a field that holds ${old === null ? "null" : `a ${typeof old}`}`,
    place,
  );
}
