/** What templates see as `.` (Helm's `pkg/engine/engine.go`, `recAllTpls`). */
import {
  asDict,
  asString,
  type Data,
  Dict,
  ExecError,
  type GoValue,
  guessOf,
  type Library,
  StringMap,
  toGoValue,
  toGoYaml,
} from "../../gotemplate/engine.js";
import { listAt, mappingAt, remember } from "../../util/index.js";
import type { Chart } from "../chart/load.js";
import { textAt } from "../chart/metadata.js";
import { type ChartInstance, valueAtPath } from "./coalesce.js";
import { filesObject } from "./files-object.js";

/** A chart of a release, ready to run. */
export interface ChartScope {
  readonly chart: Chart;
  /** Where Helm puts it: `app/charts/common`. */
  readonly path: string;
  readonly dot: Dict;
  readonly isUncertain: boolean;
}

const files = new WeakMap<Chart["files"], Dict>();

/** The chart and then its subcharts, which is the order in which Helm installs `crds/`. `shared` holds `Release` and `Capabilities`. */
export function scopesOf(
  root: ChartInstance,
  rootValues: Dict,
  shared: Readonly<Record<string, GoValue>>,
): ChartScope[] {
  const scopes: ChartScope[] = [];
  const visit = (instance: ChartInstance, values: Dict, path: string, isUncertain: boolean): Dict => {
    const { chart } = instance;
    values.methods = valuesMethods(values);
    const dot = new Dict(Object.entries(shared));
    scopes.push({ chart, path, dot, isUncertain });
    const subcharts = instance.subcharts.map((subchart): [string, GoValue] => {
      const { name } = subchart;
      return [
        name,
        visit(subchart, asDict(values.get(name)), `${path}/charts/${name}`, isUncertain || !!subchart.isUncertain),
      ];
    });
    return dot
      .set("Chart", toGoValue(chartObject(instance, instance === root), "float"))
      .set(
        "Files",
        remember(files, chart.files, () => filesObject(chart.files)),
      )
      .set("Subcharts", new Dict(subcharts))
      .set("Values", values);
  };
  visit(root, rootValues, root.name, false);
  return scopes;
}

/** Helm's `pkg/chart/common/values.go`. */
function valuesMethods(values: Dict): Library {
  const at = (path: GoValue, isTable: boolean): GoValue => {
    const value = valueAtPath(values, asString(path));
    const fits = value !== undefined && guessOf(value) instanceof Dict === isTable;
    return fits ? value : new ExecError(`the values have no such ${isTable ? "table" : "value"}`);
  };
  return {
    AsMap: () => values,
    YAML: () => `${toGoYaml(values)}\n`,
    Table: (path) => at(path, true),
    PathValue: (path) => at(path, false),
  };
}

function chartObject({ name, chart, dependencies }: ChartInstance, IsRoot: boolean): Data {
  const { fields } = chart.metadata;
  const texts = ["Home", "Version", "Description", "Icon", "Condition", "Tags", "AppVersion", "KubeVersion", "Type"];
  const text = (field: string): string =>
    textAt(
      fields,
      field.replace(/^./, (initial) => initial.toLowerCase()),
    );
  const annotations = mappingAt(fields, "annotations") ?? {};
  return {
    ...Object.fromEntries(texts.map((field) => [field, text(field).replaceAll(/\s/g, " ")])),
    Name: name,
    IsRoot,
    APIVersion: text("apiVersion") || "v1",
    Deprecated: fields.deprecated === true,
    Sources: listAt(fields, "sources").map(String),
    Keywords: listAt(fields, "keywords").map(String),
    Annotations: new StringMap(
      Object.fromEntries(Object.keys(annotations).map((key) => [key, textAt(annotations, key)])),
    ),
    Maintainers: listAt(fields, "maintainers").map((entry) => ({
      Name: textAt(entry, "name"),
      Email: textAt(entry, "email"),
      URL: textAt(entry, "url"),
    })),
    Dependencies: dependencies.map((entry) => ({
      Name: entry.alias || entry.name,
      Version: entry.version,
      Repository: entry.repository,
      Condition: entry.condition,
      Tags: entry.tags,
      Enabled: true,
      ImportValues: entry.importValues,
      Alias: entry.alias,
    })),
  };
}
