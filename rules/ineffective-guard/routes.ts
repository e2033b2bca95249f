import { type AppliedObject, type Graph, idKey, idText, placeOf } from "../../src/api/index.js";
import { isPrunable } from "../common/ownership.js";
import { guardAdvice, type IneffectiveGuard } from "./guard.js";
import { placeOfGuard } from "./markers.js";

/** Data that is guarded against pruning, but can still go by another route. */
export function* routeFaults(graph: Graph, subject: AppliedObject): Iterable<IneffectiveGuard> {
  const { id, manifest, owner } = subject;
  const at = graph.holdsData(subject) && owner.policy.guard(manifest, "prune") ? placeOfGuard(subject) : undefined;
  if (!at) return;

  const key = idKey({ group: "", kind: "Namespace", namespace: "", name: id.namespace });
  const namespace = owner.cluster.objects.get(key)?.find(isPrunable);
  if (namespace) {
    yield {
      subject,
      at,
      problem: `This guard cannot stop the deletion of ${idText(namespace.id)}, which is pruned and has none`,
      remedy: guardAdvice(namespace.owner, "the Namespace too"),
      related: [{ at: placeOf(namespace), label: "takes all that is in it" }],
    };
  }
  if (owner.policy.cascade !== "never" && !owner.policy.guard(manifest, "cascade")) {
    yield {
      subject,
      at,
      problem: `This guard stops a prune, but not the cascade when its ${owner.id.kind} is deleted`,
      remedy: guardAdvice(owner, "it"),
      related: [{ at: placeOf(owner.resource), label: "deletes its objects when it goes" }],
    };
  }
}
