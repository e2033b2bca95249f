import { KUSTOMIZATION_FILES } from "../../kubernetes/kinds.js";
import { baseName } from "../../tree/paths.js";
import { isList, isMapping, stringAt, type Value } from "../../util/index.js";
import { isYamlFile, tokensOf, type YamlToken } from "../../yaml/tokens.js";
import { hasSopsMetadata } from "../sops/ciphertext.js";
import { MASK, mentionsCredential } from "./credentials.js";
import { maskDocument, type Secrecy } from "./manifests.js";
import { type Mask, masksIn } from "./yaml-text.js";

const DECRYPTED_NAME = /\.dec(?:rypted)?(?:[.~]|$)/;
const SECRET_NAME = /secret|credential|.\.(?:sops|enc)\./i;
/** These words count even where they are commented out. */
const SECRET_WORDS = /\b(?:Secret|secretGenerator|stringData|values)\b/;
const TOOL_CONFIG = /^\.(?:sops|gitops-lint)\.ya?ml$/;
const HELMFILE_KEYS = ["releases", "helmfiles", "environments", "bases", "templates", "helmDefaults"];

/** The masks for one document of a YAML or JSON file. Undefined if it does not parse: nothing in it is then known to be safe. */
export function yamlMasks(file: string, source: string): Mask[] | undefined {
  const attempt = (text: string): Mask[] | undefined => {
    let isOpen = !SECRET_WORDS.test(text);
    const values = masksIn(text, (document) => {
      const secrecy = secrecyOf(file, document);
      isOpen &&= secrecy === "open";
      return maskDocument(document, secrecy);
    });
    return values && inOrder(values, tokenMasks(text, values, isOpen && values.length === 0));
  };
  if (!source.includes("{{")) return attempt(source);
  return (file.endsWith(".gotmpl") ? undefined : attempt(source)) ?? attemptTemplate(source, attempt);
}

function secrecyOf(file: string, document: Value): Secrecy {
  const name = baseName(file);
  if (hasSopsMetadata(document) || DECRYPTED_NAME.test(name)) return "secret";
  if (isList(document) && document.every((item) => stringAt(item, "op"))) return "open";
  if (!isMapping(document)) return "secret";
  if (document.kind && (document.apiVersion || document.metadata)) return "open";
  if (KUSTOMIZATION_FILES.includes(name) || TOOL_CONFIG.test(name)) return "open";
  if (SECRET_NAME.test(name)) return "secret";
  return HELMFILE_KEYS.some((key) => document[key] !== undefined) ? "open" : "values";
}

/** Near a secret a comment may hold an old one, and a password that starts with `!` or `&` is read as a tag or an anchor. */
function tokenMasks(text: string, values: readonly Mask[], keepsComments: boolean): Mask[] {
  const starts = new Set(values.map(({ start }) => start));
  const tokens = [...tokensOf(text)];
  const names = (next: YamlToken | undefined, line: number): boolean =>
    next?.line === line && next.type === "content" && /^[\w./$]/.test(next.text) && !starts.has(next.offset);
  return tokens.flatMap(({ type, text: written, offset, line }, index) => {
    const end = offset + written.trimEnd().length;
    if (type === "comment" && keepsComments && !mentionsCredential(written)) return [];
    if (type === "comment") return [{ start: offset, end, text: "" }];
    return type === "property" && !names(tokens[index + 1], line) ? [{ start: offset + 1, end, text: MASK }] : [];
  });
}

const TAG = /\{\{(?:(?!\{\{|\}\})[\s\S])*\}\}/g;

/** With its tags filled in by blanks of the same size, most of a Go template reads as YAML. */
function attemptTemplate(source: string, attempt: (text: string) => Mask[] | undefined): Mask[] | undefined {
  const blanked = source.replace(TAG, (tag) => tag.replace(/[^\r\n]/g, "\0"));
  const hidden: Mask[] = [];
  const filled = blanked.replace(/^[ \t\0]*\0[ \t\0]*$/gm, (line, start: number) => {
    hidden.push({ start, end: start + line.length, text: "" });
    return " ".repeat(line.length);
  });
  const masks = attempt(filled.replaceAll("\0", "x"));
  return masks && inOrder(hidden, masks);
}

/** Of masks that overlap, the one that starts first reaches to the end of both. */
function inOrder(...lists: readonly Mask[][]): Mask[] {
  const masks: Mask[] = [];
  for (const mask of lists.flat().sort((a, b) => a.start - b.start)) {
    const last = masks.at(-1);
    if (!last || mask.start >= last.end) masks.push(mask);
    else masks[masks.length - 1] = { start: last.start, end: Math.max(last.end, mask.end), text: MASK };
  }
  return masks;
}

export function isStructured(file: string): boolean {
  return isYamlFile(file) || /\.json(?:\.|$)/.test(file);
}
