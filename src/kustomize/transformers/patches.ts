import { apiVersionOf } from "../../kubernetes/manifest.js";
import { type Manifest, type Placed, within } from "../../model/index.js";
import { isList, isMapping, mappingAt, type Value, valueAt, withValue } from "../../util/index.js";
import { parseOnce } from "../../yaml/parse.js";
import { attempt, type BuildContext, readFile } from "../context.js";
import { fail, failForAbsent } from "../failure.js";
import { firstDocument, readManifests } from "../files/documents.js";
import type { YamlText } from "../files/loader.js";
import type { Patch, TargetSelector } from "../kustomization/fields.js";
import { describe, gvkKey, sameId } from "../resources/id.js";
import { type BuildResource, changed, revised, withPreviousId } from "../resources/resource.js";
import type { Slot } from "../resources/resource-map.js";
import { textsAt } from "../resources/spelling.js";
import { applyOperations, type Operation } from "./json-patch.js";
import { builtInShapes } from "./merge-keys.js";
import { select } from "./select.js";
import { strategicMerge } from "./strategic-merge.js";
import { patchUnknowns } from "./unknowns.js";

type Renaming = Partial<Pick<Patch["options"], "allowNameChange" | "allowKindChange">>;

const ANNOTATIONS = ["metadata", "annotations"];

/** An entry of `patches`, which is of either sort. */
export function applyPatch(context: BuildContext, patch: Patch): void {
  const { target, options, place } = patch;
  const source = sourceOf(context, patch);
  if (!source) return;
  if (isList(parseOnce(context.loader.tree, source.text, source.place.file).documents[0])) {
    const operations = operationsIn(context, source);
    patchAsJson(context, target ?? fail("a JSON patch needs a target", place), operations, withPreviousId);
    return;
  }
  const patches = readManifests(context.loader.tree, source).items;
  if (target && patches.length > 1) fail("a patch that has a target must be one document", place);
  for (const document of patches) {
    patchUnknowns(context.state, target ?? document.id, contentOf(document));
    if (target) mergeInto(context, select(context, target), withTextMetadata(document), options);
    else attempt(context, () => mergeInto(context, [targetOf(context, document)], document, options));
  }
}

/** An entry of `patchesJson6902`. */
export function applyJsonPatch(context: BuildContext, patch: Patch): void {
  if (!patch.target?.name) fail("an entry of patchesJson6902 needs a target with a name", patch.place);
  const source = sourceOf(context, patch);
  if (!source) return;
  const operations = operationsIn(context, source);
  if (operations.length === 0) fail("the patch is empty", patch.place);
  patchAsJson(context, patch.target, operations, (item) => item);
}

/** The entries of `patchesStrategicMerge`: each is a path, or a patch itself. */
export function applyMergePatches(context: BuildContext, entries: readonly Placed<string>[]): void {
  const sources = entries.map((entry) =>
    /\bkind"?:/.test(entry.value)
      ? { text: entry.value, place: entry.place, inline: true }
      : readFile(context, entry, "patch"),
  );
  const patches = sources.flatMap((source) => (source ? readManifests(context.loader.tree, source).items : []));
  if (entries[0] && patches.length === 0 && sources.every(Boolean)) fail("the patch is empty", entries[0].place);
  for (const patch of patches) {
    patchUnknowns(context.state, patch.id, contentOf(patch));
    attempt(context, () => mergeInto(context, [targetOf(context, patch)], withTextMetadata(patch), {}));
  }
}

function contentOf({ manifest, resource }: BuildResource): Placed<Value> {
  return { value: manifest, place: resource.origin.place };
}

function sourceOf(context: BuildContext, { path, patch, place }: Patch): YamlText | undefined {
  const text = patch.value.trim();
  if (!text === !path.value) fail("a patch needs either path or patch", place);
  return text ? { text, place: patch.place, inline: true } : readFile(context, path, "patch");
}

function operationsIn(context: BuildContext, source: YamlText): Operation[] {
  const place = source.inline ? source.place : { ...source.place, document: 0 };
  const list = source.text.startsWith("[") ? strictJson(source) : (firstDocument(context.loader.tree, source) ?? []);
  if (!isList(list) || !list.every(isMapping)) fail("a JSON patch must be a list of operations", place);
  return list.map((value, index) => ({ value, place: within(place, index) }));
}

