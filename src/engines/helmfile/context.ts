import { enforceLimit, type Tree } from "../../model/index.js";
import { UnreadableFile } from "../../util/index.js";
import type { Diagnostics } from "./diagnostics.js";

/** One run of helmfile, as far as it has come. */
export interface RunContext {
  readonly tree: Tree;
  readonly environment: string;
  /** The environment variables that the config gives. */
  readonly variables: Readonly<Record<string, string>>;
  /** Where relative paths start: the directory of the state file, also for its bases. */
  readonly directory: string;
  readonly diagnostics: Diagnostics;
  /** Shared by the whole run, since a few files can include each other a great many times. */
  readonly reads: { count: number };
}

/** A file's text with Unix line ends. Undefined if it cannot be had. */
export function readText({ tree, diagnostics, reads }: RunContext, file: string): string | undefined {
  enforceLimit("buildVisits", ++reads.count, file);
  try {
    const text = tree.read(file).replaceAll("\r\n", "\n");
    diagnostics.inputs.add(file);
    return text;
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    diagnostics.unknown({ reason: "unreadable-file", reference: file, place: { file } });
    return undefined;
  }
}
