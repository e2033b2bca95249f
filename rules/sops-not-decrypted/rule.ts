import { argocdDetails, defineRule, groupBy, listed, type Owner, placeOf, type Report } from "../../src/api/index.js";
import { ciphertextAppliedBy } from "./ciphertext.js";

type Explanation = Pick<Report, "message" | "remedy">;

export default defineRule({
  id: "sops-not-decrypted",
  severity: "error",
  summary: "SOPS ciphertext reaches an owner that does not decrypt it.",
  *check({ graph }) {
    for (const owner of graph.owners) {
      if (hasOwnRule(owner)) continue;
      const byCause = groupBy(ciphertextAppliedBy(owner, graph.tree), ({ route }) =>
        route === "stray" || (route === "config-map" && owner.engine === "flux") ? route : "undecrypted",
      );
      for (const [cause, ciphertexts] of byCause) {
        const files = groupBy(ciphertexts, ({ place }) => place.file);
        const [, ...others] = [...files.values()].map(([first]) => first);
        yield {
          ...WORDS[cause](owner, listed(files.keys())),
          at: ciphertexts[0].place,
          label: "encrypted",
          group: `${cause} ${owner.engine}`,
          related: [
            { at: placeOf(owner.resource, "metadata", "name"), label: `applied by ${owner.name}` },
            ...others.map(({ place }) => ({ at: place, label: "encrypted too" })),
          ],
          subjects: [owner, ...ciphertexts.map(({ object, place }) => object ?? `${owner.key} ${place.file}`)],
          key: `${cause} ${owner.name}`,
        };
      }
    }
  },
});

/** The Helmfile, `directory` and KSOPS rules name the cause more exactly. */
function hasOwnRule(owner: Owner): boolean {
  const { overridingDirectories = [], strayGenerators = [] } = argocdDetails(owner) ?? {};
  return owner.engine === "helmfile" || overridingDirectories.length + strayGenerators.length > 0;
}

const WORDS = {
  undecrypted: (owner: Owner, files: string): Explanation => ({
    message: `${owner.name} applies ${files} without decrypting. ${effect(owner)}`,
    remedy:
      owner.engine === "flux"
        ? fluxRemedy(owner)
        : "Argo CD does not decrypt by itself. List the file in a KSOPS generator instead, or render the path with a plugin that runs sops.",
  }),
  "config-map": (owner: Owner, files: string): Explanation => ({
    message: `${owner.name} puts ${files} into a ConfigMap as ciphertext: Flux never decrypts the inputs of configMapGenerator.`,
    remedy: `Use secretGenerator for it${owner.decrypts ? "" : `, and set \`decryption.provider: sops\` on ${owner.name}`}.`,
  }),
  stray: (owner: Owner, files: string): Explanation => ({
    message: `${owner.name} applies ciphertext in ${files} as if it were the value. sops decrypts only what the document's own metadata covers.`,
    remedy:
      "Restore the `sops` block and its scope from history, or enter the value again with `sops edit`. Ciphertext cannot be copied to another key or file.",
  }),
} as const;

function effect(owner: Owner): string {
  if (owner.failure) return "It stops there, and applies nothing.";
  return "The cluster refuses the ciphertext, or stores it as if it were the value.";
}

function fluxRemedy({ name, root }: Owner): string {
  if (!root)
    return `Set \`decryption.provider: sops\` on ${name}, with a secretRef to the key. Nothing is inherited from its parent.`;
  return [
    `1. Patch \`decryption.provider: sops\` into ${name} from the kustomization.yaml or FluxInstance that makes it. Merge that without the encrypted files, and let it sync.`,
    "2. Add the encrypted files.",
    "Never add a second Kustomization on the same path to get decryption: removing it later prunes the whole cluster.",
  ].join("\n");
}
