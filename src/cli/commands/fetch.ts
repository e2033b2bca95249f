import { BUILT_IN } from "../../built-in.js";
import { logText, printable } from "../../report/escape.js";
import { fillCache } from "../../session/fetching.js";
import type { RunLocation } from "../../session/location.js";
import type { RunOptions } from "../../session/options.js";
import { openWorkspace } from "../../session/workspace.js";
import { count, groupBy } from "../../util/index.js";
import type { CommandResult } from "../command.js";

/** Exits 1 if something could not be had. */
export async function run(
  directory: string | undefined,
  flags: RunOptions,
  location: RunLocation,
): Promise<CommandResult> {
  const workspace = openWorkspace(BUILT_IN, { ...flags, directory }, location);
  const outcomes = await fillCache(BUILT_IN, workspace, flags);
  const failed = outcomes.filter(({ problem }) => problem);
  // One host that is down fails many references for one reason.
  const lines = [...groupBy(failed, ({ problem }) => problem)].flatMap(([problem, group]) => [
    ...new Set(
      group.map(({ reference, isCached }) => (isCached ? `${reference} (an earlier fetch stands)` : reference)),
    ),
    `  ${problem}`,
  ]);
  const summary = `${outcomes.length - failed.length} of ${count(outcomes.length, "remote source")} fetched.`;
  return {
    text: logText([...lines, summary].map(printable)),
    messages: workspace.notes,
    status: failed.length > 0 ? 1 : 0,
  };
}
