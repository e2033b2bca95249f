import { ParseError, type Token } from "./lex.js";
import type { Budget } from "./limits.js";
import type { Command, Operand, Pipeline } from "./syntax.js";

const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["nil", null],
]);
const KEYWORDS = new Set(["if", "else", "end", "range", "with", "define", "block", "template", "break", "continue"]);

export function isFunctionName({ type, text }: Token): boolean {
  return type === "word" && !KEYWORDS.has(text) && !CONSTANTS.has(text);
}

/** Parses the tokens of one action. `scope` holds the variables that are declared, and gains any new ones. */
export function parsePipeline(
  tokens: readonly Token[],
  line: number,
  scope: string[],
  budget: Budget,
  mostVariables = 1,
): Pipeline {
  let at = 0;
  const isSign = (text: string, index = at): boolean => tokens[index]?.type === "sign" && tokens[index]?.text === text;
  const fail = (message: string): never => {
    throw new ParseError(message, line);
  };

  const pipeline = (most: number): Pipeline => {
    const names = most > 1 && isSign(",", at + 1) ? [at, at + 2] : [at];
    const sign = at + names.length * 2 - 1;
    const assigns = isSign("=", sign);
    const declares = (assigns || isSign(":=", sign)) && names.every((index) => tokens[index]?.type === "variable");
    const variables = declares ? names.map((index) => tokens[index]?.text ?? "") : [];
    if (declares) at = sign + 1;
    scope.push(...variables);

    const commands: Command[] = [];
    while (at < tokens.length && !isSign(")")) {
      const next = command();
      const isValue =
        next[0].type === "constant" ||
        next[0].type === "complex" ||
        (next[0].type === "dot" && next[0].fields.length === 0);
      if (commands.length > 0 && isValue) fail("non executable command in pipeline");
      commands.push(next);
      if (isSign("|")) at++;
    }
    return commands.length > 0 ? { variables, assigns, commands } : fail("missing value for command");
  };

  const command = (): Command => {
    const operands: [Operand, ...Operand[]] = [operand()];
    while (at < tokens.length && !isSign("|") && !isSign(")")) {
      if (!tokens[at]?.spaced) fail("unexpected text in operand");
      operands.push(operand());
    }
    return operands;
  };

  const chain = (): string[] => {
    const fields: string[] = [];
    for (let next = tokens[at]; next?.type === "field" && !next.spaced && next.text !== "."; next = tokens[++at]) {
      fields.push(next.text.slice(1));
    }
    return fields;
  };

  const operand = (): Operand => {
    const { type, text } = tokens[at++] ?? fail("missing value for command");
    if (type === "string") return { type: "constant", value: text, fields: [] };
    if (type === "number" && text.endsWith("i")) return { type: "complex", fields: [] };
    if (type === "number") return { type: "constant", value: numberOf(text) ?? fail("bad number syntax"), fields: [] };
    if (type === "field") return { type: "dot", fields: text === "." ? [] : [text.slice(1), ...chain()] };
    if (type === "variable") {
      budget.spend(scope.length / 100);
      return scope.includes(text) ? { type, name: text, fields: chain() } : fail("undefined variable");
    }
    if (type === "word") {
      const value = CONSTANTS.get(text);
      if (value !== undefined) return { type: "constant", value, fields: [] };
      return KEYWORDS.has(text) ? fail(`unexpected ${text}`) : { type: "function", name: text, fields: chain() };
    }
    if (text !== "(") fail(`unexpected "${text}" in command`);
    const inner = budget.nested(() => pipeline(1));
    if (!isSign(")", at++)) fail("unclosed left paren");
    return { type: "group", pipeline: inner, fields: chain() };
  };

  const whole = pipeline(mostVariables);
  return at < tokens.length ? fail("unexpected right paren") : whole;
}

function numberOf(text: string): bigint | number | undefined {
  const integer = parseInteger(text);
  if (integer !== undefined) return integer;
  const [, sign, whole = "", fraction = "", exponent] =
    /^([-+]?)0x([\da-f]*)\.?([\da-f]*)p(.+)/i.exec(text.replaceAll("_", "")) ?? [];
  if (exponent) return Number.parseInt(sign + whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  // Go parses an unsigned integer that no function can take.
  if (/^[1-9]\d{18,19}$/.test(text)) return Number(text);
  return /^[^xX]*[.eE]/.test(text) ? Number(text.replaceAll("_", "")) : undefined;
}

/** An integer of 64 bits in Go's syntax, where a leading zero means octal. */
export function parseInteger(text: string): bigint | undefined {
  const digits = text.replaceAll("_", "").replace(/^[-+]/, "");
  if (digits.length > 66 || !/^(?:0x[\da-f]+|0b[01]+|0o[0-7]+|0[0-7]*|[1-9]\d*)$/i.test(digits)) return undefined;
  const value = BigInt(digits.replace(/^0(?=\d)/, "0o")) * (text.startsWith("-") ? -1n : 1n);
  return value === BigInt.asIntN(64, value) ? value : undefined;
}
