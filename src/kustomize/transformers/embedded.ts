import { isCollection, isScalar, parseDocument } from "yaml";
import type { KeyPath, Value } from "../../util/index.js";
import { parseYaml } from "../../yaml/parse.js";
import { goJson } from "../resources/go-json.js";
import { type PathUpdate, updateMatches } from "./field-path.js";

/** A string that holds JSON or YAML, with the fields at a path inside it updated. Undefined if it has none. */
export function updateEmbedded(text: string, parts: readonly string[], update: PathUpdate): string | undefined {
  const [content] = parseYaml(text, "A replacement's target").documents;
  if (typeof content !== "object" || content === null) return undefined;
  const changes: [KeyPath, Value][] = [];
  const set = (old: Value | undefined, path: KeyPath): Value => {
    const value = update.set(old, path);
    changes.push([path, value]);
    return value;
  };
  const updated = updateMatches(content, parts, { ...update, set });
  if (updated === undefined) return undefined;
  if (/^\s*[[{]/.test(text)) return goJson(updated, text.includes("\n") && text.includes("  ") ? "  " : "");
  // YAML keeps its comments, quotes and order, and takes kustomize's indentation.
  const document = parseDocument(text, { logLevel: "silent" });
  if (document.errors.length > 0) return goJson(updated);
  for (const [path, value] of changes) {
    const node = document.getIn(path, true);
    const parent = document.getIn(path.slice(0, -1), true);
    if (isScalar(node)) node.value = value;
    else if (isCollection(parent) || parent === undefined) document.setIn(path, value);
  }
  return document.toString({ indentSeq: false, lineWidth: 0, flowCollectionPadding: false }).trim();
}
