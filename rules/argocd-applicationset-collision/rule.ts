import {
  argocdDetails,
  count,
  defineRule,
  groupBy,
  isUnresolved,
  listed,
  type Owner,
  placeOf,
  type RefusedName,
  type Report,
  valueAt,
} from "../../src/api/index.js";

const RENAMING =
  "An Application that gets a new name is deleted with its resources, so run gitops-lint plan on the change first.";

export default defineRule({
  id: "argocd-applicationset-collision",
  severity: "error",
  summary: "Generated Applications share a name, or a name keeps a template tag.",
  *check({ graph }) {
    for (const set of graph.owners) {
      const refused = argocdDetails(set)?.refusedNames ?? [];
      const tagged = refused.find(({ tag }) => tag !== undefined);
      // In Helm values, the chart or an outer set may fill the tag in first.
      if (tagged && !set.resource.assumed) yield unresolved(set, tagged);
      else if (!tagged && refused[0]) yield repeated(set, refused[0], refused);
    }
    for (const cluster of graph.clusters.values()) {
      const generated = cluster
        .ofKind("Application")
        .filter(({ owner, id }) => owner.id.kind === "ApplicationSet" && !isUnresolved(id));
      const pairs = [...groupBy(generated, ({ key }) => key).values()].flatMap(([first, ...others]) =>
        others.map((second) => ({ first, second })),
      );
      for (const shared of groupBy(pairs, ({ first, second }) => first.owner.key + second.owner.key).values()) {
        const [{ first, second }] = shared;
        yield {
          // With a cluster that is only assumed, the two sets may well select different ones.
          severity: shared.some((pair) => !pair.first.assumed && !pair.second.assumed) ? "error" : "warning",
          message:
            `The ApplicationSets ${first.owner.id.name} and ${second.owner.id.name} both generate ` +
            `${listed(shared.map((pair) => pair.first.id.name))}. Only the first to get there has its way, and when it ` +
            "lets the name go, the Application is deleted though the other still wants it.",
          remedy: `Narrow one set's generator, or give its names a prefix.\n${RENAMING}`,
          at: placeOf(second, "metadata", "name"),
          related: [{ at: placeOf(first, "metadata", "name"), label: "gives the same name" }],
          subjects: shared.map((pair) => pair.second),
          key: first.owner.name,
        };
      }
    }
  },
});

function unresolved(set: Owner, { place, rows, tag = "" }: RefusedName): Report {
  const outcome =
    rows.length > 1
      ? `All ${rows.length} rows get that one name, so none is created, and the Applications that they had before are deleted with their resources.`
      : "Kubernetes refuses that name, so the Application is never created.";
  return {
    message: `${set.id.name} leaves ${tag} in the name of an Application. ${outcome}`,
    remedy: tagRemedy(tag, valueAt(set.resource.manifest, "spec", "goTemplate") === true),
    at: place,
    label: "nothing replaces this",
    subjects: [set],
  };
}

function tagRemedy(tag: string, goTemplate: boolean): string {
  if (goTemplate)
    return "Use a parameter that every row has. With goTemplateOptions: [missingkey=error], a missing one stops the set instead.";
  if (/^\{\{-?\s*\.|\|/.test(tag))
    return "That is a Go template: set goTemplate: true, or write the tag as {{name}}, with no dot or function.";
  return "Use a parameter that the generator gives for every row.";
}

function repeated(set: Owner, { name, place, rows }: RefusedName, all: readonly RefusedName[]): Report {
  const others = all.length > 1 ? ` The same goes for ${count(all.length - 1, "other name")}.` : "";
  return {
    message:
      `${set.name} gives the name ${name} to ${rows.length} rows: ${listed(rows.map(({ label }) => label))}. Argo CD skips every copy of a ` +
      `name: none of them is created or updated.${others}`,
    remedy: `Put something in the name that tells the rows apart, or drop the extra row.\n${RENAMING}`,
    at: place,
    label: `gives ${name} for ${rows.length} rows`,
    related: rows.slice(0, 3).map((row) => ({ at: row.place, label: `gives ${row.label}` })),
    subjects: [set],
  };
}
