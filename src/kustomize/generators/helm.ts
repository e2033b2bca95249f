import type { Place } from "../../model/index.js";
import { leavesRoot } from "../../tree/paths.js";
import type { Value } from "../../util/index.js";
import type { Kustomization } from "../fields.js";
import { isRemote } from "../remote.js";
import { addUnknown, pathOf, type Site } from "../site.js";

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

export function addCharts(site: Site, { helmCharts, helmGlobals, helmChartInflationGenerator }: Kustomization): void {
  for (const chart of helmCharts) addChart(site, chart, helmGlobals?.chartHome);
  for (const old of helmChartInflationGenerator) {
    const { chartName: name, chartRepoUrl: repo, chartVersion: version, values: valuesFile } = old;
    addChart(site, { ...old, name, repo, version, valuesFile, additionalValuesFiles: [] }, old.chartHome);
  }
}

/** A chart is an unknown. What it reads is recorded, so that a change to it is known to matter. */
export function addChart(site: Site, chart: Chart, home?: string): void {
  const { name, repo, version, releaseName, place } = chart;
  const inRepository = (references: readonly string[]): string[] =>
    references
      .filter((reference) => reference && !isRemote(reference))
      .map((reference) => pathOf(site.directory, reference))
      .filter((path) => !leavesRoot(path))
      .map((path) => site.reader.tree.origin(path));
  const values = inRepository([chart.valuesFile, ...chart.additionalValuesFiles]);
  const source = repo ? `${repo.replace(/\/$/, "")}/${name}` : name;
  for (const file of values) site.state.inputs.push({ file, role: "other", place });
  addUnknown(site, {
    reason: "helm-chart",
    reference: version ? `${source}@${version}` : source,
    // A chart that moves to another repository is still the same release.
    identity: releaseName && releaseName !== name ? `${name} as ${releaseName}` : name,
    place,
    reachesAll: makesApplications(site, chart),
    paths: [...values, ...inRepository(repo ? [] : [`${home || "charts"}/${name}`])],
  });
}

function makesApplications(site: Site, { valuesFile, additionalValuesFiles, valuesInline }: Chart): boolean {
  const files = [valuesFile, ...additionalValuesFiles].filter(Boolean);
  const texts = files.map((file) => site.reader.find(pathOf(site.directory, file)).text);
  return [...texts, JSON.stringify(valuesInline)].some((text = "") => /\brepoURL"?:/.test(text));
}
