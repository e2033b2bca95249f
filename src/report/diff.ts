import { isUtf8 } from "node:buffer";
import { type StructuredPatchHunk, structuredPatch } from "diff";
import { exactText } from "../edit/edits.js";
import type { Tree } from "../model/index.js";
import { maskedLine } from "../secrets/excerpt.js";
import { isStructured } from "../secrets/masking/files.js";
import { maskOutput } from "../secrets/output.js";
import { baseName } from "../tree/paths.js";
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

interface FilePair {
  readonly from: string;
  readonly to: string;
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
  const patchOf = (pair: FilePair): string[] => {
    const { from, to } = pair;
    const rename = from === to ? [] : header(`diff --git a/${from} b/${to}`, `rename from ${from}`, `rename to ${to}`);
    if (from !== to && isSame(trees, pair)) return rename;
    const [old, next] = [before.kind(from) ? `a/${from}` : "/dev/null", after.kind(to) ? `b/${to}` : "/dev/null"];
    if (!isShown(before, from) || !isShown(after, to)) return header(`Files ${old} and ${next} differ`);
    const lines = fileLines(trees, pair).map((line) => inks.get(line.charAt(0))?.(line) ?? line);
    return [...rename, ...header(`--- ${old}`, `+++ ${next}`), ...lines];
  };
  // Git would take a plain header that follows a rename for part of it.
  return pairsOf(trees)
    .sort((a, b) => Number(a.from !== a.to) - Number(b.from !== b.to))
    .flatMap(patchOf)
    .map((line) => `${line}\n`)
    .join("");
}

/** A new file is taken for a removed one that has its content or, failing that, its name. */
function pairsOf({ before, after }: Trees): FilePair[] {
  const changed = changedPaths(before, after);
  const removed = new Set(changed.filter((file) => !after.kind(file)));
  const added = changed.filter((file) => !before.kind(file));
  const origins = new Map<string, string>();
  const traits = [
    (tree: Tree, file: string): string => tree.id(file),
    (_: Tree, file: string): string => file.split("/").slice(-2).join("/"),
    (_: Tree, file: string): string => baseName(file),
  ];
  for (const traitOf of traits) {
    const candidates = groupBy(removed, (file) => traitOf(before, file));
    for (const to of added.filter((file) => !origins.has(file))) {
      const from = candidates.get(traitOf(after, to))?.shift();
      if (from !== undefined && removed.delete(from)) origins.set(to, from);
    }
  }
  const shown = changed.filter((file) => after.kind(file) || removed.has(file));
  return shown.map((to) => ({ from: origins.get(to) ?? to, to }));
}

function isSame({ before, after }: Trees, { from, to }: FilePair): boolean {
  return before.id(from) === after.id(to);
}

/** Of any other file, no line is known to be free of secrets. */
function isShown(tree: Tree, file: string): boolean {
  const kind = tree.kind(file);
  return (
    kind === undefined ||
    (kind === "file" && isStructured(file) && textOf(tree, file) !== "" && isUtf8(tree.bytes(file)))
  );
}

/** A masked line would keep the diff from applying, so the context shrinks until it holds none. */
function fileLines(trees: Trees, pair: FilePair, context = 3): string[] {
  const textIn = (tree: Tree, file: string): string => (tree.kind(file) ? exactText(tree, file) : "");
  const [before, after] = [textIn(trees.before, pair.from), textIn(trees.after, pair.to)];
  const { hunks } = structuredPatch("", "", before, after, undefined, undefined, { context });
  const shown = hunks.map((hunk) => ({ hunk, lines: safeLines(trees, pair, hunk) }));
  const masksContext = shown.some(({ hunk, lines }) =>
    lines.some((line, index) => line.startsWith(" ") && line !== hunk.lines[index]),
  );
  if (masksContext) return fileLines(trees, pair, context - 1);
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  return shown.flatMap(({ hunk: { oldStart, oldLines, newStart, newLines }, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}

function safeLines({ before, after }: Trees, { from, to }: FilePair, hunk: StructuredPatchHunk): string[] {
  let [oldLine, newLine] = [hunk.oldStart - 1, hunk.newStart - 1];
  return hunk.lines.map((line) => {
    const sign = line.charAt(0);
    if (sign === "\\") return line;
    if (sign !== "+") oldLine++;
    if (sign !== "-") newLine++;
    const text = sign === "+" ? maskedLine(after, to, newLine) : maskedLine(before, from, oldLine);
    const safe = logText([sign + maskOutput(text).split("\t").map(printable).join("\t")]).slice(0, -1);
    return safe.trimEnd() === line.replace("\uFEFF", "").trimEnd() ? line : safe;
  });
}
