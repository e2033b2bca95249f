import { bootstrapEdits, defineRule, moveToPatch, placeOf } from "../../src/api/index.js";

export default defineRule({
  id: "flux-bootstrap-decryption",
  severity: "error",
  summary: "SOPS decryption is written in the file that flux bootstrap regenerates.",
  *check({ graph }) {
    for (const edit of bootstrapEdits(graph)) {
      if (edit.path.at(-1) !== "decryption") continue;
      yield {
        message: `The next flux bootstrap, which is also how Flux is upgraded, overwrites this file and takes decryption from ${edit.root.name}. The root then overwrites its Secrets with ciphertext, or stops at one and applies nothing, not even the repair.`,
        remedy:
          "Move decryption to a patch in the kustomization.yaml beside this file, which bootstrap keeps. One commit is safe: the root stays the same.",
        at: placeOf(edit.resource, ...edit.path),
        label: "lost at the next bootstrap",
        subjects: [edit.root],
        fix: moveToPatch(graph, edit),
      };
    }
  },
});
