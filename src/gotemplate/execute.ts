import {
  asString,
  type Datum,
  Dict,
  Fault,
  isNil,
  isSlice,
  isTrue,
  kindName,
  type Library,
  Opaque,
  type TemplateFunction,
  weigh,
} from "./data.js";
import { bind, evaluate, type MissingKey, type Scope, type Variable } from "./expression.js";
import { show } from "./format.js";
import { attempt, standardFunction } from "./functions/index.js";
import { type Delimiters, ParseError } from "./lex.js";
import type { Budget } from "./limits.js";
import { parseTemplate } from "./parse.js";
import { joined, type Piece } from "./piece.js";
import type { BranchNode, JumpNode, Node } from "./syntax.js";

export interface Environment {
  readonly budget: Budget;
  readonly delimiters: Delimiters;
  readonly missingKey: MissingKey;
  readonly functions: Library;
  readonly nesting: boolean;
}

type Jump = JumpNode["type"] | undefined;

/** One run of a template. It goes on past what it cannot evaluate, and leaves a gap there. */
export class Execution implements Scope {
  readonly budget: Budget;
  readonly missingKey: MissingKey;
  variables: Variable[] = [];
  doubt: Opaque | undefined;
  readonly #environment: Environment;
  readonly #definitions = new Map<string, readonly Node[]>();
  #pieces: Piece[] = [];
  #length = 0;

  readonly #nesting: Library = {
    include: (name, dot) => joined(this.#capture(() => this.#invoke(asString(name), dot, 1))),
    tpl: (source, dot) => joined(this.render(asString(source), dot)),
  };

  constructor(environment: Environment) {
    this.#environment = environment;
    this.budget = environment.budget;
    this.missingKey = environment.missingKey;
  }

  /** Parses a template and keeps what it defines. */
  load(source: string): readonly Node[] | ParseError {
    try {
      this.budget.spendText(source.length);
      const { body, definitions } = parseTemplate(source, this.#environment.delimiters, this.budget);
      for (const [name, nodes] of definitions) this.#definitions.set(name, nodes);
      return body;
    } catch (error) {
      if (error instanceof ParseError) return error;
      throw error;
    }
  }

  render(source: string, dot: Datum): Piece[] {
    const body = this.load(source);
    if (body instanceof ParseError)
      return [{ text: "", line: body.line, gap: new Fault(body.message), malformed: true }];
    return this.#capture(() => this.#enter(body, dot));
  }

  findFunction(name: string): TemplateFunction | undefined {
    const { functions, nesting } = this.#environment;
    if (Object.hasOwn(functions, name)) return functions[name];
    return nesting && Object.hasOwn(this.#nesting, name) ? this.#nesting[name] : standardFunction(name);
  }

  #capture(work: () => void): Piece[] {
    const outer = this.#pieces;
    const pieces: Piece[] = [];
    this.#pieces = pieces;
    try {
      work();
      return pieces;
    } finally {
      this.#pieces = outer;
    }
  }

  #emit(piece: Piece): void {
    this.#length += piece.text.length + 1;
    this.budget.allowText(this.#length);
    this.budget.spend(4);
    this.#pieces.push(this.doubt ? { ...piece, doubt: this.doubt } : piece);
  }

  #enter(nodes: readonly Node[], dot: Datum): void {
    const outer = this.variables;
    this.variables = [{ name: "$", value: dot, doubt: this.doubt }];
    this.#walk(nodes, dot);
    this.variables = outer;
  }

