import type { Place } from "../../model/index.js";
import { leavesRoot } from "../../tree/paths.js";
import type { Value } from "../../util/index.js";
import { addUnknown, type BuildContext, pathOf } from "../context.js";
import { isRemote } from "../files/remote.js";
import type { Kustomization } from "../kustomization/fields.js";

interface Chart {
  readonly name: string;
  readonly repo: string;
  readonly version: string;
  readonly releaseName: string;
  readonly valuesFile: string;
  readonly valuesInline?: Value;
  readonly additionalValuesFiles: readonly string[];
  readonly place: Place;
}

export function addCharts(
  context: BuildContext,
  { helmCharts, helmGlobals, helmChartInflationGenerator }: Kustomization,
): void {
  for (const chart of helmCharts) addChart(context, chart, helmGlobals?.chartHome);
  for (const old of helmChartInflationGenerator) {
    const { chartName: name, chartRepoUrl: repo, chartVersion: version, values: valuesFile } = old;
    addChart(context, { ...old, name, repo, version, valuesFile, additionalValuesFiles: [] }, old.chartHome);
  }
}

/** A chart is an unknown. What it reads is recorded, so that a change to it is known to matter. */
export function addChart(context: BuildContext, chart: Chart, home?: string): void {
  const { name, repo, version, releaseName, place } = chart;
  const inRepository = (references: readonly string[]): string[] =>
    references
      .filter((reference) => reference && !isRemote(reference))
      .map((reference) => pathOf(context.directory, reference))
      .filter((path) => !leavesRoot(path))
      .map((path) => context.loader.tree.origin(path));
  const values = inRepository([chart.valuesFile, ...chart.additionalValuesFiles]);
  const source = repo ? `${repo.replace(/\/$/, "")}/${name}` : name;
  for (const file of values) context.state.inputs.push({ file, role: "other", place });
  addUnknown(context, {
    reason: "helm-chart",
    reference: version ? `${source}@${version}` : source,
    // A chart that moves to another repository is still the same release.
    identity: releaseName && releaseName !== name ? `${name} as ${releaseName}` : name,
    place,
    reachesAll: makesApplications(context, chart),
    paths: [...values, ...inRepository(repo ? [] : [`${home || "charts"}/${name}`])],
  });
}

function makesApplications(context: BuildContext, { valuesFile, additionalValuesFiles, valuesInline }: Chart): boolean {
  const files = [valuesFile, ...additionalValuesFiles].filter(Boolean);
  const texts = files.map((file) => context.loader.find(pathOf(context.directory, file)).text);
  return [...texts, JSON.stringify(valuesInline)].some((text = "") => /\brepoURL"?:/.test(text));
}
