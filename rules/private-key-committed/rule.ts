import { defineRule, groupBy, privateKeysIn } from "../../src/api/index.js";

export default defineRule({
  id: "private-key-committed",
  severity: "error",
  summary: "An age or PGP private key is in the repository.",
  *check({ graph }) {
    for (const [file, [key, ...others]] of groupBy(privateKeysIn(graph.tree), ({ place }) => place.file)) {
      const what = key.type === "age" ? "an age private key" : "a PGP private key";
      yield {
        message: `${file} holds ${what}${key.encoded ? " in base64" : ""}. Anyone who can read the repository can decrypt every file that was ever encrypted to it.`,
        remedy: [
          "If it has not been pushed, take it out of the commit and add the file to .gitignore. Otherwise:",
          "1. Make a new key, and give it to the controller beside the old one.",
          "2. Replace the recipient in .sops.yaml, run `sops updatekeys` and `sops rotate -i` on each file, and merge.",
          "3. Remove the old key, and change the secrets themselves: history keeps them readable.",
        ].join("\n"),
        at: key.place,
        label: "private key",
        related: others.map(({ place }) => ({ at: place, label: "another private key" })),
        subjects: [key, ...others].map((_, index) => `${file} key ${index + 1}`),
        cause: `unencrypted ${file}`,
      };
    }
  },
});
