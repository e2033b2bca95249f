import {
  type ChartPair,
  chartPairs,
  defineRule,
  isInside,
  isMapping,
  joinPath,
  type KeyPath,
  listAt,
  listed,
  loadYaml,
  type Mapping,
  mergeLayers,
  type Plan,
  placeOfValue,
  stringAt,
  type ValueLayer,
} from "../../src/api/index.js";

const MOST_RELATED = 5;

export default defineRule({
  id: "change-value-ignored",
  severity: "warning",
  summary: "A chart's new version no longer reads a value that the release sets.",
  scope: "change",
  *check({ plan }) {
    for (const owner of plan.head.owners.filter(({ charts }) => charts?.length)) {
      const old = plan.base.owner(owner.key);
      for (const pair of old ? chartPairs(old, owner).filter((it) => isBumped(plan, it)) : []) {
        const layers = valuesSet(plan, pair);
        const ignored = ignoredKeys(pair, mergeLayers(layers)).flatMap((path) => {
          const at = placeOfValue(layers, path);
          return at ? [{ key: path.join("."), at }] : [];
        });
        const [first, ...others] = ignored;
        if (!first) continue;
        yield {
          message: `The new version of the chart ${pair.after.name} no longer reads ${listed(
            ignored.map(({ key }) => `\`${key}\``),
            6,
          )}, which ${owner.name} sets. If a key was renamed, the chart's default now holds in its place.`,
          label: "no longer read",
          remedy: "Look the key up in the chart's upgrade notes. Move the value to its new name, or remove it.",
          at: first.at,
          related: others.slice(0, MOST_RELATED).map(({ key, at }) => ({ at, label: `${key} is not read either` })),
          subjects: [owner],
        };
      }
    }
  },
});

/** A chart that only wraps others is bumped through its dependencies. */
function isBumped({ changedFiles }: Plan, { before, after: { name, version, path } }: ChartPair): boolean {
  if (before.name !== name) return false;
  const isDependency = (file: string): boolean =>
    path !== undefined && (file === joinPath(path, "Chart.yaml") || isInside(file, joinPath(path, "charts")));
  return before.version !== version || changedFiles.some(isDependency);
}

/** What the release gives, and what a chart of the repository gives its dependencies. */
function valuesSet({ head: { tree } }: Plan, { after: chart }: ChartPair): readonly ValueLayer[] {
  const file = joinPath(chart.path ?? "", "Chart.yaml");
  if (chart.path === undefined || tree.kind(file) !== "file") return chart.values();
  const dependencies = listAt(loadYaml(tree, file).documents, 0, "dependencies");
  const names = dependencies.map((dependency) => stringAt(dependency, "alias") ?? stringAt(dependency, "name"));
  const handedOn = (chart.asUnknown().values ?? []).map((layer) => ({
    ...layer,
    values: Object.fromEntries(Object.entries(layer.values).filter(([key]) => names.includes(key))),
  }));
  return [...handedOn, ...chart.values()];
}

/** Both versions get the head's values, so that a feature which the change turns off does not count. */
function ignoredKeys({ before, after }: ChartPair, values: Mapping): KeyPath[] {
  if (Object.keys(values).length === 0) return [];
  const [wasRead, isRead] = [before, after].map((chart) => chart.valuesRead(after.values()));
  if (!wasRead || !isRead) return [];
  const touches = (read: readonly KeyPath[], path: KeyPath): boolean =>
    read.some((other) => other.every((key, depth) => depth >= path.length || key === path[depth]));
  const below = (block: Mapping, parent: KeyPath): KeyPath[] =>
    Object.entries(block).flatMap(([key, value]) => {
      const path = [...parent, key];
      if (!isMapping(value)) return value !== null && touches(wasRead, path) && !touches(isRead, path) ? [path] : [];
      const inner = below(value, path);
      // A block that is not read at all is named once.
      return inner.length > 1 && !touches(isRead, path) ? [path] : inner;
    });
  return below(values, []);
}
