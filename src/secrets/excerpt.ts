import type { Location, Tree } from "../model/index.js";
import { textOf } from "../tree/text.js";
import { remember } from "../util/index.js";
import type { Span } from "../yaml/locate.js";
import { DIRECTIVE } from "../yaml/suppression-comments.js";
import { indexOfText, type TextIndex } from "../yaml/text-index.js";
import { MASK, mentionsCredential } from "./masking/credentials.js";
import { isStructured, yamlMasks } from "./masking/files.js";
import { applyMasks, type Mask } from "./masking/yaml-text.js";
import { readValues } from "./sops/documents.js";

type Excerpt = Location["excerpt"];

const MAY_HOLD_SECRET = /\bSecret\b|stringData|secretGenerator|values/;
const secretTexts = (): Map<string, boolean> => new Map();
const maskings = (): Map<string, Map<string, Mask[] | undefined>> => new Map();

/** The source line of a span, with secret values masked. Undefined where nothing on it is known to be safe. */
export function excerptOf(tree: Tree, file: string, span: Span): Excerpt {
  const index = indexOfText(tree, textOf(tree, file));
  const line = index.line(span.line);
  if (!line) return undefined;
  const masks = isStructured(file)
    ? masksOnLine(tree, file, index, index.lineStart(span.line), line)
    : assignmentMasks(tree, file, span.line, line);
  const marked = line.slice(span.column - 1, span.column - 1 + span.length);
  const shown = quotable(marked);
  const all = masks ?? (shown ? [{ start: 0, end: line.length, text: "" }] : undefined);
  return all && excerpt(line, all, span, shown);
}

/** The masks of one line, with offsets from its start. */
function masksOnLine(tree: Tree, file: string, index: TextIndex, start: number, line: string): Mask[] | undefined {
  const document = index.documentAt(start + line.length - 1);
  if (!document || start + line.length > document.offset + document.text.length) return undefined;
  const ofFile = remember(tree.memo.table(maskings), file, () => new Map());
  const shift = document.offset - start;
  return remember<string, Mask[] | undefined>(ofFile, document.text, () => yamlMasks(file, document.text))
    ?.filter((mask) => mask.start + shift >= 0 && mask.start + shift < line.length)
    .map((mask) => ({ ...mask, start: mask.start + shift, end: mask.end + shift }));
}

/** Of a line of a dotenv or INI file, only the key is shown. */
function assignmentMasks(tree: Tree, file: string, number: number, line: string): Mask[] | undefined {
  const [key] = /^\s*(?:export )?[A-Za-z_][\w.-]*\s*=\s*(?=[^=\s])/.exec(line) ?? [];
  const isField = readValues(tree, file).some(({ fields }) => fields.some(({ place }) => place.line === number));
  return key && isField ? [{ start: key.length, end: line.length, text: MASK }] : undefined;
}

/** What may be shown of masked text that is marked: a suppression without its reason, or a variable in capitals. */
function quotable(marked: string): string {
  const directive = DIRECTIVE.exec(marked);
  return directive?.index === 0 ? directive[0] : (/^\$\{[A-Z][A-Z_]+\d*\}$/.exec(marked)?.[0] ?? "");
}

/** Masks before the mark are fitted to the room that they cover, so that the column still points at the right text. */
function excerpt(line: string, masks: readonly Mask[], span: Span, quoted: string): Excerpt {
  const [from, to] = [span.column - 1, span.column - 1 + span.length];
  const fitted = masks.map((mask): Mask => {
    if (mask.start >= from && !(quoted && mask.start === from)) return mask;
    const room = Math.min(mask.end, from) - mask.start;
    const before = mask.text.slice(0, room).padEnd(room, mask.text === "" ? " " : "*");
    if (mask.end <= from) return { ...mask, text: before };
    const rest = mask.text !== "" && (!quoted || mask.end > from + quoted.length) ? MASK : "";
    return { ...mask, text: before + quoted + rest };
  });
  const text = applyMasks(line, fitted).trimEnd();
  const growth = fitted.reduce(
    (sum, mask) => sum + (mask.start < to ? mask.text.length - (mask.end - mask.start) : 0),
    0,
  );
  const length = quoted.length || Math.min(span.length + growth, text.length - from);
  return text.trim() ? { text, length: Math.max(1, length) } : undefined;
}

/** A whole line as a patch shows it. */
export function maskedLine(tree: Tree, file: string, line: number): string {
  const text = tree.read(file);
  const written = indexOfText(tree, text).line(line);
  const shown = written === "---" ? written : (excerptOf(tree, file, { line, column: 1, length: 0 })?.text ?? "");
  const rest = written.startsWith(shown) ? written.slice(shown.length).trimStart() : undefined;
  return rest === "" || (rest?.startsWith("#") && isHarmless(rest, tree, text)) ? written : shown || MASK;
}

/** An excerpt drops the comments of a document with a masked value. A patch needs those that are nowhere near a secret. */
function isHarmless(comment: string, tree: Tree, text: string): boolean {
  return (
    !remember(tree.memo.table(secretTexts), text, () => MAY_HOLD_SECRET.test(text)) && !mentionsCredential(comment)
  );
}
