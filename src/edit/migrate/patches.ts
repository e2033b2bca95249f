import yaml from "js-yaml";
import { apiVersionOf, nameOf, namespaceOf } from "../../kubernetes/manifest.js";
import { editsOf, type FieldEdit, type Manifest, type Owner } from "../../model/index.js";
import { type EditSubject, resourceOf } from "../../plan/subjects.js";
import { groupBy, type KeyPath, listAt, type Value, valueAt, withValue } from "../../util/index.js";

/** Kustomize patches that make one edit in all these subjects: one for each kind and namespace. */
export function patchesFor(subjects: readonly EditSubject[], edit: FieldEdit): Value[] {
  const wanted = subjects.map((subject) => {
    const resource = resourceOf(subject);
    // A target matches the name as it was declared, wherever the patch stands among prefixes and namespaces.
    const declared = editsOf(resource).at(-1)?.before ?? resource.manifest;
    const { group, kind } = subject.id;
    const namespace = namespaceOf(declared);
    const target = { ...(group && { group }), kind, ...(namespace && { namespace: patternOf(namespace) }) };
    return { target, name: nameOf(declared), patch: patchText(resource.manifest, edit) };
  });
  return Array.from(groupBy(wanted, ({ target, patch }) => JSON.stringify([target, patch])).values(), (group) => {
    const [{ target, patch }] = group;
    const names = [...new Set(group.map(({ name }) => patternOf(name)))];
    return { target: { ...target, name: names.length > 1 ? `(${names.join("|")})` : names.join("") }, patch };
  });
}

/** A target's name is a regular expression. Its dots stay, since they are common and match themselves. */
function patternOf(name: string): string {
  return name.replace(/[\\^$*+?()[\]{}|]/g, "\\$&");
}

/** A merge patch creates the mappings that are missing, but replaces or merges a list as its schema says. */
function patchText(manifest: Manifest, { op, path, value }: FieldEdit): string {
  const dump = (patch: Value): string => yaml.dump(patch, { lineWidth: -1, noRefs: true });
  const current = listAt(manifest, ...path);
  if (op === "set" || valueAt(manifest, ...path) === undefined) {
    const envelope = { apiVersion: apiVersionOf(manifest), kind: manifest.kind, metadata: { name: "any" } };
    return dump(withValue(envelope, path, value));
  }
  const pointer = `/${path.join("/")}`;
  if (op === "append") return dump(value.map((item) => ({ op: "add", path: `${pointer}/-`, value: item })));
  return dump([{ op: "add", path: pointer, value: current.filter((item) => !value.includes(item)) }]);
}

/** A field of an owner in which it takes patches for the objects that it applies. */
export type PatchField = (patches: readonly Value[]) => FieldEdit;

export function patchFieldsOf({ id, resource: { manifest } }: Owner): PatchField[] {
  const list =
    (...path: KeyPath): PatchField =>
    (value) => ({ op: "append", path: ["spec", ...path], value });
  if (id.kind === "Kustomization") return [list("patches")];
  if (id.kind === "HelmRelease") return [(patches) => list("postRenderers")([{ kustomize: { patches } }])];
  if (id.kind !== "Application") return [];
  const sources = listAt(manifest, "spec", "sources").map((_, index) => ["sources", index]);
  return (sources.length > 0 ? sources : [["source"]]).map((at) => list(...at, "kustomize", "patches"));
}
