import { isUtf8 } from "node:buffer";
import { type StructuredPatchHunk, structuredPatch } from "diff";
import { exactText } from "../edit/edits.js";
import type { Tree } from "../model/index.js";
import { maskedLine } from "../secrets/excerpt.js";
import { maskOutput } from "../secrets/output.js";
import { textOf } from "../tree/text.js";
import { changedPaths } from "../tree/views.js";
import { groupBy } from "../util/index.js";
import { logText, printable, withoutLogCommands } from "./escape.js";
import type { ReportOptions } from "./options.js";
import { styleOf } from "./style.js";

interface Trees {
  readonly before: Tree;
  readonly after: Tree;
}

/** The difference between two trees as a patch that `git apply` takes. */
export function formatDiff(trees: Trees, options: ReportOptions = {}): string {
  const { before, after } = trees;
  const { paint } = styleOf(options);
  const inks = new Map([
    ["+", paint.green],
    ["-", paint.red],
    ["@", paint.cyan],
  ]);
  const header = (...lines: string[]): string[] => lines.map((line) => paint.bold(withoutLogCommands(printable(line))));
  const edit = (file: string): string[] => {
    const name = (tree: Tree, side: string): string => (tree.kind(file) ? `${side}/${file}` : "/dev/null");
    const [old, next] = [name(before, "a"), name(after, "b")];
    if (![before, after].every((tree) => isText(tree, file))) return header(`Files ${old} and ${next} differ`);
    const lines = fileLines(trees, file).map((line) => inks.get(line.charAt(0))?.(line) ?? line);
    return [...header(`--- ${old}`, `+++ ${next}`), ...lines];
  };
  const changed = changedPaths(before, after);
  const renames = renamesAmong(changed, trees);
  const renamed = new Set(renames.flat());
  // Git would take a header that follows a rename for part of it.
  return [
    ...changed.filter((file) => !renamed.has(file)).flatMap(edit),
    ...renames.flatMap(([from, to]) =>
      header(`diff --git a/${from} b/${to}`, `rename from ${from}`, `rename to ${to}`),
    ),
  ]
    .map((line) => `${line}\n`)
    .join("");
}

function renamesAmong(changed: readonly string[], { before, after }: Trees): [string, string][] {
  const removed = groupBy(
    changed.filter((file) => !after.kind(file)),
    (file) => before.id(file),
  );
  return changed.flatMap((to): [string, string][] => {
    const from = before.kind(to) ? undefined : removed.get(after.id(to))?.shift();
    return from === undefined ? [] : [[from, to]];
  });
}

function isText(tree: Tree, file: string): boolean {
  const kind = tree.kind(file);
  return kind === undefined || (kind === "file" && textOf(tree, file) !== "" && isUtf8(tree.bytes(file)));
}

/** A masked line would keep the diff from applying, so the context shrinks until it holds none. */
function fileLines(trees: Trees, file: string, context = 3): string[] {
  const [before = "", after = ""] = [trees.before, trees.after].map((tree) =>
    tree.kind(file) ? exactText(tree, file) : "",
  );
  const { hunks } = structuredPatch(file, file, before, after, undefined, undefined, { context });
  const shown = hunks.map((hunk) => ({ hunk, lines: safeLines(trees, file, hunk) }));
  const masksContext = shown.some(({ hunk, lines }) =>
    lines.some((line, index) => line.startsWith(" ") && line !== hunk.lines[index]),
  );
  if (masksContext) return fileLines(trees, file, context - 1);
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  return shown.flatMap(({ hunk: { oldStart, oldLines, newStart, newLines }, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}

function safeLines({ before, after }: Trees, file: string, hunk: StructuredPatchHunk): string[] {
  let [oldLine, newLine] = [hunk.oldStart - 1, hunk.newStart - 1];
  return hunk.lines.map((line) => {
    const sign = line.charAt(0);
    if (sign === "\\") return line;
    if (sign !== "+") oldLine++;
    if (sign !== "-") newLine++;
    const text = sign === "+" ? maskedLine(after, file, newLine) : maskedLine(before, file, oldLine);
    const safe = logText([sign + maskOutput(text).split("\t").map(printable).join("\t")]).slice(0, -1);
    return safe.trimEnd() === line.replace("\uFEFF", "").trimEnd() ? line : safe;
  });
}
