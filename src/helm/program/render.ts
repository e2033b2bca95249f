import { resourcesIn } from "../../kubernetes/manifest.js";
import { textOf } from "../../tree/text.js";
import { type KeyPath, valueAt } from "../../util/index.js";
import { parseOnce } from "../../yaml/parse.js";
import { isHelmHook } from "../hooks.js";
import type { ChartObject, ChartPlace, ChartRender, RenderRequest } from "../render/request.js";
import { type ChartFiles, gatherChart } from "./files.js";
import { helmTemplate } from "./process.js";

/** Renders with the `helm` on `PATH`. */
export function renderWithProgram(request: RenderRequest): ChartRender {
  const { tree, path } = request.chart;
  const chart = gatherChart(request);
  const result = helmTemplate(tree, { chart, flags: flagsOf(request), values: JSON.stringify(request.values) });
  const isGuess = chart.isIncomplete || request.hasUnseenValues;
  const read = { unknownApis: [], files: [...chart.files.values()].flatMap((it) => (it.tree === tree ? it.path : [])) };
  const placeOf = (name: string, line = 1): ChartPlace => {
    const file = chart.files.get(name.replace(/^[^/]+\//, ""));
    return { name, file: file?.tree === tree ? file.path : path, line };
  };
  if ("error" in result) {
    // Only the position is taken from helm's message, which may quote values.
    const [, name, line = "1"] = /[ (]([^\s/(]+\/(?:charts|templates)\/[^\s:)]+)(?::(\d+))?/.exec(result.error) ?? [];
    const message = "helm template fails, and says why if you run it";
    const isCertain = name !== undefined && !isGuess && !asksCluster(chart);
    return { ...read, state: isCertain ? "failed" : "unknown", message, place: placeOf(name ?? "", Number(line)) };
  }
  // helm names each document's template in a comment above it.
  const objects = result.output.split(/^---\n(?=# Source: )/m).flatMap((text) => {
    const place = placeOf(/^# Source: (.*)/.exec(text)?.[1] ?? "");
    const inCrds = /^[^/]+\/(?:charts\/[^/]+\/)*crds\//.test(place.name);
    return resourcesIn(parseOnce(tree, text, place.file, "kubernetes").documents, place.file).map(
      ({ manifest: body }): ChartObject => {
        const role = inCrds ? "crd" : isHelmHook(body) ? "hook" : "manifest";
        return { body, place, role, tainted: [], uncertain: isGuess ? "values" : undefined };
      },
    );
  });
  return { ...read, state: "rendered", objects, incomplete: isGuess ? [placeOf("")] : [] };
}

/** Offline, helm does not know what the cluster serves. */
function asksCluster({ files }: ChartFiles): boolean {
  return [...files].some(
    ([name, { tree, path }]) => name.includes("templates/") && textOf(tree, path).includes(".Capabilities"),
  );
}

/** Each flag carries its value after `=`, so that no value from the repository can pass for a flag. */
function flagsOf({ release, capabilities, values, integers = [] }: RenderRequest): string[] {
  // helm evaluates --name-template as a template, which is why an unresolved name is not passed on.
  const name = /^[\w.-]+$/.test(release.name) ? release.name : "release";
  return [
    `--name-template=${name}`,
    `--namespace=${release.namespace}`,
    `--kube-version=${capabilities.kubeVersion}`,
    ...capabilities.apiVersions.map((version) => `--api-versions=${version}`),
    // From a file, every number would be a float.
    ...integers.map((path) => `--set=${keyText(path)}=${Number(valueAt(values, ...path))}`),
    "--include-crds",
  ];
}

function keyText(path: KeyPath): string {
  const step = (key: string | number): string =>
    typeof key === "number" ? `[${key}]` : `.${key.replaceAll(/[\\.[=,]/g, "\\$&")}`;
  return path.map(step).join("").slice(1);
}
