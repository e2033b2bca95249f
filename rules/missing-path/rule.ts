import { defineRule, groupBy, listed, placeKey } from "../../src/kit/index.js";

export default defineRule({
  id: "missing-path",
  severity: "error",
  summary: "An owner's path does not exist in this repository, so the owner applies nothing.",
  *check({ graph }) {
    const missing = graph.owners.flatMap((owner) =>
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
