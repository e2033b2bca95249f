import { isSopsText } from "../../secrets/index.js";
import { type RunContext, readText } from "./context.js";
import type { HelmfileFile } from "./details.js";
import { type StateNode, shown } from "./node.js";
import { kindAt, realPath, resolvePath } from "./paths.js";

/** What the vals and vault backends of helm-secrets resolve. */
const REFERENCE = /ref\+\w+:\/\/|!vault /;

interface FileEntry {
  readonly list: HelmfileFile["list"];
  readonly node: StateNode;
  /** After its template expressions. */
  readonly path: string;
  /** The `missingFileHandler` that applies to it. */
  readonly handler: StateNode | undefined;
  readonly prefix?: string;
}

/** What an entry of `values:` or `secrets:` names. */
export function filesOf(
  { list, node, path: written, handler, prefix = "" }: FileEntry,
  context: RunContext,
): HelmfileFile[] {
  const { tree, directory } = context;
  const use = { list, optional: isLenient(handler), assumed: node.doubted, place: node.place };
  const resolved = resolvePath(tree, directory, prefix + written);
  if (resolved.state === "found") {
    return resolved.paths.map((match) => {
      const path = realPath(tree, match);
      return { ...use, path, content: contentOf(kindAt(tree, path) === "file" ? readText(context, path) : undefined) };
    });
  }
  // A template may name a file for every environment or release, where only some have one.
  const isMissing = resolved.state === "missing" && written === node.text && node.document.spells(written);
  return [{ ...use, path: isMissing ? resolved.path : shown(written), content: isMissing ? "missing" : "unknown" }];
}

export function isLenient(handler: StateNode | undefined): boolean {
  return handler !== undefined && handler.text !== "Error";
}

function contentOf(text: string | undefined): HelmfileFile["content"] {
  // git-crypt stores its files as binary.
  if (text === undefined || text.includes("\0")) return "unknown";
  if (isSopsText(text)) return "encrypted";
  return REFERENCE.test(text) ? "references" : "plain";
}
