import { defineRule, idText, isNamespace, labelOf, placeOf, stringAt } from "gitops-lint";

// The graph holds what is deployed, after patches: a label that an overlay adds counts, and an unused file does not.
export default defineRule({
  id: "namespace-without-team",
  severity: "error",
  summary: "A deployed Namespace does not say which team answers for it.",
  *check({ graph, options }) {
    const label = stringAt(options, "label") ?? "team";
    for (const object of graph.objects) {
      if (!isNamespace(object.id) || labelOf(object.manifest, label)) continue;
      yield {
        message: `${idText(object.id)} has no ${label} label, so its alerts and costs reach nobody.`,
        remedy: `Add the label ${label}, here or in an overlay.`,
        at: placeOf(object, "metadata", "name"),
        subjects: [object],
      };
    }
  },
});
