import {
  type AppliedObject,
  failsToBuild,
  type Graph,
  idKey,
  type Owner,
  type Plan,
  type Resource,
} from "../model/index.js";
import { counterparts, declared } from "../plan/sides.js";
import { identityOf, renderedOnlyBy } from "../plan/unknowns.js";
import { groupBy, isSameValue } from "../util/index.js";

const HASH = /-[24-9bcdfghkmt]{10}$/;

/** An object as the two revisions render it. */
export interface ObjectPair {
  /** The head's, if it has one. */
  readonly object: AppliedObject;
  readonly before?: AppliedObject;
  readonly after?: AppliedObject;
}

/** The objects whose manifests differ. One that a revision merely cannot see is neither created nor deleted. */
export function changedObjects({ base, head }: Plan): ObjectPair[] {
  const pairs: ObjectPair[] = [];
  for (const after of head.objects) {
    if (!isRendered(after)) continue;
    const old = declared(base, after);
    const before = old && isRendered(old) ? old : undefined;
    if (before ? !isSameValue(before.manifest, after.manifest) : !isUnseenIn(base, after, after.owner))
      pairs.push({ object: after, before, after });
  }
  for (const before of base.objects) {
    if (!isRendered(before) || counterparts(head, before).some(isRendered)) continue;
    if (!isUnseenIn(head, before, before.owner) && !failsIn(head, before.owner)) pairs.push({ object: before, before });
  }
  return withGeneratedPaired(pairs);
}

/** An edit to a generator's content changes the hash in its object's name. To a reader it is still that object. */
function withGeneratedPaired(pairs: readonly ObjectPair[]): ObjectPair[] {
  const nameOf = ({ object: { id, owner, origin }, before, after }: ObjectPair): string | undefined =>
    !(before && after) && origin.generator?.endsWith("Generator") && HASH.test(id.name)
      ? `${owner.key}\0${idKey({ ...id, name: id.name.replace(HASH, "") })}`
      : undefined;
  return [...groupBy(pairs, nameOf)].flatMap(([name, same]) => {
    const [before, after] = [same.find((it) => it.before)?.before, same.find((it) => it.after)?.after];
    return name && same.length === 2 && before && after ? { object: after, before, after } : same;
  });
}

/** As with `helm template`, an API that the repository does not show is taken not to be served. */
function isRendered({ origin }: Resource): boolean {
  return !origin.chart?.conditional;
}

/** Whether it comes from a chart or a source that the other revision has too, but cannot render. */
function isUnseenIn(other: Graph, { origin }: Resource, owner: Owner): boolean {
  const same = other.owner(owner.key);
  if (!same) return owner.parent !== undefined && isUnseenIn(other, owner.resource, owner.parent);
  return renderedOnlyBy(owner, same).some(
    (unknown) => unknown.reason !== "helm-chart" || identityOf(unknown) === origin.chart?.identity,
  );
}

/** A build that fails shows nothing of its objects, nor of the owners below it. */
function failsIn(head: Graph, owner: Owner): boolean {
  const same = head.owner(owner.key);
  return same ? failsToBuild(same) : owner.parent !== undefined && failsIn(head, owner.parent);
}
