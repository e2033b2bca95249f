import {
  type AppliedObject,
  defineRule,
  groupBy,
  idText,
  type KeyPath,
  listAt,
  listed,
  mappingAt,
  type Owner,
  placeKey,
  stringAt,
  unedited,
  type Value,
  valueAt,
} from "../../src/api/index.js";
import { requestedAt, templateOf } from "../common/charts.js";

const RESPECT = "RespectIgnoreDifferences=true";

export default defineRule({
  id: "argocd-unstable-secret",
  severity: "warning",
  summary: "A chart gives a Secret other data on each render, so that a sync replaces its password or key.",
  *check({ graph }) {
    const unstable = graph.owners
      .filter(({ engine, charts }) => engine === "argocd" && charts?.length)
      .flatMap(({ objects }) => objects.filter((object) => unstableKeys(object).length > 0));
    for (const secrets of groupBy(unstable, (secret) => placeKey(requestedAt(secret))).values()) {
      const [first] = secrets;
      yield {
        message: `The chart makes up ${listed(secrets.flatMap(unstableKeys))} of ${listed(secrets.map(({ id }) => idText(id)))} anew on each render, and Argo CD has no \`lookup\` to keep the live value. A sync of ${first.owner.name} replaces what is in use.`,
        label: "renders a new secret each time",
        remedy: `Point the chart at a Secret of your own. Or list the Secret's \`/data\` under \`ignoreDifferences\`, and add the sync option \`${RESPECT}\`.`,
        at: requestedAt(first),
        related: templateOf(first),
        subjects: secrets,
      };
    }
  },
});

function unstableKeys(secret: AppliedObject): string[] {
  const { id, origin, manifest } = secret;
  if (id.kind !== "Secret" || id.group !== "" || !origin.chart || origin.chart.conditional) return [];
  const isUnpatched = (path: KeyPath): boolean => valueAt(manifest, ...path) === valueAt(unedited(secret), ...path);
  return origin.chart.random
    .filter((path) => (path[0] === "data" || path[0] === "stringData") && isUnpatched(path))
    .map(([field, key = field]) => String(key))
    .filter((key) => !isLeftAlone(secret, key));
}

/** Without the sync option, `ignoreDifferences` only hides the difference, and a sync still applies it. */
function isLeftAlone({ id, owner }: AppliedObject, key: string): boolean {
  const { spec } = owner.resource.manifest;
  if (!listAt(spec, "syncPolicy", "syncOptions").includes(RESPECT)) return false;
  const fits = (entry: Value, field: "group" | "kind" | "name" | "namespace"): boolean =>
    ["", "*", id[field]].includes(stringAt(entry, field) ?? "");
  const covers = (entry: Value): boolean =>
    [...listAt(entry, "jsonPointers"), ...listAt(entry, "jqPathExpressions")].some(
      (path) => /^[/.](?:data|stringData)(?:\[\])?\??$/.test(String(path)) || String(path).includes(key),
    );
  const entries = listAt(spec, "ignoreDifferences").filter((entry) =>
    (["group", "kind", "name", "namespace"] as const).every((field) => fits(entry, field)),
  );
  return entries.some(covers) || isIgnoredEverywhere(owner);
}

function isIgnoredEverywhere({ home, id }: Owner): boolean {
  const settings = home
    .ofKind("ConfigMap")
    .find((it) => it.id.name === "argocd-cm" && it.id.namespace === id.namespace);
  const keys = Object.keys(mappingAt(settings?.manifest, "data") ?? {});
  return keys.some((key) => /^resource\.customizations\.ignoreDifferences\._?Secret$/.test(key));
}
