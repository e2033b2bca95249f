import { defineRule, idText, listed, placeOf } from "../../src/api/index.js";

export default defineRule({
  id: "flux-namespace-missing",
  severity: "error",
  summary: "A Kustomization renders an object that needs a namespace and has none, so it applies nothing.",
  *check({ graph }) {
    for (const owner of graph.owners) {
      if (owner.engine !== "flux" || !owner.refusal?.withoutNamespace) continue;
      const manifests = new Set(owner.refusal.withoutNamespace.map(({ manifest }) => manifest));
      const objects = owner.objects.filter(({ manifest }) => manifests.has(manifest));
      // One dropped `namespace` line strips a whole directory, which is one cause.
      const [first, ...others] = objects;
      if (!first) continue;
      const names = listed(objects.map(({ id }) => idText(id)));
      yield {
        message: `${names} ${others.length > 0 ? "have" : "has"} no namespace. Flux has no default, so ${owner.name} applies and prunes nothing.`,
        remedy: `Set metadata.namespace, or namespace in the kustomization, or targetNamespace on ${owner.name}.`,
        at: placeOf(first, "metadata", "namespace"),
        label: "no namespace",
        related: [{ at: placeOf(owner.resource, "spec", "path"), label: "applied by this Kustomization" }],
        subjects: objects,
      };
    }
  },
});
