import { defineRule, groupBy, type HelmfileRelease, type Report } from "../../src/api/index.js";
import { helmfileOwners } from "../common/helmfile.js";

/** Helmfile gives every release these labels, so they say nothing of how it is selected. */
const BUILT_IN_LABELS = ["name", "namespace", "chart"];

export default defineRule({
  id: "helmfile-duplicate-release",
  severity: "error",
  summary: "One run of helmfile declares a release twice for one kube context and namespace.",
  *check({ graph }) {
    for (const owner of helmfileOwners(graph)) {
      // An unknown may make two releases exclusive, or send them to different places.
      const known = owner.details.releases.filter((release) => !release.unresolved && !release.assumed);
      for (const [id, [first, ...repeats]] of groupBy(known, (it) => `${it.namespace || "default"}/${it.name}`)) {
        const all = [first, ...repeats];
        const verdicts = repeats.flatMap((repeat, index) => {
          const verdict = judge(id, repeat, all.slice(0, index + 1));
          return verdict ? [{ ...verdict, repeat }] : [];
        });
        const worst = verdicts.find(({ severity }) => severity === "error") ?? verdicts[0];
        if (!worst) continue;
        yield {
          severity: owner.assumed ? "warning" : worst.severity,
          message: worst.message,
          remedy:
            "Keep one entry and delete the other. Do not give it installed: false, which uninstalls the release. " +
            "If they are meant to be two releases, give one another name, namespace or kubeContext.",
          at: worst.repeat.place,
          label: "declared again",
          related: all
            .filter((it) => it !== worst.repeat)
            .map(({ place }) => ({ at: place, label: "also declared here" })),
          subjects: [`Release/${id}@${owner.cluster.name}`],
          key: id,
        };
      }
    }
  },
});

function judge(
  id: string,
  repeat: HelmfileRelease,
  earlier: readonly HelmfileRelease[],
): Pick<Report, "severity" | "message"> | undefined {
  const sameName = earlier.filter((other) => other.namespace === repeat.namespace);
  const inState = sameName.filter((other) => other.state === repeat.state);
  if (inState.some((other) => !differInLabel(other, repeat))) {
    return { severity: "error", message: `Release ${id} is declared twice, so helmfile will refuse to run.` };
  }
  if (inState.length > 0) {
    const message = `Release ${id} is declared twice, so helmfile will refuse to run unless a selector leaves one out.`;
    return { severity: "warning", message };
  }
  const duplicates = [repeat, ...(sameName.length > 0 ? sameName : earlier)];
  if (!duplicates.some((release) => release.installed)) return undefined;
  const effect = duplicates.every((release) => release.installed)
    ? "each sync will overwrite one with the other"
    : "each sync will install it for one and uninstall it for the other";
  return sameName.length > 0
    ? {
        severity: "error",
        message: `Two helmfiles of one run declare release ${id}. Helmfile does not notice, and ${effect}.`,
      }
    : {
        severity: "warning",
        message: `Release ${id} is declared with and without its namespace. Unless the kube context names another, ${effect}.`,
      };
}

function differInLabel(a: HelmfileRelease, b: HelmfileRelease): boolean {
  return Object.entries(a.labels).some(
    ([name, value]) => !BUILT_IN_LABELS.includes(name) && Object.hasOwn(b.labels, name) && b.labels[name] !== value,
  );
}
