import { BUILT_IN } from "../../built-in.js";
import { formatCatalogue } from "../../report/catalogue.js";
import { type Outcome, type OutputFlags, presentation } from "../command.js";

export function run(flags: OutputFlags & { readonly format: "text" | "json" }): Outcome {
  return { text: formatCatalogue(BUILT_IN.rules, flags.format, presentation(flags)) };
}
