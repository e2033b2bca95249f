import type { DataMap } from "../../gotemplate/index.js";
import type { Place, Tree } from "../../model/index.js";
import { memoryTree } from "../../tree/memory.js";
import { isMapping, type KeyPath, remember, type Value } from "../../util/index.js";
import { locate, type Span } from "../../yaml/locate.js";
import { type Parsed, parseOnce } from "../../yaml/parse.js";
import type { RunContext } from "./context.js";
import { indentOf, type Line, layOut } from "./layout.js";
import { HIDDEN, type StateDocument, StateNode } from "./node.js";
import { render } from "./templating.js";

/** A stretch of a file that is rendered on its own. */
export interface FilePart {
  readonly file: string;
  readonly text: string;
  /** The line at which it starts. */
  readonly line: number;
}

/** Helmfile cuts a state file at `---` before it renders it, so that each part sees the values of those before. */
export function partsOf(file: string, text: string): FilePart[] {
  let next = 1;
  return text.split("\n---\n").map((part) => {
    const line = next;
    next += part.split("\n").length + 1;
    return { file, text: part, line };
  });
}

/** Before version 1, every state file was a template. One that is not YAML without rendering is taken as such. */
export function isTemplate(tree: Tree, { file, text }: FilePart): boolean {
  if (!text.includes("{{")) return false;
  if (file.endsWith(".gotmpl")) return true;
  const { error, documents } = parseOnce(tree, text, file);
  // To YAML, a bare `{{ x }}` is a mapping whose key is a mapping.
  return error !== undefined || documents.some(hasMappingKey);
}

function hasMappingKey(value: Value | undefined): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Object.hasOwn(value, String({})) || Object.values(value).some(hasMappingKey);
}

/** The mappings that a part holds. With `data` it is rendered first. Undefined if it cannot be read at all. */
export function documentsOf(part: FilePart, data: DataMap | undefined, context: RunContext): StateNode[] | undefined {
  const { tree, diagnostics } = context;
  const { file, text, line } = part;
  const segments = data ? render(text, data, file, context) : [{ text, line: 1, literal: true }];
  const [first] = segments;
  if (first?.malformed && first.gap && file.endsWith(".gotmpl")) {
    const message = `${file} is not a valid template: ${first.gap.reference}`;
    diagnostics.failure ??= { message, place: { file, line: line + first.line - 1 } };
    return undefined;
  }

  const { lines, gaps } = layOut(segments, text, line);
  for (const { gap, source, inline } of gaps) diagnostics.gap(gap, { file, line: source }, inline);
  const parse = (): Parsed => parseOnce(tree, joinLines(lines), file);
  let parsed = parse();
  if (parsed.error && gaps.length > 0) {
    // What was hidden was more than a word, such as a block of YAML after its key.
    for (const hidden of lines.filter((candidate) => candidate.text.includes(HIDDEN))) {
      Object.assign(hidden, { text: "", hides: 0 });
    }
    parsed = parse();
  }
  if (parsed.error) {
    const place = { file, line: lines[parsed.error.line - 1]?.source ?? lines.at(-1)?.source ?? line };
    const isCertain = !text.includes("{{") && parsed.error.cause === "syntax";
    if (isCertain) diagnostics.failure ??= { message: `${file} is not valid YAML: ${parsed.error.message}`, place };
    else diagnostics.unknown({ reason: data ? "template" : "unreadable-file", reference: file, place });
    return undefined;
  }
  return parsed.documents.flatMap((value, document) =>
    isMapping(value) ? [new StateNode(value, new RenderedDocument(tree, part, lines, document))] : [],
  );
}

function joinLines(lines: readonly Line[]): string {
  return lines.map((line) => line.text).join("\n");
}

/** A document of the output, whose places are lines of the file. Positions are slow to find, so each waits for its use. */
class RenderedDocument implements StateDocument {
  readonly #spans = new Map<string, Span>();
  readonly #isCertain: boolean;
  #output?: Tree;

  constructor(
    readonly tree: Tree,
    readonly part: FilePart,
    readonly lines: readonly Line[],
    readonly document: number,
  ) {
    this.#isCertain = lines.every((line) => !line.doubted && line.hides === undefined);
  }

  placeOf(path: KeyPath): Place {
    const position = (): { line: number; column: number } => {
      const { line, column } = this.#span(path);
      const { source = this.part.line, text = "" } = this.lines[line - 1] ?? {};
      const written = this.part.text.split("\n", source - this.part.line + 1).at(-1) ?? "";
      return { line: source, column: written.startsWith(text.slice(0, column - 1)) ? column : indentOf(written) + 1 };
    };
    return {
      file: this.part.file,
      get line() {
        return position().line;
      },
      get column() {
        return position().column;
      },
    };
  }

  doubts(path: KeyPath): boolean {
    return !this.#isCertain && this.lines[this.#span(path).line - 1]?.doubted === true;
  }

  hidesKeys(path: KeyPath): boolean {
    if (this.#isCertain) return false;
    if (path.length === 0) return this.lines.some((line) => line.hides !== undefined);
    const { line: start, column } = this.#span(path);
    for (let at = start - 1, line = this.lines[at]; line; line = this.lines[++at]) {
      if (at >= start && /^\s*[^\s#]/.test(line.text) && indentOf(line.text) < column - 1) break;
      if (line.hides !== undefined && line.hides < column) return true;
    }
    return false;
  }

  spells(text: string): boolean {
    return this.part.text.includes(text);
  }

  #span(path: KeyPath): Span {
    return remember(this.#spans, path.join("\0"), () => {
      this.#output ??= memoryTree({ output: joinLines(this.lines) }, this.tree.memo);
      return locate(this.#output, { file: "output", document: this.document, path });
    });
  }
}
