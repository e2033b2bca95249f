import { BUILT_IN } from "../../built-in.js";
import { renderedDiff } from "../../lint/rendered-diff.js";
import { type DiffFormat, formatRenderedDiff } from "../../report/objects/index.js";
import { withFetched } from "../../session/fetching.js";
import type { RunLocation } from "../../session/location.js";
import type { LintOptions } from "../../session/options.js";
import { openWorkspace } from "../../session/workspace.js";
import { type CommandResult, type OutputFlags, presentation } from "../command.js";

interface DiffFlags extends LintOptions, OutputFlags {
  readonly format: DiffFormat;
  readonly owner?: string;
  readonly unfold?: boolean;
}

export async function run(
  directory: string | undefined,
  flags: DiffFlags,
  location: RunLocation,
): Promise<CommandResult> {
  const options = { ...flags, directory, alwaysCompare: true };
  const workspace = await withFetched(BUILT_IN, openWorkspace(BUILT_IN, options, location), options);
  const { cluster, owner, unfold } = flags;
  const result = renderedDiff(BUILT_IN, { ...workspace, cluster, owner, unfold });
  return { text: formatRenderedDiff(result, flags.format, presentation(flags)) };
}
