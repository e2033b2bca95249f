/** Which subcharts a release has, and under which names (Helm's `pkg/chart/v2/util/dependencies.go`). */
import { asDict, Dict, doubtOf, type GoValue, toGoValue } from "../../gotemplate/engine.js";
import { enforceLimit } from "../../model/index.js";
import { type KeyPath, type Mapping, remember, satisfiesConstraint, type Value } from "../../util/index.js";
import type { Chart } from "../chart/load.js";
import { type ChartDependency, mappingsIn, textAt } from "../chart/metadata.js";
import { mergeValues } from "../values.js";
import { type ChartInstance, coalesce, underlay, valueAtPath } from "./coalesce.js";

const parsedDefaults = new WeakMap<object, Dict>();

/** The chart with its enabled subcharts. `onRead` is told each value that decides on one. */
export function instantiate(
  chart: Chart,
  values: Dict,
  defaults: Mapping | undefined,
  onRead: (path: KeyPath) => void,
): ChartInstance {
  let count = 0;

  const select = (instance: ChartInstance, given: Dict, prefix: string): ChartInstance => {
    enforceLimit("subcharts", count++, chart.metadataFile.path);
    const { dependencies } = instance.chart.metadata;
    if (!dependencies) return instance;
    const subcharts = aliased(instance.subcharts, dependencies);
    const isDecided = (candidate: Chart): boolean =>
      (candidate.metadata.dependencies ?? []).some(({ condition, tags }) => condition || tags.length > 0) ||
      candidate.subcharts.some(isDecided);
    const merged = isDecided(instance.chart) ? coalesce({ ...instance, subcharts }, given) : given;
    const read = (path: string): GoValue => {
      onRead(path.split("."));
      return valueAtPath(merged, path);
    };
    const states = new Map(dependencies.map((entry) => [entry.alias || entry.name, stateOf(entry, prefix, read)]));
    const enabled = subcharts.filter(({ name }) => states.get(name) !== "off");
    return {
      ...instance,
      dependencies: dependencies.filter(({ name, alias }) => states.get(alias || name) !== "off"),
      subcharts: enabled.map((subchart) => ({
        ...select(subchart, merged, `${prefix}${subchart.name}.`),
        isUncertain: states.get(subchart.name) === "uncertain",
      })),
    };
  };

  const whole = instanceOf(chart, defaults);
  return withImports(select(whole, values, ""));
}

function instanceOf(chart: Chart, replacement?: Mapping): ChartInstance {
  const { values, metadata } = chart;
  const read = (): Dict =>
    asDict(toGoValue(replacement ?? (values ? mappingsIn(values) : []).reduce(mergeValues, {}), "float"));
  const defaults = values && !replacement ? remember(parsedDefaults, values, read) : read();
  return {
    chart,
    name: metadata.name,
    defaults,
    subcharts: chart.subcharts.map((subchart) => instanceOf(subchart)),
    dependencies: [],
  };
}

/** A subchart whose version is not the one asked for stays, under its own name. */
function aliased(subcharts: readonly ChartInstance[], dependencies: readonly ChartDependency[]): ChartInstance[] {
  const fits = ({ name, chart }: ChartInstance, dependency: ChartDependency): boolean =>
    name === dependency.name && satisfiesConstraint(chart.metadata.version, dependency.version);
  const unlisted = subcharts.filter((subchart) => !dependencies.some((dependency) => fits(subchart, dependency)));
  const listed = dependencies.flatMap((dependency) => {
    const subchart = subcharts.find((candidate) => fits(candidate, dependency));
    return subchart ? [{ ...subchart, name: dependency.alias || dependency.name }] : [];
  });
  return [...unlisted, ...listed];
}

/** The first condition that is a boolean decides. Failing that, one true tag beats any false ones. */
function stateOf(
  { condition, tags }: ChartDependency,
  prefix: string,
  read: (path: string) => GoValue,
): "on" | "off" | "uncertain" {
  for (const path of condition.trim().split(",").filter(Boolean)) {
    const value = read(prefix + path);
    if (doubtOf(value)) return "uncertain";
    if (typeof value === "boolean") return value ? "on" : "off";
  }
  const switches = tags.map((tag) => read(`tags.${tag}`));
  if (switches.includes(true)) return "on";
  if (switches.some(doubtOf)) return "uncertain";
  return switches.includes(false) ? "off" : "on";
}

/** `import-values` takes from the subcharts' defaults, and what it takes goes under the parent's own. */
function withImports(given: ChartInstance): ChartInstance {
  const instance = { ...given, subcharts: given.subcharts.map(withImports) };
  if (instance.dependencies.length === 0) return instance;
  const defaults = coalesce(instance, new Dict(), true);
  const imported = new Dict();
  for (const { name, alias, importValues } of instance.dependencies) {
    for (const [child, parent] of importValues.map(importPaths)) {
      const table = valueAtPath(defaults, `${alias || name}.${child}`);
      if (table instanceof Dict)
        underlay(
          imported,
          parent.reduceRight((inner, key) => new Dict([[key, inner]]), table),
          true,
        );
    }
  }
  return { ...instance, defaults: underlay(defaults, imported, true) };
}

function importPaths(entry: Value): [child: string, parent: string[]] {
  if (typeof entry === "string") return [`exports.${entry}`, []];
  const parent = textAt(entry, "parent");
  return [textAt(entry, "child"), parent === "." ? [] : parent.split(".")];
}
