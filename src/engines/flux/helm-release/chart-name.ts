import type { ReleaseContext, ReleaseField } from "../../../model/index.js";
import { joinPath } from "../../../tree/paths.js";
import { type KeyPath, stringAt } from "../../../util/index.js";
import { loadYaml } from "../../../yaml/parse.js";
import { addressOf } from "../source/address.js";
import { artifactPath } from "../source/artifact.js";
import type { HelmReleaseSpec, Reference } from "../spec.js";

/** Where a chart is taken from: a name, a path or a URL, in a source. */
interface ChartSource {
  readonly chart?: string;
  readonly source: Reference;
  /** Of the object that refers to the source. */
  readonly namespace: string;
}

/** The name in the metadata of a HelmRelease's chart. Undefined if nothing tells it. */
export function chartName(
  { chart, chartRef }: HelmReleaseSpec,
  namespace: string,
  context: ReleaseContext,
): ReleaseField | undefined {
  if (!chartRef.name) {
    const location = { chart: chart.spec.chart, source: chart.spec.sourceRef, namespace };
    return nameAt(location, ["spec", "chart", "spec", "chart"], context);
  }
  const own = chartRef.namespace ?? namespace;
  const spec = context.find(chartRef.kind, own, chartRef.name)?.manifest.spec;
  const [kind = "", name = ""] = ["kind", "name"].map((key) => stringAt(spec, "sourceRef", key));
  const written = stringAt(spec, chartRef.kind === "HelmChart" ? "chart" : "url");
  return nameAt({ chart: written, source: { kind, name }, namespace: own }, ["spec", "chartRef", "name"], context);
}

/** Only a HelmRepository's index is keyed by the chart's own name. Elsewhere that name is inside the artifact. */
function nameAt(location: ChartSource, path: KeyPath, context: ReleaseContext): ReleaseField | undefined {
  const last = location.chart?.split("/").findLast((part) => part !== "" && part !== ".");
  const guess = last?.replace(/(-v?\d+\.\d+\.\d+[^/]*)?\.tgz$/, "");
  const declared = declaredName(location, context);
  if (declared) return { value: declared, path, guess };
  if (last === undefined || guess === undefined) return undefined;
  if (location.source.kind === "HelmRepository" && last === location.chart) return { value: last, path };
  return { value: guess, path, inferred: true };
}

/** From `Chart.yaml`, if the source is this repository. */
function declaredName({ chart, source, namespace }: ChartSource, context: ReleaseContext): string | undefined {
  if (chart === undefined || source.kind !== "GitRepository") return undefined;
  const repository = context.find(source.kind, source.namespace || namespace, source.name);
  const { url, branch, pinned } = addressOf(repository?.manifest ?? {});
  if (!repository || !url) return undefined;
  const location = context.locate({ url, branch, pinned, declaredIn: repository.origin.place.file });
  if (location.state !== "local") return undefined;
  const file = joinPath(location.directory, artifactPath(chart), "Chart.yaml");
  return context.tree.kind(file) === "file" ? stringAt(loadYaml(context.tree, file).documents, 0, "name") : undefined;
}
