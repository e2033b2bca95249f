import { defineRule, placeOf } from "../../src/api/index.js";
import { type NamespaceTakeover, namespaceTakeovers } from "../common/namespace-takeovers.js";
import { isPrunable } from "../common/ownership.js";

export default defineRule({
  id: "namespace-renamed",
  severity: "error",
  summary:
    "A namespace setting renames a Namespace object to one that the controller, Kubernetes or another owner owns.",
  *check({ graph }) {
    for (const { object, declared, place, holder } of namespaceTakeovers(graph)) {
      const { id, owner } = object;
      const { guard, synced } = owner.policy.advice;
      const remove = `take the Namespace manifest out of this build, or drop the setting so that it stays ${declared}`;
      const isAtRisk = isPrunable(object) && guard !== undefined;
      yield {
        message:
          `Namespace/${declared} is renamed to ${id.name}, which belongs to ${nameOf(holder)}. ${owner.name} takes ` +
          `${id.name} over${isAtRisk ? ", can prune it with all that is in it," : ""} and never creates ${declared}.`,
        remedy: isAtRisk
          ? `1. If this is live, annotate the Namespace with \`${guard.annotation}: ${guard.value}\`, and merge only that.\n` +
            `2. Wait until ${synced.replace("%s", () => owner.name)}.\n3. Then ${remove}.`
          : `Either ${remove}.`,
        at: place,
        label: "also renames Namespace objects",
        related: [
          { at: placeOf(object), label: `declared as ${declared}` },
          ...(typeof holder === "string" ? [] : [{ at: placeOf(holder), label: `${holder.owner.name} declares it` }]),
        ],
        subjects: [object],
      };
    }
  },
});

function nameOf(holder: NamespaceTakeover["holder"]): string {
  if (holder === "kubernetes") return "Kubernetes";
  return holder === "controller" ? "the controller" : holder.owner.name;
}
