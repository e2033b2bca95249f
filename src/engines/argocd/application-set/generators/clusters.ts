import { placeOf } from "../../../../model/index.js";
import { baseName } from "../../../../tree/paths.js";
import { forEachLeaf, listAt, type Mapping, mappingAt, stringAt, valueAt } from "../../../../util/index.js";
import { type RegisteredCluster, registeredClusters, SECRET_TYPE } from "../../clusters.js";
import { IN_CLUSTER } from "../../kinds.js";
import { isZero } from "../../schema.js";
import { flatten, normalize } from "../template.js";
import { type Generation, type GeneratorBlock, type Row, selectorOf, withValues } from "./row.js";

/** `metadata.labels.env`, or `index .metadata.labels "example.com/env"`. */
const METADATA_REFERENCE = /metadata\.(labels|annotations)(?:\.([\w./-]+)|\s+["`]([^"`]+)["`])/g;

/** The clusters that the repository registers or, if it registers none, one assumed row that stands for them all. */
export function clusterRows(block: GeneratorBlock, generation: Generation): Row[] {
  const { set, context, syntax } = generation;
  const place = placeOf(set, ...block.at);
  const selector = mappingAt(block.fields, "selector") ?? {};
  const rowOf = ({ name, server, project, metadata, assumed }: RegisteredCluster): Row => {
    const nameNormalized = name.startsWith("${") ? name : normalize(name);
    const params = {
      name,
      nameNormalized,
      server,
      project,
      ...(syntax.goTemplate ? { metadata } : flatten({ metadata })),
    };
    return withValues({ params, assumed, place, label: name }, block, generation);
  };
  const registered = registeredClusters(context);
  const rows =
    registered.length > 0
      ? selected(registered, block, generation).map(rowOf)
      : [assumedRow(selector, rowOf, generation)];
  if (registered.length === 0) {
    const hint = "List the clusters, with their labels, under `clusters` in the config.";
    generation.unknowns.push({ reason: "generator", reference: "clusters", place, hint });
  }
  if (block.fields.flatList !== true) return rows;
  const params = { clusters: rows.map((row) => row.params) };
  return [{ params, assumed: rows.some((row) => row.assumed), place, label: "clusters" }];
}

/** The local cluster needs no Secret, but without one it has no labels, and only an empty selector takes it. */
function selected(clusters: RegisteredCluster[], block: GeneratorBlock, generation: Generation): RegisteredCluster[] {
  const selects = selectorOf(block, generation);
  if (!isZero(block.fields.selector))
    return clusters.filter(({ metadata }) => selects(mappingAt(metadata, "labels") ?? {}));
  const hasLocal = clusters.some(({ server }) => server === IN_CLUSTER.server);
  return hasLocal ? clusters : [...clusters, { ...IN_CLUSTER, project: "", metadata: {}, assumed: false }];
}

/** What is not known of the cluster is spelt `${…}`, which keeps names and paths that use it unresolved. */
function assumedRow(selector: Mapping, rowOf: (cluster: RegisteredCluster) => Row, { set }: Generation): Row {
  const required = requiredLabels(selector);
  const used = { labels: new Map<string, string>(), annotations: new Map<string, string>() };
  forEachLeaf(valueAt(set.manifest, "spec"), (leaf) => {
    if (typeof leaf !== "string" || !leaf.includes("metadata.")) return;
    for (const [, section, dotted, key = dotted ?? ""] of leaf.matchAll(METADATA_REFERENCE)) {
      used[section === "labels" ? "labels" : "annotations"].set(key, `\${${key}}`);
    }
  });
  const metadata = {
    labels: { ...Object.fromEntries(used.labels), ...required },
    annotations: Object.fromEntries(used.annotations),
  };
  const named = (name: string): Row => {
    const server = name === IN_CLUSTER.name ? IN_CLUSTER.server : name;
    return rowOf({ name, server, project: "", metadata, assumed: true });
  };
  const labels = Object.entries(required)
    .filter(([key]) => key !== SECRET_TYPE)
    .map(([key, value]) => `:${baseName(key)}=${value}`);
  return { ...named(isZero(selector) ? IN_CLUSTER.name : `\${cluster${labels.sort().join("")}}`), named };
}

/** The labels whose value a selector fixes. */
function requiredLabels(selector: Mapping): Record<string, string> {
  const single = listAt(selector, "matchExpressions")
    .filter((expression) => stringAt(expression, "operator") === "In" && listAt(expression, "values").length === 1)
    .map((expression) => [stringAt(expression, "key"), valueAt(expression, "values", 0)]);
  return flatten({ ...Object.fromEntries(single), ...mappingAt(selector, "matchLabels") });
}
