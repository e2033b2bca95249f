import { isYamlFile, tokensOf, type YamlToken } from "./tokens.js";

/** A comment such as `# gitops-lint: ignore[plaintext-secret, empty-path] demo data`. */
export interface SuppressionComment {
  readonly line: number;
  readonly column: number;
  /** A comment that names no rule gets one empty id, so that it is reported rather than overlooked. */
  readonly rules: readonly string[];
  readonly reason: string;
  /** The first and last line that it covers. */
  readonly covers: readonly [number, number];
}

export const DIRECTIVE = /[#;][ \t]*gitops-lint:[ \t]*(?:ignore[ \t]*\[([^\]\n]*)\]|(?:ignore|disable|skip)\b)/;

/** The lines on which a YAML file's parts begin and end. */
interface CommentLayout {
  /** Each comment, with the line of the content that it follows or, on a line of its own, precedes. */
  readonly comments: { readonly token: YamlToken; target?: number }[];
  /** The last line of each document, keyed by the first line of its content. */
  readonly documents: Map<number, { end: number }>;
  /** The last line of each scalar of several lines, keyed by the line that opens it. */
  readonly scalars: Map<number, number>;
}

/**
 * At the end of a line, a comment covers that line. On a line of its own it covers the next that holds anything,
 * or the whole document if nothing precedes it there. A line that opens a block scalar takes the block with it.
 */
export function suppressionCommentsIn(file: string, text: string): SuppressionComment[] {
  const layout = layoutOf(isYamlFile(file) ? tokensOf(text) : plainTokens(text));
  return layout.comments.flatMap(({ token, target }) => {
    const match = DIRECTIVE.exec(token.text);
    // On a line of its own it must come first, or it belongs to a line that was commented out.
    if (!match || (target !== token.line && /[^#;]/.test(token.text.slice(0, match.index)))) return [];
    const rest = token.text.slice(match.index + match[0].length);
    return {
      line: token.line,
      column: token.column + match.index,
      rules: [...new Set(match[1]?.match(/[^\s,]+/g) ?? [""])],
      reason: rest.replace(/^[\s:-]+/, "").trim(),
      covers: coveredLines(layout, token.line, target),
    };
  });
}

function coveredLines(
  { documents, scalars }: CommentLayout,
  line: number,
  target: number | undefined,
): [number, number] {
  const [first] = documents.keys();
  if (target === undefined) return [first === undefined ? 1 : line, line];
  const document = line < target ? documents.get(target) : undefined;
  if (!document) return [line, scalars.get(target) ?? target];
  // A finding about a whole file sits on its first line, whatever is there.
  return [target === first ? 1 : line, document.end];
}

function layoutOf(tokens: Iterable<YamlToken>): CommentLayout {
  const layout: CommentLayout = { comments: [], documents: new Map(), scalars: new Map() };
  let waiting: CommentLayout["comments"] = [];
  let document: { end: number } | undefined;
  let lastLine = 0;
  for (const token of tokens) {
    const { type, line } = token;
    if (type === "comment") {
      const comment = { token, target: line === lastLine ? line : undefined };
      layout.comments.push(comment);
      if (line !== lastLine) waiting.push(comment);
    } else if (type === "marker") {
      if (document) document.end = line - 1;
      document = undefined;
    } else {
      if (!document) {
        document = { end: Number.POSITIVE_INFINITY };
        layout.documents.set(line, document);
      }
      for (const comment of waiting) comment.target = line;
      waiting = [];
      const opening = type === "block" ? lastLine : line;
      lastLine = line + token.text.trimEnd().split("\n").length - 1;
      if (lastLine > opening) layout.scalars.set(opening, lastLine);
    }
  }
  return layout;
}

/** Outside YAML, as in a dotenv file or `.tool-versions`, the syntax is not known and the whole file is one document. */
function* plainTokens(source: string): Iterable<YamlToken> {
  let offset = 0;
  for (const [index, line] of source.split("\n").entries()) {
    const start = line.search(/(?<!\S)[#;]/);
    const content = start < 0 ? line : line.slice(0, start);
    if (content.trim() !== "") yield { type: "content", text: content, offset, line: index + 1, column: 1 };
    if (start >= 0) {
      yield { type: "comment", text: line.slice(start), offset: offset + start, line: index + 1, column: start + 1 };
    }
    offset += line.length + 1;
  }
}
