export type Delimiters = readonly [left: string, right: string];

export interface Token {
  readonly type: "field" | "variable" | "word" | "string" | "number" | "sign";
  /** For a string, its value. */
  readonly text: string;
  /** White space comes before it, so that it does not continue a chain of fields. */
  readonly spaced: boolean;
}

/** Literal text, already trimmed, or the tokens of one action. */
export type Chunk = { readonly line: number } & ({ readonly text: string } | { readonly tokens: readonly Token[] });

/** Go refuses the whole template. The message quotes none of it. */
export class ParseError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const HEX_FLOAT = String.raw`0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?[pP][-+]?\d[\d_]*`;
const DECIMAL = String.raw`(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:[eE][-+]?\d[\d_]*)?`;
const FLOAT = `(?:${HEX_FLOAT}|${DECIMAL})`;
const TOKENS: Readonly<Record<Exclude<Token["type"], "string">, RegExp>> = {
  number: new RegExp(`[-+]?(?:${FLOAT}(?:[-+]${FLOAT})?i|${HEX_FLOAT}|0[xXbBoO][\\da-fA-F_]+|${DECIMAL})`, "y"),
  field: /\.[\p{L}\p{Nd}_]*/uy,
  variable: /\$[\p{L}\p{Nd}_]*/uy,
  word: /[\p{L}_][\p{L}\p{Nd}_]*/uy,
  sign: /:=|[=|(),]/y,
};

export function lex(source: string, [left, right]: Delimiters): Chunk[] {
  const chunks: Chunk[] = [];
  let at = 0;
  let line = 1;
  let lineEnd = source.indexOf("\n");
  const advance = (to: number): void => {
    for (at = to; lineEnd >= 0 && lineEnd < to; line++) lineEnd = source.indexOf("\n", lineEnd + 1);
  };
  const isSpace = (index: number): boolean => {
    const code = source.charCodeAt(index);
    return code === 32 || code === 10 || code === 9 || code === 13;
  };
  const skipSpace = (): void => {
    while (isSpace(at)) advance(at + 1);
  };
  /** Steps over the end of an action, if it is next. */
  const closes = (): boolean => {
    const trims = source[at + 1] === "-" && isSpace(at) && source.startsWith(right, at + 2);
    if (!trims && !(source[at] === right[0] && source.startsWith(right, at))) return false;
    advance(at + right.length + (trims ? 2 : 0));
    if (trims) skipSpace();
    return true;
  };

  while (at < source.length) {
    const open = source.indexOf(left, at);
    const trims = open >= 0 && source[open + left.length] === "-" && isSpace(open + left.length + 1);
    let end = open < 0 ? source.length : open;
    while (trims && end > at && isSpace(end - 1)) end--;
    if (end > at) chunks.push({ text: source.slice(at, end), line });
    if (open < 0) break;
    advance(open);
    const start = line;
    advance(open + left.length + (trims ? 2 : 0));

    if (source.startsWith("/*", at)) {
      const close = source.indexOf("*/", at + 2);
      if (close < 0) throw new ParseError("unclosed comment", start);
      advance(close + 2);
      if (!closes()) throw new ParseError("comment ends before closing delimiter", line);
      continue;
    }
    const tokens: Token[] = [];
    for (let spaced = true; !closes(); ) {
      if (at >= source.length) throw new ParseError("unclosed action", start);
      if (isSpace(at)) {
        advance(at + 1);
        spaced = true;
        continue;
      }
      const { type, text, length } = readToken(source, at, line);
      tokens.push({ type, text, spaced });
      advance(at + length);
      spaced = false;
    }
    chunks.push({ tokens, line: start });
  }
  return chunks;
}

function readToken(source: string, at: number, line: number): Pick<Token, "type" | "text"> & { length: number } {
  const quote = source[at];
  if (quote === '"' || quote === "'" || quote === "`") {
    const isRaw = quote === "`";
    let end = at + 1;
    for (; source[end] !== quote; end++) {
      if (!isRaw && source[end] === "\\") end++;
      if (end >= source.length || (!isRaw && source[end] === "\n")) throw new ParseError("unterminated quote", line);
    }
    const body = source.slice(at + 1, end);
    const text = isRaw ? body.replaceAll("\r", "") : unescaped(body, quote, line);
    if (quote !== "'") return { type: "string", text, length: end + 1 - at };
    if ([...text].length !== 1) throw new ParseError("malformed character constant", line);
    return { type: "number", text: String(text.codePointAt(0)), length: end + 1 - at };
  }
  const type = typeAt(source, at);
  const pattern = TOKENS[type];
  pattern.lastIndex = at;
  if (!pattern.test(source)) throw new ParseError("bad character in action", line);
  return { type, text: source.slice(at, pattern.lastIndex), length: pattern.lastIndex - at };
}

/** The first character tells which token it can be. */
function typeAt(source: string, at: number): keyof typeof TOKENS {
  const first = source.charAt(at);
  const lead = first === "." ? source.charAt(at + 1) : first;
  if ((lead >= "0" && lead <= "9") || first === "-" || first === "+") return "number";
  if (first === "." || first === "$") return first === "." ? "field" : "variable";
  return ":=|(),".includes(first) ? "sign" : "word";
}

function unescaped(body: string, quote: string, line: number): string {
  if (!body.includes("\\")) return body;
  return body.replace(
    /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-3][0-7]{2}|.)/gs,
    (_, code) => {
      if (code.length > 1)
        return String.fromCodePoint(/^\d/.test(code) ? Number(`0o${code}`) : Number(`0x${code.slice(1)}`));
      const character = code === quote || code === "\\" ? code : ESCAPES[code];
      if (character === undefined) throw new ParseError("invalid escape in a quoted string", line);
      return character;
    },
  );
}
