import { readFileSync } from "node:fs";
import { BUILT_IN } from "../../built-in.js";
import { unknownRule } from "../../config/rule-ids.js";
import { formatPage } from "../../report/page.js";
import { RunError } from "../../util/index.js";
import { type CommandResult, presentation } from "../command.js";

export function run(id: string): CommandResult {
  const problem = unknownRule(id, BUILT_IN.rules);
  if (problem) throw new RunError(`${id} ${problem}`);
  // This runs from dist/, beside which the package has the rules' pages.
  const page = readFileSync(new URL(`../rules/${id}/README.md`, import.meta.url), "utf8");
  return { text: formatPage(page, presentation()) };
}
