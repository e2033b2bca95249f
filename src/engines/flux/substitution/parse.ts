/** `${name}`, or `${name<operator><arguments>}`. The operator of `${#name}` is `length`. */
export interface Expression {
  readonly name: string;
  readonly operator: string;
  readonly args: readonly TextPart[];
  /** As written. */
  readonly source: string;
}

export type TextPart = string | Expression;

/** `offset` is where the expression that Flux cannot parse starts. */
export type ParsedText = { readonly parts: readonly TextPart[] } | { readonly offset: number };

const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=?+]|[=:]|[,^]{1,2}|\/[/#%]?|##?|%%?/y;
const TO_BRACE = /(?:[^$}]|\$(?!\{))+/y;
const TO_COLON = /(?:[^$}:]|\$(?!\{))+/y;
// Only the two halves of a replacement know escapes, and only a slash ends the first.
const PATTERN = /(?:\\[/\\]|\$\$|[^$/]|\$(?!\{))+/y;
const REPLACEMENT = /(?:\\[/\\]|\$\$|[^$}]|\$(?!\{))+/y;
const DEEPEST = 100;

export function isDefaultOperator(operator: string): boolean {
  return /^(?::[-=?+]|=)$/.test(operator);
}

/** Splits text into literals and expressions, on the grammar of Flux's envsubst. */
export function parseText(text: string): ParsedText {
  const reader = new Reader(text);
  const parts: TextPart[] = [];
  while (reader.offset < text.length) {
    const { offset } = reader;
    const dollar = text.indexOf("$", offset);
    const part = dollar === offset ? reader.atDollar() : reader.upTo(dollar < 0 ? text.length : dollar);
    if (part === undefined) return { offset };
    parts.push(part);
  }
  return { parts };
}

class Reader {
  offset = 0;
  #depth = 0;

  constructor(readonly text: string) {}

  upTo(end: number): string {
    const start = this.offset;
    this.offset = end;
    return this.text.slice(start, end);
  }

  atDollar(): TextPart | undefined {
    if (this.text.startsWith("${", this.offset)) return this.#expression();
    if (!this.#skip("$$")) this.#skip("$");
    return "$";
  }

  #expression(): Expression | undefined {
    const start = this.offset;
    this.#skip("${");
    const isLength = this.#skip("#");
    const name = this.#match(NAME);
    if (name === undefined || ++this.#depth > DEEPEST) return undefined;
    const operator = isLength ? "length" : (this.#match(OPERATOR) ?? "");
    const args = this.#arguments(operator);
    this.#depth--;
    if (!args.every((part) => part !== undefined) || !this.#skip("}")) return undefined;
    return { name, operator, args, source: this.text.slice(start, this.offset) };
  }

  /** An undefined item marks a fault. */
  #arguments(operator: string): (TextPart | undefined)[] {
    if (isDefaultOperator(operator)) {
      const args: (TextPart | undefined)[] = [];
      while (!this.#atEnd() && (args.length === 0 || args.at(-1) !== undefined)) args.push(this.#argument(TO_BRACE));
      return args;
    }
    if (operator === ":") {
      const position = this.#argument(TO_COLON);
      return this.#match(/:+/y) ? [position, this.#argument(TO_BRACE)] : [position];
    }
    if (operator.startsWith("/")) {
      const pattern = unescaped(this.#argument(PATTERN));
      if (!this.#match(/\/+/y)) return [undefined];
      return this.#atEnd() ? [pattern] : [pattern, unescaped(this.#argument(REPLACEMENT))];
    }
    return /^[#%]/.test(operator) ? [this.#argument(TO_BRACE)] : [];
  }

  #argument(literal: RegExp): TextPart | undefined {
    return this.text.startsWith("${", this.offset) ? this.#expression() : this.#match(literal);
  }

  #atEnd(): boolean {
    return this.text[this.offset] === "}";
  }

  #skip(token: string): boolean {
    const found = this.text.startsWith(token, this.offset);
    if (found) this.offset += token.length;
    return found;
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const [found] = pattern.exec(this.text) ?? [];
    this.offset += found?.length ?? 0;
    return found;
  }
}

function unescaped(part: TextPart | undefined): TextPart | undefined {
  return typeof part === "string" ? part.replace(/\\([/\\])|\$(\$)/g, "$1$2") : part;
}
