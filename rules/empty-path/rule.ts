import {
  argocdDetails,
  defineRule,
  groupBy,
  hidesObjects,
  isInside,
  isStuck,
  listed,
  type Owner,
  placeKey,
  type Source,
} from "../../src/api/index.js";

export default defineRule({
  id: "empty-path",
  severity: "error",
  summary: "An owner's path exists but renders no object, so the controller prunes all that it applied from there.",
  *check({ graph }) {
    const empty = graph.owners.flatMap((owner) =>
      owner.sources
        .filter((source) => source.state === "empty" && !isExplained(owner, source))
        .map((source) => ({ owner, source, prunes: prunesWhenEmpty(owner) })),
    );
    // The Applications of one template share its `path` line.
    for (const group of groupBy(empty, ({ source }) => placeKey(source.place)).values()) {
      const grave = group.filter(({ owner, source, prunes }) => prunes && !source.deliberate && !owner.assumed);
      const shown = grave.length > 0 ? grave : group;
      const owners = listed(shown.map(({ owner }) => owner.name));
      const outcome = shown.some(({ prunes }) => prunes)
        ? `Whatever ${owners} applied from there is pruned.`
        : `Whatever ${owners} applied from there goes at the next sync that may prune it.`;
      yield {
        severity: grave.length > 0 ? "error" : "warning",
        message: `No object is rendered from ${listed(shown.map(({ source }) => source.path))}. ${outcome}`,
        remedy:
          "Restore the manifests, or point the path at where they now are. " +
          "To retire them, remove the owner in a change of its own and read its plan.",
        at: group[0].source.place,
        label: "exists, but holds no manifest that is built",
        subjects: shown.map(({ owner }) => owner),
      };
    }
  },
});

function prunesWhenEmpty(owner: Owner): boolean {
  const { prune, allowEmpty } = owner.policy;
  return prune === "automatic" && !isStuck(owner) && (allowEmpty || owner.objects.length > 0);
}

function isExplained(owner: Owner, { deliberate, directory = "." }: Source): boolean {
  // Beside a chart that cannot be rendered, a path often holds only its values.
  if (owner.unknowns.some(hidesObjects)) return true;
  // A chart that renders nothing has been switched off by its values.
  if (owner.charts?.length) return true;
  // A set makes an Application for every cluster, and `resources: []` opts one out.
  if (deliberate && owner.parent?.id.kind === "ApplicationSet") return true;
  // The `directory` rules and `silently-dropped` name the cause.
  if (argocdDetails(owner)?.overridingDirectories.some((block) => block.directory === directory)) return true;
  return owner.dropped.some(({ place }) => owner.sources.length === 1 || isInside(place.file, directory));
}
