import { defineRule, idText, isFluxComponent, isWorkload, listed, type Owner, placeOf } from "../../src/api/index.js";

const MOST_RELATED = 3;

export default defineRule({
  id: "flux-root-holds-workloads",
  severity: "error",
  summary: "The root Kustomization applies workloads or data itself, so that one slip in it takes them all.",
  *check({ graph }) {
    for (const root of graph.roots) {
      // A fallback is the child of a root that is outside the repository.
      if (root.engine !== "flux" || root.root?.kind === "fallback") continue;
      const held = root.objects.filter(
        (object) => (isWorkload(object) || graph.holdsData(object)) && !isFluxComponent(object),
      );
      if (held.length === 0) continue;
      held.sort((a, b) => Number(graph.holdsData(b)) - Number(graph.holdsData(a)));
      const them = held.length === 1 ? "it" : "them";
      const harm = root.policy.prune === "never" ? "stalls" : "stalls or prunes";
      yield {
        message: `The root ${root.name} applies ${listed(held.map(({ id }) => idText(id)))} directly. A mistake anywhere in its path ${harm} ${them} along with Flux itself.`,
        remedy: `${remedy(root, them)}\n\`gitops-lint migrate --rule flux-root-holds-workloads\` writes the merges for you.`,
        at: placeOf(root.resource, "spec", "path"),
        label: "the root applies all that this path builds",
        related: held.slice(0, MOST_RELATED).map((object) => ({
          at: placeOf(object, "kind"),
          label: graph.holdsData(object) ? "data in the root" : "a workload in the root",
        })),
        subjects: [root, ...held],
      };
    }
  },
});

function remedy(root: Owner, them: string): string {
  const move = `Move ${them} out of the root's path, add a Kustomization for the new directory, merge, and wait until it is Ready.`;
  if (root.policy.prune === "never") return move;
  return [
    `Do not move ${them} in one commit: the root would prune ${them} before the new owner took over.`,
    `1. Annotate all that moves with \`kustomize.toolkit.fluxcd.io/prune: disabled\`, merge, and wait until ${root.name} is Ready at that revision.`,
    `2. ${move}`,
  ].join("\n");
}
