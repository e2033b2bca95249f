import { CST, Lexer } from "yaml";

export interface YamlToken {
  /** `property` is a tag or an anchor, `block` the body of a block scalar, and `marker` is `---` or `...`. */
  readonly type: "comment" | "property" | "block" | "marker" | "content";
  readonly text: string;
  readonly offset: number;
  /** 1-based, of its first character. */
  readonly line: number;
  readonly column: number;
}

export function isYamlFile(file: string): boolean {
  return /\.(?:ya?ml|gotmpl)(?:\.|$)|(?:^|\/)Kustomization$/.test(file) && !file.endsWith(".md");
}

/** What is written in a YAML text, less the white space. The text need not be valid, as a template is not. */
export function* tokensOf(source: string): Iterable<YamlToken> {
  let [offset, line, lineStart] = [0, 1, 0];
  let [isScalar, inBlock] = [false, false];
  for (const text of new Lexer().lex(source)) {
    const kind: CST.TokenType | null = isScalar ? null : CST.tokenType(text);
    // These three are signals from the lexer, and take up no room in the source.
    if (kind === "scalar" || kind === "doc-mode" || kind === "flow-error-end") {
      isScalar = kind === "scalar";
      continue;
    }
    const type = isScalar && inBlock ? "block" : TYPES[kind ?? "scalar"];
    if (text.trim() !== "" && kind !== "directive-line" && kind !== "byte-order-mark") {
      yield { type: type ?? "content", text, offset, line, column: offset - lineStart + 1 };
    }
    inBlock = kind === "block-scalar-header" || (inBlock && !isScalar);
    isScalar = false;
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) {
      [line, lineStart] = [line + 1, offset + end + 1];
    }
    offset += text.length;
  }
}

const TYPES: Partial<Record<CST.TokenType, YamlToken["type"]>> = {
  comment: "comment",
  tag: "property",
  anchor: "property",
  "doc-start": "marker",
  "doc-end": "marker",
};
