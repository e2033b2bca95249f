import yaml from "js-yaml";
import type { Value } from "../util/index.js";
import { plainValue } from "./schema.js";

let schema: yaml.Schema | undefined;

/** One spelling for each value: keys are sorted, and no line is folded. */
export function dumpYaml(value: Value): string {
  // A string that Go would read as something else, such as 1_000, needs quotes too.
  schema ??= yaml.DEFAULT_SCHEMA.extend({
    implicit: [new yaml.Type("!ambiguous", { kind: "scalar", resolve: (text: string) => plainValue(text) !== text })],
  });
  return yaml.dump(value, {
    schema,
    sortKeys: true,
    noRefs: true,
    noArrayIndent: true,
    lineWidth: -1,
    quotingType: '"',
  });
}
