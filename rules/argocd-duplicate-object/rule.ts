import {
  type AppliedObject,
  argocdDetails,
  defineRule,
  groupBy,
  idKey,
  idOf,
  idText,
  isUnresolved,
  type Owner,
  placeOf,
  type Report,
  type Resource,
} from "../../src/api/index.js";
import { haveSameContent } from "../common/ownership.js";

export default defineRule({
  id: "argocd-duplicate-object",
  severity: "error",
  summary: "An Application renders one object twice, with different content, and only the last copy is applied.",
  *check({ graph }) {
    for (const owner of graph.owners) {
      const sources = argocdDetails(owner)?.renderedBySource ?? [];
      const rendered = sources.reduce((sum, { length }) => sum + length, 0);
      if (rendered <= owner.objects.length + owner.nameless) continue;
      // A later source is meant to override an earlier one, so each is judged alone.
      for (const resources of sources) yield* duplicatesAmong(resources, owner);
    }
  },
});

function* duplicatesAmong(resources: readonly Resource[], owner: Owner): Iterable<Report> {
  const applied = new Map(owner.objects.map((object) => [object.key, object]));
  const winnerOf = ({ manifest }: Resource): AppliedObject | undefined => {
    const id = idOf(manifest, owner.defaultNamespace);
    return applied.get(idKey(id)) ?? applied.get(idKey({ ...id, namespace: "" }));
  };
  for (const [winner, copies] of groupBy(resources, winnerOf)) {
    if (!winner || winner.manifest !== copies.at(-1)?.manifest || isUnresolved(winner.id)) continue;
    const loser = copies.find((copy) => !copy.assumed && !haveSameContent(copy, winner));
    if (!loser) continue;
    const isOwner = winner.id.group === "argoproj.io" && winner.id.kind.startsWith("Application");
    const risk = isOwner ? " If that copy is live, it takes this one's spec, and may prune all that it had." : "";
    yield {
      // The templates of a chart may not be the author's.
      severity: winner.origin.chart && !isOwner ? "warning" : undefined,
      message: `${owner.name} renders ${idText(winner.id)} twice, with different content. Argo CD applies the last copy and drops the other.${risk}`,
      remedy: "Give the new one a name of its own, or remove one of the two.",
      at: placeOf(winner, "metadata", "name"),
      label: "this copy wins",
      related: [{ at: placeOf(loser, "metadata", "name"), label: "this copy is dropped" }],
      subjects: [winner],
    };
  }
}
