import { isClusterScoped } from "../../kubernetes/scope.js";
import {
  hidesObjects,
  idText,
  type ObjectId,
  type Place,
  type Placed,
  type Unknown,
  withFields,
  within,
  withParameters,
} from "../../model/index.js";
import { stringAt, type Value } from "../../util/index.js";
import type { Accumulator } from "../context.js";
import type { Kustomization, TargetSelector } from "../kustomization/fields.js";

type NameField = "namespace" | "namePrefix" | "nameSuffix";

const LITERAL = /^[\w:.-]+$/;

/** A transformer also works on the objects that cannot be seen, so each unknown keeps a record of it. */
function updateUnknowns({ unknowns }: Accumulator, update: (unknown: Unknown) => Unknown): void {
  for (const [index, unknown] of unknowns.entries()) if (hidesObjects(unknown)) unknowns[index] = update(unknown);
}

/** Several overlays may each have a transformer of one name. */
function withRecord(unknown: Unknown, label: string, transformer: Placed<Value>): Unknown {
  let key = label;
  for (let nth = 2; unknown.parameters?.[key]; nth++) key = `${label} (${nth})`;
  return withParameters(unknown, { [key]: transformer });
}

/** Records the fields of a kustomization that change objects in place, and so may change those of an unknown. */
export function transformUnknowns(state: Accumulator, fields: Kustomization): void {
  if (state.unknowns.length === 0) return;
  const record = (label: string, value: Value, place: Place): void =>
    updateUnknowns(state, (unknown) => withRecord(unknown, label, { value, place }));
  for (const field of ["commonLabels", "commonAnnotations"] as const) {
    const { value, place } = fields[field];
    if (Object.keys(value).length > 0) record(field, value, place);
  }
  for (const { pairs, includeSelectors, place } of fields.labels)
    record("labels", { pairs: pairs.value, includeSelectors }, place);
  for (const { name, newName, newTag, digest, place } of [...fields.images, ...fields.imageTags]) {
    record(`image ${name}`, { ...(newName && { newName }), newTag, digest }, place);
  }
  for (const { name, count, place } of fields.replicas) {
    if (state.items.find(name, () => true).length === 0) record(`replicas of ${name}`, count.value, place);
  }
  for (const { place, ...replacement } of fields.replacements) {
    const text = JSON.stringify(replacement, (key, value) => (key === "place" ? undefined : value));
    record("replacements", text, place);
  }
}

/** The outermost namespace wins, while prefixes and suffixes add up. */
export function renameUnknowns(state: Accumulator, field: NameField, { value, place }: Placed<string>): void {
  if (!value) return;
  const applied = (text = ""): string =>
    ({ namespace: value, namePrefix: value + text, nameSuffix: text + value })[field];
  const renamed = (id: ObjectId): ObjectId => {
    if (field === "namespace") return isClusterScoped(id.group, id.kind) ? id : { ...id, namespace: value };
    return id.kind === "Namespace" || id.kind === "CustomResourceDefinition" ? id : { ...id, name: applied(id.name) };
  };
  updateUnknowns(state, (unknown) =>
    withFields(unknown, {
      naming: { ...unknown.naming, [field]: { value: applied(unknown.naming?.[field]?.value), place } },
      deleted: unknown.deleted?.map((deleted) => ({ ...deleted, value: renamed(deleted.value) })),
    }),
  );
}

/** Records a patch that may be for an object of an unknown. One that names an object which is seen is for that alone. */
export function patchUnknowns(
  state: Accumulator,
  target: Pick<TargetSelector, keyof ObjectId>,
  patch: Placed<Value>,
): void {
  if (state.unknowns.length === 0) return;
  const literal = (pattern: string): string => (LITERAL.test(pattern) ? pattern : "*");
  const [kind, name] = [literal(target.kind), literal(target.name)];
  if (state.items.find(name, (id) => id.kind === kind).length > 0) return;
  const id = { group: target.group, kind, namespace: target.namespace && literal(target.namespace), name };
  const deletes = stringAt(patch.value, "$patch") === "delete" && kind !== "*";
  updateUnknowns(state, (unknown) => {
    const patched = withRecord(unknown, `patch for ${idText(id)}`, patch);
    if (!deletes) return patched;
    return withFields(patched, {
      deleted: [...(unknown.deleted ?? []), { value: id, place: within(patch.place, "$patch") }],
    });
  });
}
