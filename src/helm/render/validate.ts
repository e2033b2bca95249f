import { type Budget, Dict, stringOf } from "../../gotemplate/engine.js";
import { remember, type Value } from "../../util/index.js";
import { type ChartFile, contentOf, placeIn } from "../chart/files.js";
import { ChartProblem } from "../chart/problem.js";
import type { ChartInstance } from "./coalesce.js";
import { findViolation } from "./schema.js";

const schemas = new WeakMap<ChartFile, Value>();

/** Checks each chart's values against its own schema (Helm's `pkg/chart/common/util/jsonschema.go`, `ValidateAgainstSchema`). */
export function validateValues(
  instance: ChartInstance,
  values: Dict,
  budget: Budget,
  prefix: readonly string[] = [],
): void {
  const file = instance.chart.schema;
  if (file) {
    const place = placeIn(file, 1, `${instance.name}/${file.name}`);
    const schema = remember(schemas, file, () => {
      try {
        return JSON.parse(stringOf(contentOf(file)) || "true");
      } catch (error) {
        throw error instanceof SyntaxError ? new ChartProblem("failed", "the schema is not JSON", place) : error;
      }
    });
    const violation = findViolation(schema, values, budget);
    if (violation) {
      const path = [...prefix, ...violation.path];
      const subject = path.length > 0 ? `the value ${path.join(".")}` : "the map of values";
      throw new ChartProblem("failed", `${subject} ${violation.reason}`, place, path);
    }
  }
  for (const subchart of instance.subcharts) {
    const own = values.get(subchart.name);
    if (own instanceof Dict && !subchart.isUncertain) validateValues(subchart, own, budget, [...prefix, subchart.name]);
  }
}
