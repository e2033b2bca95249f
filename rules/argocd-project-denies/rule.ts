import { argocdDetails, defineRule } from "../../src/api/index.js";

export default defineRule({
  id: "argocd-project-denies",
  severity: "error",
  summary: "An Application's destination or repository is outside its AppProject, so it never syncs.",
  *check({ graph }) {
    for (const owner of graph.owners) {
      for (const { subject, project, place, list, certain } of argocdDetails(owner)?.denials ?? []) {
        const outcome = certain ? "Argo CD" : "If the project is applied as it is written here, Argo CD";
        yield {
          severity: certain ? undefined : "warning",
          message: `The ${subject} of ${owner.name} is not permitted in the project ${project}. ${outcome} never syncs it.`,
          remedy: `Add it to the project's ${subject === "repository" ? "sourceRepos" : "destinations"}, or use a project that has it.`,
          at: place,
          label: `${subject} not in the project`,
          related: [{ at: list, label: "what the project permits" }],
          subjects: [owner],
          key: subject,
        };
      }
    }
  },
});
