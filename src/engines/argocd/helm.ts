import { nameOf } from "../../kubernetes/manifest.js";
import {
  type Build,
  EMPTY_BUILD,
  type Failure,
  type Input,
  type Place,
  type RenderContext,
  type Resource,
  type Tree,
  type Unknown,
} from "../../model/index.js";
import { isInside, joinPath } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { stringAt } from "../../util/index.js";
import { parseOnce } from "../../yaml/parse.js";
import { type Chart, loadChart } from "./chart.js";
import { helmTemplate } from "./helm-process.js";
import { type ValueFile, valueFiles } from "./helm-value-files.js";
import { isOpen } from "./kinds.js";
import { oncePerTree, yamlFilesWith } from "./search.js";
import { objectsIn } from "./source/manifest-file.js";
import { type AppSource, placeIn } from "./source/spec.js";

type Location = { readonly top: string; readonly directory: string };

/** A chart from a Helm repository or a registry. */
export function renderRemoteChart(source: AppSource, siblings: readonly AppSource[], context: RenderContext): Build {
  const { repoURL, chart, targetRevision } = source.spec;
  const identity = `${repoURL.replace(/\/$/, "")}/${chart}`;
  const files = valueFiles(source, siblings, undefined, context);
  const unknown: Unknown = {
    reason: "helm-chart",
    reference: targetRevision ? `${identity}@${targetRevision}` : identity,
    identity,
    place: placeIn(source, "chart"),
    hint: "Charts are never fetched. One that is kept in this repository is rendered under --helm.",
    paths: files.flatMap(({ file }) => file ?? []),
  };
  return { ...EMPTY_BUILD, unknowns: [unknown], inputs: inputsOf(files), failure: missingValues(source, files) };
}

function inputsOf(files: readonly ValueFile[]): Input[] {
  return files.flatMap(({ file, state, place }) =>
    file && state === "present" ? [{ file, role: "other", place }] : [],
  );
}

/** A chart in this repository: an unknown, unless `--helm` has it rendered. */
export function renderChart(
  source: AppSource,
  siblings: readonly AppSource[],
  location: Location,
  context: RenderContext,
): Build {
  const { directory } = location;
  const files = valueFiles(source, siblings, location, context);
  const read = files.flatMap(({ file }) => file ?? []);
  const inputs = inputsOf(files);
  const place = placeIn(source, "path");
  const unseen = (hint: string): Build => ({
    ...EMPTY_BUILD,
    inputs,
    unknowns: [
      {
        reason: "helm-chart",
        reference: directory,
        place,
        hint,
        paths: [directory, ...read],
        reachesAll: makesOwners(context.tree, directory),
      },
    ],
  });
  const failure = missingChart(source, directory, context) ?? missingValues(source, files);
  if (failure) return { ...EMPTY_BUILD, inputs, failure };
  if (!context.settings.helm) return unseen("Pass --helm to render it.");
  const foreign = files.find(({ state }) => state === "unknown");
  if (foreign) return unseen(`Its values in ${foreign.written} cannot be read from this repository.`);

  const chart = loadChart(context.tree, directory);
  const present = files.flatMap(({ file, state, parameter }) =>
    file && state === "present" ? [{ file, parameter }] : [],
  );
  const flags = flagsOf(source);
  const { values, valuesObject } = source.spec.helm;
  const inline = Object.keys(valuesObject).length > 0 ? JSON.stringify(valuesObject) : values;
  const result = helmTemplate(context.tree, { chart, flags, files: present, inline });
  const isGuess = chart.missing.length > 0 || flags.some((flag) => flag.includes("$") || isOpen(flag));
  if ("error" in result) {
    const at = errorPlace(result.error, chart);
    // Offline, helm knows neither the cluster's capabilities nor the dependencies that Argo CD would fetch.
    if (!at || isGuess || chart.asksCluster)
      return unseen("helm cannot render it offline: run helm template to see why.");
    const remedy = "Run helm template with the Application's values to see why.";
    return {
      ...EMPTY_BUILD,
      inputs,
      failure: { message: `helm cannot render ${at.file}`, place: at, other: place, remedy },
    };
  }
  const paths = [joinPath(directory, "values.yaml"), ...read];
  const hint = "Commit the dependency under charts/ to have it rendered.";
  const unknowns = chart.missing.map((dependency): Unknown => ({ reason: "helm-chart", ...dependency, hint, paths }));
  const resources = objectsOf(result.output, chart, place, context);
  return {
    ...EMPTY_BUILD,
    inputs,
    unknowns,
    resources: isGuess ? resources.map((resource) => ({ ...resource, assumed: true })) : resources,
  };
}

