import { resourcesIn } from "../../kubernetes/manifest.js";
import { type Build, EMPTY_BUILD, type Place, type Resource, type Tree, type Unknown } from "../../model/index.js";
import { parseOnce } from "../../yaml/parse.js";
import type { ChartLocation, ChartRequest } from "../request.js";
import { chartUnknown } from "../unknown.js";
import { mergeLayers } from "../values.js";
import { type Chart, loadChart } from "./files.js";
import { helmTemplate } from "./process.js";

const UNRESOLVED = /\{\{|\$\{|<<|<no value>/;

/** Undefined if helm fails for a reason that the cluster may not have. */
export function renderWithProgram(request: ChartRequest, { tree, path }: ChartLocation): Build | undefined {
  const { place, inputs } = request;
  const chart = loadChart(tree, path);
  const flags = flagsOf(request);
  const values = JSON.stringify(mergeLayers(request.values()));
  const result = helmTemplate(tree, { chart, flags, values });
  const isGuess =
    chart.missing.length > 0 || UNRESOLVED.test(request.releaseName + request.namespace) || values.includes("${");
  if ("error" in result) {
    const at = errorPlace(result.error, chart, tree);
    // Offline, helm knows neither the cluster's capabilities nor the dependencies that a controller would fetch.
    if (!at || isGuess || chart.asksCluster) return undefined;
    const remedy = "Run helm template with these values to see why.";
    return {
      ...EMPTY_BUILD,
      inputs,
      failure: { message: `helm cannot render ${at.file}`, place: at, other: place, remedy },
    };
  }
  const hint = "Commit the dependency under charts/ to have it rendered.";
  const unknowns = chart.missing.map(
    (dependency): Unknown => ({
      ...chartUnknown(request, hint),
      ...dependency,
      paths: [tree.origin(`${path}/values.yaml`), ...inputs.map(({ file }) => file)],
    }),
  );
  const resources = objectsOf(result.output, chart, place, tree);
  return {
    ...EMPTY_BUILD,
    inputs,
    unknowns,
    resources: isGuess ? resources.map((resource) => ({ ...resource, assumed: true })) : resources,
  };
}

/** Each flag carries its value after `=`, so that no value from the repository can pass for a flag. */
function flagsOf({ releaseName, namespace, options }: ChartRequest): string[] {
  return [
    // helm evaluates --name-template as a template, which is why an unresolved name is not passed on.
    `--name-template=${UNRESOLVED.test(releaseName) ? "release" : releaseName}`,
    `--namespace=${namespace || "default"}`,
    ...(options.kubeVersion ? [`--kube-version=${options.kubeVersion}`] : []),
    ...(options.apiVersions ?? []).map((version) => `--api-versions=${version}`),
    ...(options.includeCrds ? ["--include-crds"] : []),
    ...(options.skipTests ? ["--skip-tests"] : []),
    ...(options.skipHooks ? ["--no-hooks"] : []),
  ];
}

/** helm names each document's template in a comment above it. */
function objectsOf(output: string, chart: Chart, fallback: Place, tree: Tree): Resource[] {
  return output.split(/^---\n(?=# Source: )/m).flatMap((text) => {
    const path = /^# Source: [^/]+\/(.*)/.exec(text)?.[1] ?? "";
    const file = chart.files.get(path);
    const place = file ? { file: tree.origin(file), line: 1 } : fallback;
    const generator = /^(?:charts\/[^/]+\/)*crds\//.test(path) ? "helm-crds" : "helm";
    return resourcesIn(parseOnce(tree, text, place.file, "kubernetes").documents, place.file).map(
      ({ manifest }): Resource => ({ manifest, origin: { place, generator } }),
    );
  });
}

/** Only the position is taken from helm's message, which may quote values. */
function errorPlace(message: string, chart: Chart, tree: Tree): Place | undefined {
  const [, path = "", line = "1"] = /[ (][^\s/(]+\/((?:charts|templates)\/[^\s:)]+)(?::(\d+))?/.exec(message) ?? [];
  const file = chart.files.get(path);
  return file === undefined ? undefined : { file: tree.origin(file), line: Number(line) };
}
