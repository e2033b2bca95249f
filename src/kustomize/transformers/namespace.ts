import type { Placed } from "../../model/index.js";
import { isList, isMapping, type KeyPath, type Value } from "../../util/index.js";
import { type FieldSpec, mapList, misshapen, updateFields } from "../config/field-spec.js";
import type { Accumulator } from "../context.js";
import { fail } from "../failure.js";
import { CLUSTER, gvkKey } from "../resources/id.js";
import { type BuildResource, changed, withPreviousId } from "../resources/resource.js";
import { renameUnknowns } from "./unknowns.js";

interface Options {
  readonly unsetOnly?: boolean;
  readonly setRoleBindingSubjects?: string;
}

const OWN: FieldSpec = { path: "metadata/namespace", create: true };
const SUBJECTS: readonly FieldSpec[] = [{ path: "subjects" }];

/** Which subjects of a binding move. Those that name a ServiceAccount of the build follow it in any case. */
const SUBJECT_MODES = new Map<string, readonly [key: string, value: string] | undefined>([
  ["defaultOnly", ["name", "default"]],
  ["allServiceAccounts", ["kind", "ServiceAccount"]],
  ["none", undefined],
]);

export function setNamespace(
  state: Accumulator,
  { value: namespace, place }: Placed<string>,
  specs: readonly FieldSpec[],
  { unsetOnly, setRoleBindingSubjects }: Options = {},
): void {
  const mode = setRoleBindingSubjects || "defaultOnly";
  if (!SUBJECT_MODES.has(mode)) fail("setRoleBindingSubjects must be defaultOnly, allServiceAccounts or none", place);
  if (!namespace) return;
  renameUnknowns(state, "namespace", { value: namespace, place });
  const { items, schema } = state;
  const moving = SUBJECT_MODES.get(mode);
  const others = specs.filter(
    ({ path, kind = "" }) => path !== OWN.path && !(isBinding(kind) && path === "subjects/namespace"),
  );
  const withOwn = [OWN, ...others];
  const move = (item: BuildResource): BuildResource => {
    const { id } = item;
    const set = (value: Value | undefined, path: KeyPath): Value => {
      if (typeof value === "object" && value !== null) misshapen(item, path, "a string");
      // Only the core group's Namespace is renamed.
      if (path.length === 2 && path.join("/") === "metadata/name" && item.manifest.apiVersion !== "v1")
        return value ?? null;
      return unsetOnly && value ? value : namespace;
    };
    const isClusterScoped = id.scope === CLUSTER || schema?.clusterScoped.has(gvkKey(id));
    const manifest = updateFields(item, isClusterScoped ? others : withOwn, { set, creates: true });
    const moved = changed(withPreviousId(item), manifest, place);
    if (!moving || !isBinding(id.kind)) return moved;
    const moveSubject = (subject: Value): Value =>
      isMapping(subject) && subject[moving[0]] === moving[1]
        ? { ...subject, namespace: set(subject.namespace, []) }
        : subject;
    const setSubjects = (subjects: Value | undefined): Value | undefined =>
      isList(subjects) ? mapList(subjects, moveSubject) : subjects;
    return changed(moved, updateFields(moved, SUBJECTS, { set: setSubjects }), place);
  };
  items.update(move);
  items.assertDistinct(place);
}

function isBinding(kind: string): boolean {
  return kind === "RoleBinding" || kind === "ClusterRoleBinding";
}
