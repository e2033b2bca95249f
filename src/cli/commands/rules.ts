import { BUILT_IN } from "../../built-in.js";
import { formatCatalogue } from "../../report/catalogue.js";
import { type CommandResult, type OutputFlags, presentation } from "../command.js";

export function run(flags: OutputFlags & { readonly format: "text" | "json" }): CommandResult {
  return { text: formatCatalogue(BUILT_IN.rules, flags.format, presentation(flags)) };
}