function strictJson({ text, place }: YamlText): Value {
  try {
    return JSON.parse(text) as Value;
  } catch {
    return fail("a patch that starts with [ must be strict JSON", place, { remedy: "Write it as a YAML block list." });
  }
}

function patchAsJson(
  context: BuildContext,
  target: TargetSelector,
  operations: readonly Operation[],
  prepare: (item: BuildResource) => BuildResource,
): void {
  for (const operation of operations) patchUnknowns(context.state, target, operation);
  for (const slot of select(context, target)) {
    attempt(context, () =>
      context.state.items.set(slot, applyOperations(withBookkeeping(prepare(slot.item)), operations)),
    );
  }
}

/** Kustomize keeps an object's history in its annotations, so a patch finds that mapping there, if empty to us. */
function withBookkeeping(item: BuildResource): BuildResource {
  const hasHistory = item.previousIds.length > 0 || item.resource.origin.generator !== undefined;
  if (!hasHistory || mappingAt(item.manifest, ...ANNOTATIONS)) return item;
  const manifest = withValue(item.manifest, ANNOTATIONS, {});
  return revised(item, { resource: { ...item.resource, manifest } });
}

/** The one object that has or had the patch's own identity. */
function targetOf({ state }: BuildContext, { id, resource: { origin } }: BuildResource): Slot {
  const [slot, second] = state.items.find(id.name, (other) => sameId(other, id));
  if (second) fail(`the patch for ${describe(id)} matches more than one object`, origin.place);
  if (slot) return slot;
  const near = state.items.find(id.name, ({ kind }) => kind === id.kind)[0]?.item;
  const remedy =
    near && `Its apiVersion and namespace must match too: ${apiVersionOf(near.manifest)}, ${describe(near.id)}.`;
  return failForAbsent("object", `the patch for ${describe(id)} matches no object`, origin.place, remedy);
}

/** On its way to a target, a patch has its labels and annotations turned into strings, a null among them. */
function withTextMetadata(patch: BuildResource): BuildResource {
  let { manifest } = patch;
  for (const path of [["metadata", "labels"], ANNOTATIONS]) {
    if (valueAt(manifest, ...path) === undefined) continue;
    const texts = textsAt(patch, path);
    manifest = withValue(manifest, path, Object.keys(texts).length > 0 ? texts : undefined);
  }
  return { ...patch, manifest };
}

function mergeInto(
  { state, loader }: BuildContext,
  slots: readonly Slot[],
  patch: BuildResource,
  renaming: Renaming,
): void {
  const { place } = patch.resource.origin;
  for (const slot of slots) {
    const { item } = slot;
    const kind = gvkKey(item.id);
    const shape = state.schema?.shapes.get(kind) ?? loader.tree.memo.table(builtInShapes).get(kind);
    const merged = strategicMerge(item, aimedAt(item, patch, renaming), shape);
    if (!merged) {
      state.items.remove(slot);
      state.removed.push({ resource: item.resource, place: within(place, "$patch") });
      continue;
    }
    const noted = renaming.allowNameChange || renaming.allowKindChange ? withPreviousId(item) : item;
    const documents = [...item.documents, ...patch.documents];
    state.items.set(slot, revised(changed(noted, merged, place, []), { documents }));
  }
}

/** The patch without the parts of its identity that must not reach the target. */
function aimedAt(
  target: BuildResource,
  patch: BuildResource,
  { allowNameChange, allowKindChange }: Renaming,
): BuildResource {
  const { apiVersion: _apiVersion, kind, metadata, ...body } = patch.manifest;
  const { name, namespace: _namespace, ...rest } = mappingAt(metadata) ?? {};
  const identity = { ...rest, name: allowNameChange ? name : valueAt(target.manifest, "metadata", "name") };
  const manifest: Manifest = { ...body, ...(allowKindChange && { kind }), metadata: identity };
  return { ...patch, manifest };
}
