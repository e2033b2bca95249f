import { type Change, groupBy, idText, type ObjectId, type Plan, remember } from "../../src/api/index.js";
import { rootCauseOf } from "./causes.js";

const MOST_OF_A_KIND = 5;

interface Deployed {
  readonly id: ObjectId;
  readonly cluster: string;
}

const deployed = new WeakMap<Plan, Map<string, Deployed[]>>();

/**
 * The `Allow-Delete` patterns that cover these changes and no other object. The start of each chain covers it, but for
 * what the head still declares or the config protects. A wildcard stands only for all of a kind in a namespace, and a pattern names its
 * cluster if another cluster has the object too.
 */
export function patternsFor(plan: Plan, changes: readonly Change[]): string[] {
  const byWildcard = remember(deployed, plan, () => {
    const objects = plan.base.objects.map(({ id, owner }) => ({ id, cluster: owner.cluster.name }));
    return groupBy<Deployed, string>([...objects, ...plan.changes], wildcardOf);
  });
  const named = changes.map((change) => (change.after || change.isProtected ? change : rootCauseOf(change)));
  return [...groupBy(named, wildcardOf)].flatMap(([wildcard, group]) => {
    const covered = new Set(group.map(onCluster));
    const others = (byWildcard.get(wildcard) ?? []).filter((object) => !covered.has(onCluster(object)));
    const shared = new Set(others.map(({ id }) => idText(id)));
    const exact = new Set(
      group.map((change) => (shared.has(idText(change.id)) ? onCluster(change) : idText(change.id))),
    );
    const isWhole = group[0].id.namespace && others.length === 0 && !group.some(({ isProtected }) => isProtected);
    return exact.size > MOST_OF_A_KIND && isWhole ? [wildcard] : [...exact];
  });
}

function wildcardOf({ id }: Deployed): string {
  return idText({ ...id, name: "*" });
}

function onCluster({ id, cluster }: Deployed): string {
  return `${idText(id)}@${cluster}`;
}
