import { type Delimiters, lex, ParseError, type Token } from "./lex.js";
import type { Budget } from "./limits.js";
import { isFunctionName, parsePipeline } from "./parse-pipeline.js";
import type { BranchNode, Template, TemplateNode } from "./syntax.js";

/** An action, split into its keyword, if it has one, and the rest. */
interface Clause {
  readonly keyword: string;
  readonly rest: readonly Token[];
  readonly line: number;
}

/** Nodes up to an `else`, an `end` or the end of the text. */
interface Block {
  readonly nodes: TemplateNode[];
  readonly closer?: Clause;
}

/** Throws `ParseError`. */
export function parseTemplate(source: string, delimiters: Delimiters, budget: Budget): Template {
  const chunks = lex(source, delimiters);
  const definitions = new Map<string, readonly TemplateNode[]>();
  let next = 0;
  let scope = ["$"];
  let loops = 0;

  const block = (isTop = false): Block => {
    const nodes: TemplateNode[] = [];
    for (let chunk = chunks[next++]; chunk; chunk = chunks[next++]) {
      const { line } = chunk;
      if ("text" in chunk) {
        nodes.push({ type: "text", line, text: chunk.text });
        continue;
      }
      const clause = clauseOf(chunk.tokens, line);
      const { keyword, rest } = clause;
      if (keyword === "else" || keyword === "end") return { nodes, closer: clause };
      if (keyword === "if" || keyword === "with" || keyword === "range") nodes.push(branch(keyword, clause));
      else if (keyword === "break" || keyword === "continue") {
        if (loops === 0 || rest.length > 0) throw new ParseError(`unexpected ${keyword}`, line);
        nodes.push({ type: keyword, line });
      } else if (keyword === "define") {
        if (!isTop || rest.length > 1) throw new ParseError("unexpected define", line);
        define(clause);
      } else if (keyword === "template" || keyword === "block") {
        const hasValue = rest.length > 1 || keyword === "block";
        const pipeline = hasValue ? parsePipeline(rest.slice(1), line, scope, budget) : undefined;
        nodes.push({ type: "template", line, name: nameIn(clause), pipeline });
        if (keyword === "block") define(clause);
      } else nodes.push({ type: "action", line, pipeline: parsePipeline(chunk.tokens, line, scope, budget) });
    }
    return { nodes };
  };

  const branch = (type: BranchNode["type"], opener: Clause): BranchNode =>
    budget.nested(() => {
      const { rest, line } = opener;
      const outer = scope.length;
      const isLoop = Number(type === "range");
      const pipeline = parsePipeline(rest, line, scope, budget, 1 + isLoop);
      loops += isLoop;
      const first = block();
      loops -= isLoop;
      let otherwise: TemplateNode[] = [];
      if (first.closer?.keyword !== "else") ended(first, opener);
      else if (first.closer.rest.length === 0) otherwise = ended(block(), opener);
      else {
        const chained = clauseOf(first.closer.rest, first.closer.line);
        if (isLoop || chained.keyword !== type) throw new ParseError("unexpected text after else", chained.line);
        otherwise = [branch(type, chained)];
      }
      scope.length = outer;
      return { type, line, pipeline, body: first.nodes, otherwise };
    });

  const define = (opener: Clause): void => {
    const outer = { scope, loops };
    [scope, loops] = [["$"], 0];
    const [name, body] = [nameIn(opener), budget.nested(() => ended(block(), opener))];
    const earlier = definitions.get(name);
    if (!earlier || isBlank(earlier)) definitions.set(name, body);
    else if (!isBlank(body)) throw new ParseError("a template is defined twice", opener.line);
    ({ scope, loops } = outer);
  };

  const { nodes, closer } = block(true);
  if (closer) throw new ParseError(`unexpected ${closer.keyword}`, closer.line);
  const functions = new Map<string, number>();
  for (const chunk of chunks) {
    if ("text" in chunk) continue;
    for (const token of chunk.tokens)
      if (isFunctionName(token) && !functions.has(token.text)) functions.set(token.text, chunk.line);
  }
  return { body: nodes, definitions, functions };
}

/** Go lets such a body replace no earlier definition. */
export function isBlank(body: readonly TemplateNode[]): boolean {
  return body.every((node) => node.type === "text" && node.text.trim() === "");
}

function clauseOf(tokens: readonly Token[], line: number): Clause {
  return { keyword: tokens[0]?.type === "word" ? tokens[0].text : "", rest: tokens.slice(1), line };
}

function nameIn({ keyword, rest: [name], line }: Clause): string {
  if (name?.type !== "string") throw new ParseError(`${keyword} needs a quoted name`, line);
  return name.text;
}

function ended({ nodes, closer }: Block, opener: Clause): TemplateNode[] {
  if (!closer) throw new ParseError(`${opener.keyword} has no end`, opener.line);
  if (closer.keyword !== "end" || closer.rest.length > 0) throw new ParseError("expected end", closer.line);
  return nodes;
}
