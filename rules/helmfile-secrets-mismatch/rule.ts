import { defineRule, groupBy, listed, placeKey, type Report } from "../../src/api/index.js";
import { type HelmfileFileUse, helmfileFiles } from "../common/helmfile.js";

export default defineRule({
  id: "helmfile-secrets-mismatch",
  severity: "error",
  summary: "A helmfile lists an encrypted file under values, or a plain one under secrets.",
  *check({ graph }) {
    for (const uses of groupBy(helmfileFiles(graph), (use) => use.path).values()) {
      const [{ content, path }] = uses;
      const wrong = content === "encrypted" ? undecrypted(uses) : content === "plain" ? uses.filter(isSecret) : [];
      const [first, ...others] = [...groupBy(wrong, (use) => placeKey(use.place)).values()].map(([use]) => use);
      if (!first) continue;
      const readers = listed(wrong.map((use) => use.reader));
      yield {
        ...(content === "encrypted" ? underValues(path, readers) : underSecrets(path, readers)),
        severity: wrong.every((use) => use.assumed) ? "warning" : "error",
        at: first.place,
        related: others.map(({ place }) => ({ at: place, label: "also listed here" })),
        subjects: wrong.map((use) => `${path} for ${use.reader}`),
        key: path,
        cause: content === "plain" ? `unencrypted ${path}` : undefined,
      };
    }
  },
});

function isSecret(use: HelmfileFileUse): boolean {
  return use.list === "secrets";
}

/** Secrets override values, so a file that is listed under both does arrive decrypted. */
function undecrypted(uses: readonly HelmfileFileUse[]): HelmfileFileUse[] {
  const byReader = groupBy(uses, ({ owner, reader }) => `${owner.key}\0${reader}`);
  return [...byReader.values()].filter((own) => !own.some(isSecret)).flat();
}

function underValues(path: string, readers: string): Pick<Report, "message" | "remedy" | "label"> {
  return {
    message: `${path} is encrypted, but nothing under values is decrypted: ${readers} will get the ciphertext in place of each secret.`,
    remedy: "Move the entry from values to secrets.",
    label: "encrypted, under values",
  };
}

function underSecrets(path: string, readers: string): Pick<Report, "message" | "remedy" | "label"> {
  return {
    message: `${path} is listed under secrets but is not encrypted, so helmfile will fail for ${readers}.`,
    remedy:
      "If it holds secrets, encrypt it with sops, and rotate any that were pushed in the clear. If not, move the entry to values.",
    label: "not encrypted",
  };
}