function makesOwners(tree: Tree, directory: string): boolean {
  const charts = oncePerTree(tree, "charts of owners", () =>
    yamlFilesWith(tree, "argoproj.io/")
      .filter((file) => /^kind: *["']?Application(?:Set)?\b/m.test(textOf(tree, file)))
      .flatMap((file) => /^(?:(.*)\/)?templates\//.exec(file)?.slice(1) ?? [])
      .map((chart = ".") => chart),
  );
  return charts.some((chart) => isInside(chart, directory));
}

function missingChart(source: AppSource, directory: string, { tree }: RenderContext): Failure | undefined {
  if (tree.kind(joinPath(directory, "Chart.yaml")) !== undefined) return undefined;
  const place = placeIn(source, source.explicit.includes("helm") ? "helm" : "path");
  const remedy = "Point path at the chart's directory or, if it is not a chart, remove the helm block.";
  return { message: `Argo CD runs helm on ${directory}, which has no Chart.yaml`, place, remedy };
}

function missingValues(source: AppSource, files: readonly ValueFile[]): Failure | undefined {
  const missing = files.find(
    ({ state, parameter }) => state === "missing" && (parameter || !source.spec.helm.ignoreMissingValueFiles),
  );
  const remedy = "Add the file, or set helm.ignoreMissingValueFiles: true.";
  return missing && { message: `the values file ${missing.file} does not exist`, place: missing.place, remedy };
}

/** Each flag carries its value after `=`, so that no value from the repository can pass for a flag. */
function flagsOf({ app, spec: { helm } }: AppSource): string[] {
  const name = nameOf(app.manifest);
  const namespace = stringAt(app.manifest, "spec", "destination", "namespace") ?? "";
  const substituted = (value: string): string =>
    value.replaceAll(/\$\{?ARGOCD_APP_(NAME|NAMESPACE)\b\}?/g, (_, key) => (key === "NAME" ? name : namespace));
  const escaped = (value: string): string => (/^\{.*\}$/s.test(value) ? value : value.replaceAll(/(?<!\\),/g, "\\,"));
  // helm evaluates --name-template as a template, which is why an unresolved name is not passed on.
  const release = helm.releaseName || name;
  return [
    `--name-template=${isOpen(release) ? "release" : release}`,
    `--namespace=${helm.namespace || namespace || "default"}`,
    ...(helm.kubeVersion ? [`--kube-version=${helm.kubeVersion}`] : []),
    ...helm.apiVersions.map((version) => `--api-versions=${version}`),
    ...helm.parameters.map(
      ({ name: key, value, forceString }) =>
        `--set${forceString ? "-string" : ""}=${key}=${escaped(substituted(value))}`,
    ),
    ...(helm.skipCrds ? [] : ["--include-crds"]),
    ...(helm.skipTests ? ["--skip-tests"] : []),
  ];
}

/** helm names each document's template in a comment above it. */
function objectsOf(output: string, chart: Chart, fallback: Place, { tree }: RenderContext): Resource[] {
  return output.split(/^---\n(?=# Source: )/m).flatMap((text) => {
    const file = chart.files.get(/^# Source: [^/]+\/(.*)/.exec(text)?.[1] ?? "");
    const place = file ? { file, line: 1 } : fallback;
    return parseOnce(tree, text, place.file, "kubernetes")
      .documents.flatMap((document) => objectsIn(document, place))
      .map(({ manifest }): Resource => ({ manifest, origin: { place, generator: "helm" } }));
  });
}

/** Only the position is taken from helm's message, which may quote values. */
function errorPlace(message: string, chart: Chart): Place | undefined {
  const [, path = "", line = "1"] = /[ (][^\s/(]+\/((?:charts|templates)\/[^\s:)]+)(?::(\d+))?/.exec(message) ?? [];
  const file = chart.files.get(path);
  return file === undefined ? undefined : { file, line: Number(line) };
}
