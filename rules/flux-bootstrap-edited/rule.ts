import { type BootstrapEdit, bootstrapEdits, defineRule, kindOf, nameOf, placeOf } from "../../src/api/index.js";

export default defineRule({
  id: "flux-bootstrap-edited",
  severity: "warning",
  summary: "The sync file that flux bootstrap regenerates has been edited by hand.",
  *check({ graph }) {
    for (const edit of bootstrapEdits(graph)) {
      const { root, resource, path } = edit;
      if (path.at(-1) === "decryption") continue;
      yield {
        message: `The next flux bootstrap overwrites this file and ${consequence(edit)}.`,
        remedy:
          path.length === 0
            ? "Move it to a file of its own, and list that in the kustomization.yaml beside this file, which bootstrap keeps."
            : `Move ${path.at(-1)} to a patch in the kustomization.yaml beside this file, which bootstrap keeps.`,
        at: placeOf(resource, ...(path.length === 0 ? ["kind"] : path)),
        label: "lost at the next bootstrap",
        subjects: [root],
        key: [kindOf(resource.manifest), nameOf(resource.manifest), ...path].join("/"),
      };
    }
  },
});

function consequence({ root, resource: { manifest }, path }: BootstrapEdit): string {
  const object = `${kindOf(manifest)} ${nameOf(manifest)}`;
  if (path.length === 0) return `drops ${object}${root.policy.prune === "never" ? "" : ", which the root then prunes"}`;
  return path.at(-1) === "prune" ? `turns pruning back on for ${object}` : `takes ${path.at(-1)} from ${object}`;
}
