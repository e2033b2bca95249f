import { isClusterScoped } from "../kubernetes/scope.js";
import {
  type AppliedObject,
  type Change,
  hidesObjects,
  idKey,
  type Owner,
  type Placed,
  type RenderedChart,
  type Unknown,
} from "../model/index.js";
import { groupBy } from "../util/index.js";
import { ASSUMED, type Likelihood, weakest } from "./likelihood.js";

export function identityOf({ identity, reference }: Unknown): string {
  return identity ?? reference;
}

/** The unknowns of `owner` that may stand for objects and that `other` lacks, whatever their version. */
export function unknownsBeyond(owner: Owner, other: Owner | undefined): Unknown[] {
  const shared = new Set(other?.unknowns.map(identityOf));
  return owner.unknowns.filter((unknown) => hidesObjects(unknown) && !shared.has(identityOf(unknown)));
}

/** Whether an owner renders the chart, or reads the source, for which an unknown of either revision stands. */
export function renders(owner: Owner, unknown: Unknown): boolean {
  const isRead = owner.inputs.some(({ external }) => external?.identity === identityOf(unknown));
  return unknown.reason === "helm-chart" ? renderedChart(owner, unknown) !== undefined : isRead;
}

export function renderedChart({ charts }: Owner, unknown: Unknown): RenderedChart | undefined {
  return charts?.find(({ identity }) => identity === identityOf(unknown));
}

/** The charts and sources that `other` renders and `owner` cannot, as when only one of two versions was fetched. */
export function renderedOnlyBy(other: Owner, owner: Owner): Unknown[] {
  return unknownsBeyond(owner, other).filter((it) => renders(other, it) && !renders(owner, it));
}

/** The charts that `owner` renders without values which `other` gets from outside the repository. */
export function valuesReadOnlyBy(other: Owner, owner: Owner): Unknown[] {
  const lacking = unknownsBeyond(owner, other).filter(({ values }) =>
    values?.some(({ unread }) => unread !== undefined),
  );
  if (lacking.length === 0) return [];
  const read = new Set(owner.inputs.map(({ external }) => external?.identity));
  return other.inputs.some(({ external }) => external && !read.has(external.identity)) ? lacking : [];
}

/** One unknown in both revisions. */
export interface UnknownPair {
  readonly before: Unknown;
  readonly after: Unknown;
}

/** A base that several overlays share is one unknown for each, so the most alike are paired first. */
const MATCHERS: readonly ((unknown: Unknown) => string)[] = [
  (unknown) => `${namingOf(unknown)}\0${unknown.reference}`,
  namingOf,
  ({ via, place }) => via?.target ?? place.file,
  () => "",
];

function namingOf({ naming = {} }: Unknown): string {
  return Object.entries(naming)
    .map(([field, { value }]) => `${field}=${value}`)
    .sort()
    .join("\0");
}

/** The unknowns that may stand for objects and that an owner has in both revisions. */
export function pairUnknowns(old: Owner, next: Owner): UnknownPair[] {
  const pairs: UnknownPair[] = [];
  let [left, unpaired] = [old.unknowns.filter(hidesObjects), next.unknowns.filter(hidesObjects)];
  for (const matcher of MATCHERS) {
    if (left.length === 0 || unpaired.length === 0) break;
    const keyOf = (unknown: Unknown): string => `${identityOf(unknown)}\0${matcher(unknown)}`;
    const candidates = groupBy(left, keyOf);
    unpaired = unpaired.filter((after) => {
      const before = candidates.get(keyOf(after))?.shift();
      if (before) pairs.push({ before, after });
      return !before;
    });
    left = [...candidates.values()].flat();
  }
  return pairs;
}

/** The field under which an unknown's objects get other names, if there is one. */
export function renamingField({ before, after }: UnknownPair): string | undefined {
  const fields = Object.keys({ ...after.naming, ...before.naming });
  return fields.find((field) => before.naming?.[field]?.value !== after.naming?.[field]?.value);
}

/** The objects that new patches take out of an unknown. That the base had them is a guess. */
export function patchedOut({ before, after }: UnknownPair, owner: Owner): Placed<AppliedObject>[] {
  const earlier = new Set(before.deleted?.map(({ value }) => idKey(value)));
  return (after.deleted ?? [])
    .filter(({ value }) => !earlier.has(idKey(value)))
    .map(({ value, place }) => {
      const { group, kind, name } = value;
      const namespace = isClusterScoped(group, kind) ? "" : value.namespace || (owner.defaultNamespace ?? "");
      const id = { ...value, namespace };
      const manifest = { apiVersion: group ? `${group}/v1` : "v1", kind, metadata: { name, namespace } };
      return { value: { manifest, origin: { place: before.place }, assumed: true, id, key: idKey(id), owner }, place };
    });
}

/** The entry for whatever an unknown had applied. */
export function unknownChange(
  owner: Owner,
  unknown: Unknown,
  likelihood: Likelihood,
  cause: Pick<Change, "route" | "place" | "parent" | "renamedBy">,
): Change {
  return {
    action: "delete",
    ...weakest(likelihood, ASSUMED),
    cluster: owner.cluster.name,
    id: { group: "", kind: "Unknown", namespace: "", name: unknown.reference },
    owner,
    unknown,
    lateGuard: false,
    holdsData: false,
    acknowledged: false,
    ...cause,
  };
}
