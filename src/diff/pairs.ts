import { type AppliedObject, failsToBuild, type Graph, type Owner, type Plan, type Resource } from "../model/index.js";
import { counterparts, declared } from "../plan/sides.js";
import { identityOf, renderedOnlyBy } from "../plan/unknowns.js";
import { isSameValue } from "../util/index.js";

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
  return pairs;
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
