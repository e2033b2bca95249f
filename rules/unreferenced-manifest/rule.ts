import { defineRule, kindOf, listed, nameOf, type Plan, placeOf } from "../../src/api/index.js";
import { unlistedManifests } from "./unlisted-manifests.js";

export default defineRule({
  id: "unreferenced-manifest",
  severity: "info",
  summary: "A manifest lies in a deployed directory, but no kustomization lists it.",
  *check({ graph, plan }) {
    for (const { resources, kustomization } of unlistedManifests(graph)) {
      const at = placeOf(resources[0]);
      const names = resources.map(({ manifest }) => `${kindOf(manifest)}/${nameOf(manifest)}`);
      yield {
        severity: plan && isAdded(plan, at.file) ? "warning" : undefined,
        message: `No kustomization lists this file, so nothing applies ${listed(names)} from it.`,
        remedy: `List it in ${kustomization}, or remove it. If it is left out on purpose, list it there in a comment.`,
        at,
        label: "not deployed",
        subjects: [at.file],
      };
    }
  },
});

/** A file that only moves was not written for this change. */
function isAdded({ base, head, changedFiles }: Plan, file: string): boolean {
  const isSame = (other: string): boolean =>
    !head.tree.kind(other) && base.tree.kind(other) === "file" && base.tree.id(other) === head.tree.id(file);
  return base.tree.kind(file) === undefined && !changedFiles.some(isSame);
}
