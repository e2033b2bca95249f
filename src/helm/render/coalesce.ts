/** How a chart's defaults go under the values that it is given (Helm's `pkg/chart/common/util/coalesce.go`). */
import { Dict, type GoValue, isSlice, taintOf } from "../../gotemplate/engine.js";
import { placeIn } from "../chart/files.js";
import type { Chart } from "../chart/load.js";
import type { ChartDependency } from "../chart/metadata.js";
import { ChartProblem } from "../chart/problem.js";

/** A chart as one release uses it. */
export interface ChartInstance {
  readonly chart: Chart;
  /** Its alias, or else its name. */
  readonly name: string;
  /** Shared between releases, so it is copied before use. */
  readonly defaults: Dict;
  readonly subcharts: readonly ChartInstance[];
  /** Those of its dependencies that are enabled. */
  readonly dependencies: readonly ChartDependency[];
  /** A stand-in decides whether it is enabled. */
  readonly isUncertain?: boolean;
}

/** The values of a chart and its subcharts. With `keepsNulls`, a null stays instead of deleting the default. */
export function coalesce(instance: ChartInstance, given: Dict, keepsNulls = false): Dict {
  return fill(instance, copyOf(given), keepsNulls);
}

/** Puts `lower` under `upper`, in place. */
export function underlay(upper: Dict, lower: Dict, keepsNulls: boolean): Dict {
  for (const [key, value] of lower) {
    const above = upper.get(key);
    if (above === undefined) upper.set(key, value);
    else if (above === null && value !== null && !keepsNulls) upper.delete(key);
    else if (above instanceof Dict && value instanceof Dict) underlay(above, value, keepsNulls);
  }
  return upper;
}

/** The value at a dotted path. */
export function valueAtPath(values: Dict, path: string): GoValue {
  return path.split(".").reduce<GoValue>((value, key) => (value instanceof Dict ? value.get(key) : undefined), values);
}

function fill(instance: ChartInstance, values: Dict, keepsNulls: boolean): Dict {
  for (const [key, value] of instance.defaults) {
    const given = values.get(key);
    if (given === undefined) {
      if (value !== null || keepsNulls) values.set(key, copyValue(value, keepsNulls));
    } else if (given === null && !keepsNulls) values.delete(key);
    else if (given instanceof Dict && value instanceof Dict) {
      // A null that is meant for a subchart has yet to delete that chart's default.
      const keeps = keepsNulls || instance.subcharts.some(({ name }) => name === key);
      underlay(given, copyOf(value, keeps), keeps);
    }
  }
  for (const subchart of instance.subcharts) {
    const own = values.has(subchart.name) ? values.get(subchart.name) : new Dict();
    if (!(own instanceof Dict)) {
      const message = `the values of the subchart ${subchart.name} are not a map`;
      throw new ChartProblem(taintOf(own) ? "unknown" : "failed", message, placeIn(instance.chart.metadataFile));
    }
    inheritGlobals(own, values);
    values.set(subchart.name, fill(subchart, own, keepsNulls));
  }
  return values;
}

/** The parent's globals win, unless only one of the two is a map. */
function inheritGlobals(child: Dict, parent: Dict): void {
  const [own, inherited] = [child, parent].map((values) => (values.has("global") ? values.get("global") : new Dict()));
  if (!(own instanceof Dict && inherited instanceof Dict)) return;
  for (const [key, value] of inherited) {
    const old = own.get(key);
    if (old !== undefined && old instanceof Dict !== value instanceof Dict) continue;
    own.set(
      key,
      value instanceof Dict ? underlay(new Dict(value), old instanceof Dict ? old : new Dict(), true) : value,
    );
  }
  child.set("global", own);
}

function copyOf(dict: Dict, keepsNulls = true): Dict {
  const copy = new Dict();
  for (const [key, value] of dict) if (value !== null || keepsNulls) copy.set(key, copyValue(value, keepsNulls));
  return copy;
}

function copyValue(value: GoValue, keepsNulls: boolean): GoValue {
  if (value instanceof Dict) return copyOf(value, keepsNulls);
  return isSlice(value) ? value.map((item) => copyValue(item, true)) : value;
}
