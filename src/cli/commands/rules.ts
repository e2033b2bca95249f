import { PRODUCT } from "../../index.js";
import { formatCatalogue } from "../../report/catalogue.js";
import { type Outcome, type OutputFlags, presentation } from "../command.js";

export function run(flags: OutputFlags & { readonly format: "text" | "json" }): Outcome {
  return { text: formatCatalogue(PRODUCT.rules, flags.format, presentation(flags)) };
}
