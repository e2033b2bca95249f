import { type StructuredPatchHunk, structuredPatch } from "diff";
import { exactText, type Fixes } from "../edit/fix.js";
import { maskedLine } from "../secrets/excerpt.js";
import { maskOutput } from "../secrets/output.js";
import { logText, printable, withoutLogCommands } from "./escape.js";
import type { ReportOptions } from "./options.js";
import { styleOf } from "./style.js";

/** The fixes as a unified diff. */
export function formatDiff(fixes: Fixes, options: ReportOptions = {}): string {
  const { paint } = styleOf(options);
  const inks = new Map([
    ["+", paint.green],
    ["-", paint.red],
    ["@", paint.cyan],
  ]);
  return fixes.files
    .toSorted()
    .flatMap((file) => [
      paint.bold(withoutLogCommands(`--- a/${printable(file)}`)),
      paint.bold(withoutLogCommands(`+++ b/${printable(file)}`)),
      ...fileLines(fixes, file).map((line) => inks.get(line.charAt(0))?.(line) ?? line),
    ])
    .map((line) => `${line}\n`)
    .join("");
}

/** A masked line would keep the diff from applying, so the context shrinks until it holds none. */
function fileLines(fixes: Fixes, file: string, context = 3): string[] {
  const [before, after] = [exactText(fixes.before, file), exactText(fixes.after, file)];
  const { hunks } = structuredPatch(file, file, before, after, undefined, undefined, { context });
  const shown = hunks.map((hunk) => ({ hunk, lines: safeLines(fixes, file, hunk) }));
  const masksContext = shown.some(({ hunk, lines }) =>
    lines.some((line, index) => line.startsWith(" ") && line !== hunk.lines[index]),
  );
  if (masksContext) return fileLines(fixes, file, context - 1);
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  return shown.flatMap(({ hunk: { oldStart, oldLines, newStart, newLines }, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}

function safeLines({ before, after }: Fixes, file: string, hunk: StructuredPatchHunk): string[] {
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
