import { parsePattern, tryPattern } from "../lint/patterns.js";
import { readTextFile } from "../tree/disk-paths.js";

const ALLOW_DELETE_LINE = /^[ \t]*(?:[-*][ \t]+)?Allow-Delete:(.*)$/gim;
/** `git commit --verbose` puts the diff below this line, after whatever the comment character is. */
const SCISSORS = /^\S+ -+ >8 -+\r?$/m;

/** The patterns that acknowledge deletions: from flags, the environment, commit messages and the message in the making. */
export function allowedDeletions(
  flags: readonly string[],
  messageFile: string | undefined,
  messages: string,
): { patterns: string[]; notes: string[] } {
  const flagged = itemsOf([...flags, process.env.GITOPS_LINT_ALLOW_DELETE ?? ""]);
  for (const text of flagged) parsePattern(text);
  const [draft = ""] = messageFile === undefined ? [] : readTextFile(messageFile).split(SCISSORS, 1);
  const written = itemsOf(
    [...`${messages}\n${draft}`.matchAll(ALLOW_DELETE_LINE)].map(([, list = ""]) => list.replaceAll("`", "")),
  );
  // A commit that is already pushed cannot be mended, so a wrong line in one must not fail every later run.
  const wrong = written.filter((text) => !tryPattern(text));
  return {
    patterns: [...flagged, ...written.filter(tryPattern)],
    notes: wrong.map((text) => `"Allow-Delete: ${text}" was ignored: write Kind/name or Kind/namespace/name.`),
  };
}

function itemsOf(lists: readonly string[]): string[] {
  const items = lists.flatMap((list) => list.split(",")).map((item) => item.trim());
  return [...new Set(items)].filter((item) => item !== "");
}
