import type { Migration } from "../edit/migrate/index.js";
import { count } from "../util/index.js";
import { formatDiff } from "./diff.js";
import { jsonText, logText, printable, printableLines } from "./escape.js";
import type { ReportOptions } from "./options.js";
import { styleOf, wrap } from "./style.js";

/** With `branches`, the stages are written, so their patches are left out. */
export function migrationText(migration: Migration, branches: readonly string[], options: ReportOptions): string {
  const { stages, obstacles, unchecked, notes } = migration;
  const style = styleOf(options);
  const { paint } = style;
  const prose = (text: string, indent = ""): string[] =>
    printableLines(text).flatMap((line) => wrap(style, line, indent.length).map((part) => indent + part));
  if (obstacles.length > 0) {
    const reasons = obstacles.flatMap((reason) => ["", ...prose(reason)]);
    return logText([
      paint.red.bold("There is no safe way to make this change by merges alone. Nothing was written."),
      ...reasons,
    ]);
  }
  if (stages.length === 0) return "There is nothing to migrate.\n";

  const opening =
    stages.length > 1
      ? `This takes ${stages.length} merges. Merge each alone, and go on only when its commands show that it has synced.`
      : "This needs no guard, so one merge will do.";
  const doubt =
    stages.length > 1
      ? `${opening} Part of the change was not checked, and may delete more: see below.`
      : "What could be seen needs no guard. Part of the change was not checked, and may need one: see below.";
  const sections = stages.map((stage, index) => {
    const branch = branches[index];
    const heading = `${index + 1}. ${stage.title}${branch ? ` (branch ${printable(branch)})` : ""}`;
    const trailers = stage.allowDelete.map((pattern) => `Its commit message has the line "Allow-Delete: ${pattern}".`);
    const steps = [...stage.steps, ...trailers].flatMap((step) => prose(step, "   "));
    const commands = stage.waitFor.map((command) => `     ${paint.cyan(printable(command))}`);
    const patch = branch ? "" : `\n${formatDiff(stage, options)}`;
    return (
      logText(["", paint.bold(heading), ...steps]) +
      patch +
      logText(commands.length > 0 ? ["", "   Once it is merged:", ...commands] : [])
    );
  });
  const blind = [...new Set(unchecked.map(({ reference, hint }) => `Not checked: ${reference}. ${hint}`))];
  const closing =
    branches.length > 0
      ? []
      : [`Add --branch NAME to write ${count(stages.length, "branch", "branches")}. Nothing was changed.`];
  const remarks = [...blind, ...notes].flatMap((remark) => ["", ...prose(remark).map((line) => paint.yellow(line))]);
  return (
    logText(prose(unchecked.length > 0 ? doubt : opening)) +
    sections.join("") +
    logText([...remarks, ...closing.flatMap((line) => ["", line])])
  );
}

export function migrationJson(
  { stages, obstacles, unchecked, notes }: Migration,
  branches: readonly string[],
  options: ReportOptions,
): string {
  return jsonText({
    schemaVersion: 1,
    stages: stages.map((stage, index) => ({
      title: stage.title,
      steps: stage.steps,
      waitFor: stage.waitFor.join("\n"),
      allowDelete: stage.allowDelete,
      branch: branches[index],
      patch: formatDiff(stage, { ...options, color: false }),
    })),
    obstacles,
    unchecked,
    notes,
  });
}
