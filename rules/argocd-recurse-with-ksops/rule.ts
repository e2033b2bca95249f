import {
  argocdDetails,
  defineRule,
  type Fix,
  groupBy,
  listed,
  type OverridingDirectory,
  placeKey,
} from "../../src/api/index.js";

export default defineRule({
  id: "argocd-recurse-with-ksops",
  severity: "error",
  summary: "A directory block switches kustomize off on a source that needs KSOPS.",
  *check({ graph }) {
    const blocks = graph.owners.flatMap((owner) => {
      return (argocdDetails(owner)?.overridingDirectories ?? []).map((block) => ({ owner, block }));
    });
    for (const uses of groupBy(blocks, ({ block }) => placeKey(block.place)).values()) {
      const affected = uses.filter(({ block }) => block.generators.length > 0);
      const [first] = affected;
      if (!first) continue;
      const { owner, block } = first;
      const names = listed(affected.map((use) => use.owner.id.name));
      // The other Applications of a template may need the block.
      const isShared =
        owner.resource.origin.template !== undefined && uses.length < (owner.parent?.children.length ?? 0);
      yield {
        message:
          `This directory block switches kustomize off for ${names}, so KSOPS never runs. Argo CD takes the generator ` +
          "for an object and the encrypted files as they are: every sync fails, and no Secret is decrypted.",
        remedy: remedyFor(block),
        at: block.place,
        label: block.zero ? "counts here even with nothing set" : "makes this a plain directory",
        related: block.generators.slice(0, 3).map((at) => ({ at, label: "applied as an object instead of being run" })),
        subjects: affected.map((use) => use.owner),
        fix: !isShared && uses.every((use) => hasKustomization(use.block)) ? removal(block) : undefined,
      };
    }
  },
});

function remedyFor(block: OverridingDirectory): string {
  const change = hasKustomization(block)
    ? "Remove the directory block."
    : `Add a kustomization to ${block.directory} that lists the generator under generators, and remove the directory block.`;
  return (
    `${change} The kustomization must reach every manifest that is applied today, or the rest is pruned.\n` +
    "Do not just delete the generator: the sync would then store the ciphertext as the Secret's values."
  );
}

function hasKustomization({ detected }: OverridingDirectory): boolean {
  return detected !== undefined && !detected.endsWith("Chart.yaml");
}

/** A block that a JSON patch or a transformer brings has no key of its own to remove. */
function removal({ place }: OverridingDirectory): Fix | undefined {
  if (place.path?.at(-1) !== "directory") return undefined;
  return { title: "Remove the directory block", edits: [{ op: "remove", at: place }] };
}
