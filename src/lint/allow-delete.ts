import { readGivenFile } from "../tree/given.js";
import type { LintOptions } from "./options.js";

const ALLOW_DELETE_LINE = /^[ \t]*Allow-Delete:(.*)$/gim;
/** `git commit --verbose` puts the diff below this line, after whatever the comment character is. */
const SCISSORS = /^\S+ -+ >8 -+\r?$/m;

/** The patterns that acknowledge deletions: from flags, the environment, commit messages and the message in the making. */
export function allowedDeletions(options: LintOptions, messages: string, env = process.env): string[] {
  const [draft = ""] = options.messageFile === undefined ? [] : readGivenFile(options.messageFile).split(SCISSORS, 1);
  const written = [...`${messages}\n${draft}`.matchAll(ALLOW_DELETE_LINE)].map(([, patterns = ""]) => patterns);
  const lists = [...(options.allowDelete ?? []), env.GITOPS_LINT_ALLOW_DELETE ?? "", ...written];
  const patterns = lists.flatMap((list) => list.split(",")).map((pattern) => pattern.trim());
  return [...new Set(patterns)].filter((pattern) => pattern !== "");
}
