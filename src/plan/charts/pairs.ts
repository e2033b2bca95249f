import type { Owner, RenderedChart, Resource } from "../../model/index.js";

/** One chart that is rendered at both revisions. */
export interface ChartPair {
  readonly before: RenderedChart;
  readonly after: RenderedChart;
}

/** A chart's identity may hold its release name or its path, so one of the same name stands in. */
export function chartPairs(old: Owner, next: Owner): ChartPair[] {
  const charts = next.charts ?? [];
  const isNew = ({ identity }: RenderedChart): boolean => !old.charts?.some((chart) => chart.identity === identity);
  return (old.charts ?? []).flatMap((before) => {
    const same = charts.filter(({ identity }) => identity === before.identity);
    // Several overlays of one build may inflate the same chart.
    const twins = old.charts?.filter(({ identity }) => identity === before.identity) ?? [];
    const after = same[twins.indexOf(before)] ?? charts.find((chart) => chart.name === before.name && isNew(chart));
    return after ? [{ before, after }] : [];
  });
}

/** The chart that an object of `old` comes from, at both revisions. */
export function chartPairOf({ origin }: Resource, old: Owner, next: Owner): ChartPair | undefined {
  return origin.chart && chartPairs(old, next).find(({ before }) => before.identity === origin.chart?.identity);
}
