import { defineRule, type Graph, groupBy, helmfilePins, listed } from "../../src/api/index.js";
import { helmfileOwners } from "../common/helmfile.js";

/** The release that put a lock around decryption. */
const FIXED_IN = "0.25.2";

export default defineRule({
  id: "helmfile-shared-secrets-race",
  severity: "error",
  summary: `Releases share a secrets file under a helmfile older than ${FIXED_IN}, which lets them race for it.`,
  *check({ graph }) {
    const shared = sharedFiles(graph);
    const uses = shared.flat();
    if (uses.length === 0) return;
    const files = listed(uses.map((use) => use.path));
    const isCertain = shared.some((sharers) => sharers.filter((use) => !use.assumed).length > 1);
    for (const { version, place } of helmfilePins(graph)) {
      if (version.localeCompare(FIXED_IN, "en", { numeric: true }) >= 0) continue;
      yield {
        severity: isCertain ? "error" : "warning",
        message: `Under helmfile ${version}, releases that share a secrets file delete each other's decrypted copy. ${listed(uses.map((use) => use.release))} share ${files}, and may be deployed with empty secrets.`,
        remedy: `Pin a current helmfile: the race ends in ${FIXED_IN}, and decrypted files are no longer left behind from 0.25.3. Until then, run it with --concurrency 1.`,
        at: place,
        label: `older than ${FIXED_IN}`,
        related: (shared[0] ?? []).map((use) => ({ at: use.place, label: `read by ${use.release}` })),
        subjects: uses.map((use) => `${use.path} for ${use.release}, pinned in ${place.file}`),
      };
    }
  },
});

/** The uses of each file that several releases decrypt at once. Helmfile syncs one state at a time. */
function sharedFiles(graph: Graph) {
  const uses = helmfileOwners(graph).flatMap(({ name, details, assumed }) =>
    details.releases
      .filter((release) => release.installed)
      .flatMap((release) => {
        const secrets = release.files.filter(({ list, content }) => list === "secrets" && content !== "missing");
        return [...groupBy(secrets, (file) => file.path).values()].map(([file]) => ({
          ...file,
          release: release.name,
          assumed: assumed || release.assumed || file.assumed || file.path.includes("{{"),
          together: [name, release.state, file.path].join("\0"),
        }));
      }),
  );
  return [...groupBy(uses, (use) => use.together).values()].filter((sharers) => sharers.length > 1);
}
