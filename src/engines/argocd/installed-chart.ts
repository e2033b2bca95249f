import { coerce } from "semver";
import type { Tree } from "../../model/index.js";
import { forEachLeaf, stringAt, valueAt } from "../../util/index.js";
import { documentsWith, oncePerTree } from "./search.js";

const CHART = /^(?:.*\/)?argo-cd$/;

/**
 * The major version of the argo-cd chart, if the repository installs it and says which: as an Application's source, a
 * dependency, an entry of `helmCharts` or a release. Of several, the newest.
 */
export function chartMajor(tree: Tree): number | undefined {
  return oncePerTree(tree, "chart", () => {
    const majors: number[] = [];
    for (const { value: document } of documentsWith(tree, "argo-cd")) {
      forEachLeaf(document, (leaf, path) => {
        const key = path.at(-1);
        const isChart = key === "chart" || (key === "name" && ["dependencies", "helmCharts"].includes(`${path[0]}`));
        if (!isChart || !CHART.test(String(leaf))) return;
        const entry = valueAt(document, ...path.slice(0, -1));
        majors.push(majorOf(stringAt(entry, "version") ?? stringAt(entry, "targetRevision") ?? ""));
      });
    }
    const newest = Math.max(...majors);
    return Number.isFinite(newest) ? newest : undefined;
  });
}

/** A version that is absent, a variable or an open range may be any. */
function majorOf(version: string): number {
  return (/^[v=~^]?\d[\w.*+-]*$/.test(version) ? coerce(version)?.major : undefined) ?? Number.POSITIVE_INFINITY;
}
