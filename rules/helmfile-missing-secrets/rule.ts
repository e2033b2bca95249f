import { defineRule, groupBy, listed, nearMiss, parentOf, placeKey } from "../../src/api/index.js";
import { helmfileFiles } from "../common/helmfile.js";

export default defineRule({
  id: "helmfile-missing-secrets",
  severity: "error",
  summary: "A file that a helmfile lists under secrets does not exist.",
  *check({ graph }) {
    // The paths in a piece of a helmfile start from whichever file includes it.
    const missing = helmfileFiles(graph).filter(
      ({ list, content, owner }) => list === "secrets" && content === "missing" && !owner.assumed,
    );
    for (const [path, all] of groupBy(missing, (use) => use.path)) {
      const required = all.filter((use) => !use.optional);
      const uses = required.length > 0 ? required : all;
      const [first, ...others] = [...groupBy(uses, (use) => placeKey(use.place)).values()].map(([use]) => use);
      if (!first) continue;
      const readers = listed(uses.map((use) => use.reader));
      const meant = nearMiss(path, graph.tree.list(parentOf(path)));
      yield {
        severity: required.some((use) => !use.assumed) ? "error" : "warning",
        message: first.optional
          ? `${path} does not exist and missingFileHandler skips it, so ${readers} will be deployed without its secrets.`
          : `${path} does not exist, so helmfile will fail for ${readers}.`,
        remedy: meant
          ? `Correct the path if you meant ${meant}. Otherwise commit the encrypted file, or remove the entry.`
          : "Commit the encrypted file, or remove the entry. If the file arrives at deploy time, add its path to .gitignore.",
        at: first.place,
        label: "no such file",
        related: others.map(({ place }) => ({ at: place, label: "also listed here" })),
        subjects: uses.map((use) => `${path} for ${use.reader}`),
        key: path,
      };
    }
  },
});
