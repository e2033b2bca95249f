import { type StructuredPatchHunk, structuredPatch } from "diff";
import type { Manifest } from "../model/index.js";
import { dumpYaml } from "../yaml/dump.js";

/** The search takes quadratic time. Past this many changed lines, the old text is replaced as a whole. */
const MOST_EDITS = 2000;
const KEY = /^( *(?:- )*)([^\s:]+):(?: [|>][-+]?)?$/;

/** The unified diff of two manifests. Each hunk names the block of its first edit. */
export function unifiedDiff(name: string, old: Manifest | undefined, next: Manifest | undefined): string {
  const [before = "", after = ""] = [old, next].map((manifest) => (manifest ? dumpYaml(manifest) : ""));
  if (before === after) return "";
  const [oldLines = [], newLines = []] = [before, after].map((text) => text.split("\n").slice(0, -1));
  const options = { context: 3, maxEditLength: MOST_EDITS };
  const patch = old && next && structuredPatch(name, name, before, after, undefined, undefined, options);
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  const hunks = (patch?.hunks ?? [replacement(oldLines, newLines)]).flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@ ${blockOf(hunk, oldLines, newLines)}`.trimEnd(),
    ...hunk.lines,
  ]);
  const header = [`--- ${old ? `a/${name}` : "/dev/null"}`, `+++ ${next ? `b/${name}` : "/dev/null"}`];
  return `${[...header, ...hunks].join("\n")}\n`;
}

function replacement(old: readonly string[], next: readonly string[]): StructuredPatchHunk {
  const lines = [...old.map((line) => `-${line}`), ...next.map((line) => `+${line}`)];
  return { oldStart: 1, oldLines: old.length, newStart: 1, newLines: next.length, lines };
}

function blockOf({ lines, oldStart, newStart }: StructuredPatchHunk, old: string[], next: string[]): string {
  const offset = lines.findIndex((line) => !line.startsWith(" "));
  return lines[offset]?.startsWith("-") ? blockAt(old, oldStart - 1 + offset) : blockAt(next, newStart - 1 + offset);
}

/** The keys above a line, as in `spec.template.spec`. */
function blockAt(lines: readonly string[], index: number): string {
  const keys: string[] = [];
  let depth = /^ *(?:- )*/.exec(lines[index] ?? "")?.[0].length ?? 0;
  for (let at = index - 1; at >= 0 && depth > 0; at--) {
    const [, margin, key] = KEY.exec(lines[at] ?? "") ?? [];
    if (margin === undefined || key === undefined || margin.length >= depth) continue;
    keys.unshift(key);
    depth = margin.length;
  }
  return keys.join(".");
}