  #invoke(name: string, dot: Datum, line: number): void {
    const nodes = this.#definitions.get(name);
    if (nodes) this.#enter(nodes, dot);
    else this.#emit({ text: "", line, gap: new Fault("template not defined") });
  }

  #walk(nodes: readonly Node[], dot: Datum): Jump {
    const outer = this.variables.length;
    const jump = this.budget.nested(() => {
      this.budget.spend(1);
      for (const node of nodes) {
        const result = this.#step(node, dot);
        if (result) return result;
      }
      return undefined;
    });
    this.variables.length = outer;
    return jump;
  }

  #step(node: Node, dot: Datum): Jump {
    const { line } = node;
    switch (node.type) {
      case "break":
      case "continue":
        return node.type;
      case "text":
        this.#emit({ text: node.text, line, literal: true });
        return undefined;
      case "template": {
        const value = node.pipeline && evaluate(node.pipeline, dot, this);
        if (value instanceof Fault) this.#emit({ text: "", line, gap: value });
        // What a definition gives belongs to the line that calls it.
        else for (const piece of this.#capture(() => this.#invoke(node.name, value, line))) this.#relay(piece, line);
        return undefined;
      }
      case "action": {
        const value = evaluate(node.pipeline, dot, this);
        if (node.pipeline.variables.length === 0) this.#print(value, line);
        else if (value instanceof Fault) this.#emit({ text: "", line, gap: value, silent: true });
        return undefined;
      }
      default:
        return this.#branch(node, dot);
    }
  }

  #relay(piece: Piece, line: number): void {
    this.budget.spend(1);
    this.#pieces.push({ ...piece, line, literal: false });
  }

  #print(value: Datum, line: number): void {
    weigh(value, this.budget);
    const text = isNil(value) ? "<no value>" : attempt(() => show(value));
    this.#emit(text instanceof Opaque ? { text: "", line, gap: text } : { text, line });
  }

  #branch(node: BranchNode, dot: Datum): Jump {
    const outer = this.variables.length;
    const value = evaluate(node.pipeline, dot, this);
    let jump: Jump;
    if (value instanceof Opaque) this.#suppose(node, value, dot);
    else if (node.type === "range") jump = this.#range(node, value, dot);
    else if (isTrue(value)) jump = this.#walk(node.body, node.type === "with" ? value : dot);
    else jump = this.#walk(node.otherwise, dot);
    this.variables.length = outer;
    return jump;
  }

  /** Shows the first branch once, in doubt. The other runs only so that what it sets becomes unknown. */
  #suppose(node: BranchNode, condition: Opaque, dot: Datum): void {
    this.#emit({ text: "", line: node.line, gap: condition, silent: true });
    const outer = this.doubt;
    const doubt = new Opaque(condition.reference);
    this.doubt = doubt;
    let jump = this.#walk(node.body, node.type === "if" ? dot : doubt);
    if (node.type === "range") jump = undefined;
    this.#capture(() => {
      jump = this.#walk(node.otherwise, dot) ?? jump;
    });
    // After a `break` or `continue` that may have happened, the rest of the loop is in doubt.
    if (!jump) this.doubt = outer;
  }

  #range(node: BranchNode, value: Datum, dot: Datum): Jump {
    const entries = entriesOf(value, this.budget);
    if (entries instanceof Opaque) {
      this.#suppose(node, entries, dot);
      return undefined;
    }
    if (entries.length === 0) return this.#walk(node.otherwise, dot);
    const { doubt } = this;
    const { variables, assigns } = node.pipeline;
    for (const entry of entries) {
      const outer = this.variables.length;
      for (const [index, name] of variables.entries()) bind(name, entry.at(index - variables.length), assigns, this);
      const jump = this.#walk(node.body, entry[1]);
      this.variables.length = outer;
      if (jump === "break") break;
    }
    this.doubt = doubt;
    return undefined;
  }
}

function entriesOf(value: Datum, budget: Budget): readonly (readonly [Datum, Datum])[] | Fault {
  if (isNil(value)) return [];
  if (typeof value === "bigint") {
    budget.spend(Math.max(0, Number(value)) * 4);
    return Array.from({ length: Math.max(0, Number(value)) }, (_, index) => [BigInt(index), BigInt(index)]);
  }
  if (!(value instanceof Dict) && !isSlice(value)) return new Fault(`range can't iterate over ${kindName(value)}`);
  const entries = value instanceof Dict ? value.sorted() : value.map((item, index) => [BigInt(index), item] as const);
  budget.spend(entries.length);
  return entries;
}
