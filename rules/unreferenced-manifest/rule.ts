import { defineRule, kindOf, listed, nameOf, placeOf } from "../../src/api/index.js";
import { unlistedManifests } from "./unlisted-manifests.js";

export default defineRule({
  id: "unreferenced-manifest",
  severity: "info",
  summary: "A manifest lies in a deployed directory, but no kustomization lists it.",
  *check({ graph }) {
    for (const { resources, kustomization } of unlistedManifests(graph)) {
      const at = placeOf(resources[0]);
      const names = resources.map(({ manifest }) => `${kindOf(manifest)}/${nameOf(manifest)}`);
      yield {
        message: `No kustomization lists this file, so nothing applies ${listed(names)} from it.`,
        remedy: `List it in ${kustomization}, or remove it. If it is left out on purpose, list it there in a comment.`,
        at,
        label: "not deployed",
        subjects: [at.file],
      };
    }
  },
});
