import { BUILT_IN } from "../../built-in.js";
import { type MigrationStage, migrate } from "../../edit/migrate/index.js";
import { deleteBranches, isAheadOf, writeBranches } from "../../git/branches.js";
import { printable } from "../../report/escape.js";
import { migrationJson, migrationText } from "../../report/migration.js";
import { maskMessage } from "../../secrets/output.js";
import type { RunLocation } from "../../session/location.js";
import type { LintOptions } from "../../session/options.js";
import { openRun } from "../../session/run.js";
import type { Workspace } from "../../session/workspace.js";
import { type CommandResult, type OutputFlags, presentation } from "../command.js";

interface MigrateFlags extends Omit<LintOptions, "directory" | "rules">, OutputFlags {
  readonly rule?: readonly string[];
  readonly branch?: string;
  readonly format: "text" | "json";
}

export async function run(
  directory: string | undefined,
  flags: MigrateFlags,
  location: RunLocation,
): Promise<CommandResult> {
  // A layout starts from the head itself, where a change starts from the head's parent.
  const base = flags.base ?? (flags.rule && flags.head);
  const options = { ...flags, directory, base, rules: flags.rule, alwaysCompare: true };
  const { registry, analysis, workspace } = await openRun(BUILT_IN, options, location);
  const planned = migrate(registry, analysis, flags.rule);
  const migration = { ...planned, notes: [...planned.notes, ...staleBaseNotes(flags.base, workspace)] };
  const { stages, obstacles } = migration;
  const branches = flags.branch !== undefined && stages.length > 0 ? write(flags.branch, stages, workspace) : [];
  const format = flags.format === "json" ? migrationJson : migrationText;
  return {
    text: format(migration, branches, { ...presentation(flags), pathPrefix: workspace.pathPrefix }),
    messages: analysis.notes,
    status: obstacles.length > 0 ? 1 : 0,
    undo: branches.length > 0 ? () => deleteBranches(workspace.top ?? workspace.root, branches) : undefined,
  };
}

/** The merges start from the merge base, so what the base has gained since gets no guard. */
function staleBaseNotes(base: string | undefined, { top, commits }: Workspace): string[] {
  if (!base || !top || !commits?.base || !isAheadOf(top, base, commits.base)) return [];
  return [`${base} has commits that your change lacks, and what they add has no guard. Rebase, and run this again.`];
}

function write(name: string, stages: readonly MigrationStage[], workspace: Workspace): string[] {
  const { root, top = root, pathPrefix, commits = {}, head, comparison } = workspace;
  const base = { commit: commits.base, tree: comparison?.base ?? head };
  const written = stages.map((stage) => ({
    message: messageOf(stage),
    tree: stage.after,
    from: stage.precedesChange ? base : { commit: commits.head, tree: head },
  }));
  return writeBranches({ top, pathPrefix, name, parent: commits.base, commits: written });
}

function messageOf({ title, steps, waitFor, allowDelete }: MigrationStage): string {
  const paragraphs = [
    [title],
    steps,
    waitFor.length > 0
      ? ["Once this is merged, and before the next merge:", ...waitFor.map((line) => `    ${line}`)]
      : [],
    allowDelete.map((pattern) => `Allow-Delete: ${pattern}`),
  ];
  const text = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.map(printable).join("\n"));
  return `${maskMessage(text.join("\n\n"))}\n`;
}
