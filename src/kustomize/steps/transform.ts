import type { BuildContext } from "../context.js";
import type { Kustomization } from "../kustomization/fields.js";
import { addAffix } from "../transformers/affix.js";
import { setImages } from "../transformers/images.js";
import { addLabels, addPairs } from "../transformers/labels.js";
import { setNamespace } from "../transformers/namespace.js";
import { applyJsonPatch, applyMergePatches, applyPatch } from "../transformers/patches.js";
import { applyReplacements } from "../transformers/replacements.js";
import { setReplicas } from "../transformers/replicas.js";
import { transformUnknowns } from "../transformers/unknowns.js";

/** The transformers that a kustomization's own fields stand for, in kustomize's order. */
export function transform(context: BuildContext, fields: Kustomization): void {
  const { items, config } = context.state;
  applyMergePatches(context, fields.patchesStrategicMerge);
  for (const patch of fields.patches) applyPatch(context, patch);
  setNamespace(context.state, fields.namespace, config.namespace);
  addAffix(context.state, "prefixes", fields.namePrefix, config.namePrefix);
  addAffix(context.state, "suffixes", fields.nameSuffix, config.nameSuffix);
  for (const label of fields.labels) addLabels(items, label, config);
  addPairs(items, fields.commonLabels, config.commonLabels);
  addPairs(items, fields.commonAnnotations, config.commonAnnotations);
  for (const patch of fields.patchesJson6902) applyJsonPatch(context, patch);
  for (const replica of fields.replicas) setReplicas(context, replica, config.replicas);
  setImages(context, [...fields.images, ...fields.imageTags], config.images);
  applyReplacements(context, fields.replacements);
  transformUnknowns(context.state, fields);
}
