import {
  defineRule,
  groupBy,
  listed,
  type Owner,
  placeKey,
  placeOf,
  type Report,
  type StrandedRoot,
} from "../../src/api/index.js";

function leftWithoutPath({ root, successor }: StrandedRoot): Report {
  const [from, to] = [root, successor].map(({ sources }) => sources[0]?.path);
  return {
    message: `The live ${root.name} still reads ${from}, which this change moves to ${to}. It never sees its new path, and applies nothing from then on.`,
    remedy: [
      "Move it in two merges:",
      `1. Copy ${from} to ${to}, and set the new path in both copies.`,
      `2. Wait until ${root.name} is Ready with the new path.`,
      `3. Remove ${from}.`,
    ].join("\n"),
    at: placeOf(successor.resource, "spec", "path"),
    label: "only the moved copy says so",
    subjects: [root],
  };
}

export default defineRule({
  id: "missing-path",
  severity: "error",
  summary: "An owner's path does not exist in this repository, so the owner applies nothing.",
  *check({ graph, plan }) {
    yield* plan?.stranded.map(leftWithoutPath) ?? [];
    const elsewhere = new Set(
      graph.owners.filter(hasSharedList).flatMap(({ children }) => children.filter(({ assumed }) => assumed)),
    );
    const missing = graph.owners
      .filter((owner) => !elsewhere.has(owner))
      .flatMap((owner) =>
        owner.sources.filter(({ state }) => state === "missing").map((source) => ({ owner, source })),
      );
    // The owners of one template share its `path` line.
    for (const group of groupBy(missing, ({ source }) => placeKey(source.place)).values()) {
      const certain = group.filter(({ owner }) => !owner.assumed);
      const shown = certain.length > 0 ? certain : group;
      const suggestions = listed(shown.flatMap(({ source }) => source.suggestion ?? []));
      yield {
        message:
          `The source has no directory at ${listed(shown.map(({ source }) => source.path))}, ` +
          `so nothing is applied or pruned by ${listed(shown.map(({ owner }) => owner.name))}.`,
        remedy: suggestions
          ? `Correct the path: the source has ${suggestions}.`
          : "Correct the path, or commit the directory. Do not fill it with a placeholder: an empty path prunes everything.",
        at: group[0].source.place,
        label: "no such directory",
        subjects: shown.map(({ owner }) => owner),
      };
    }
  },
});

/** One list of clusters often serves every environment. Where many assumed rows miss and some hit, the rest are elsewhere. */
function hasSharedList({ children }: Owner): boolean {
  const missing = children.filter(({ sources }) => sources.some(({ state }) => state === "missing"));
  return missing.length >= 3 && missing.length < children.length;
}
