import {
  asString,
  chargeBudget,
  Dict,
  ExecError,
  type GoValue,
  isNil,
  isSlice,
  isTrue,
  kindName,
  type Library,
  type TemplateFunction,
  UnknownValue,
} from "./data.js";
import { bind, evaluate, type MissingKey, type Scope, type Variable } from "./expression.js";
import { formatValue } from "./format.js";
import { attempt, standardFunction } from "./functions/index.js";
import { type Delimiters, ParseError } from "./lex.js";
import type { Budget } from "./limits.js";
import { parseTemplate } from "./parse.js";
import { joined, type Segment } from "./segment.js";
import type { BranchNode, JumpNode, TemplateNode } from "./syntax.js";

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
  doubt: UnknownValue | undefined;
  readonly #environment: Environment;
  readonly #definitions = new Map<string, readonly TemplateNode[]>();
  #segments: Segment[] = [];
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
  load(source: string): readonly TemplateNode[] | ParseError {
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

  render(source: string, dot: GoValue): Segment[] {
    const body = this.load(source);
    if (body instanceof ParseError)
      return [{ text: "", line: body.line, gap: new ExecError(body.message), malformed: true }];
    return this.#capture(() => this.#enter(body, dot));
  }

  findFunction(name: string): TemplateFunction | undefined {
    const { functions, nesting } = this.#environment;
    if (Object.hasOwn(functions, name)) return functions[name];
    return nesting && Object.hasOwn(this.#nesting, name) ? this.#nesting[name] : standardFunction(name);
  }

  #capture(work: () => void): Segment[] {
    const outer = this.#segments;
    const segments: Segment[] = [];
    this.#segments = segments;
    try {
      work();
      return segments;
    } finally {
      this.#segments = outer;
    }
  }

  #emit(segment: Segment): void {
    this.#length += segment.text.length + 1;
    this.budget.allowText(this.#length);
    this.budget.spend(4);
    this.#segments.push(this.doubt ? { ...segment, doubt: this.doubt } : segment);
  }

  #enter(nodes: readonly TemplateNode[], dot: GoValue): void {
    const outer = this.variables;
    this.variables = [{ name: "$", value: dot, doubt: this.doubt }];
    this.#walk(nodes, dot);
    this.variables = outer;
  }

  #invoke(name: string, dot: GoValue, line: number): void {
    const nodes = this.#definitions.get(name);
    if (nodes) this.#enter(nodes, dot);
    else this.#emit({ text: "", line, gap: new ExecError("template not defined") });
  }

  #walk(nodes: readonly TemplateNode[], dot: GoValue): Jump {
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

  #step(node: TemplateNode, dot: GoValue): Jump {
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
        if (value instanceof ExecError) this.#emit({ text: "", line, gap: value });
        // What a definition gives belongs to the line that calls it.
        else
          for (const segment of this.#capture(() => this.#invoke(node.name, value, line))) this.#relay(segment, line);
        return undefined;
      }
      case "action": {
        const value = evaluate(node.pipeline, dot, this);
        if (node.pipeline.variables.length === 0) this.#print(value, line);
        else if (value instanceof ExecError) this.#emit({ text: "", line, gap: value, silent: true });
        return undefined;
      }
      default:
        return this.#branch(node, dot);
    }
  }

  #relay(segment: Segment, line: number): void {
    this.budget.spend(1);
    this.#segments.push({ ...segment, line, literal: false });
  }

  #print(value: GoValue, line: number): void {
    chargeBudget(value, this.budget);
    const text = isNil(value) ? "<no value>" : attempt(() => formatValue(value));
    this.#emit(text instanceof UnknownValue ? { text: "", line, gap: text } : { text, line });
  }

  #branch(node: BranchNode, dot: GoValue): Jump {
    const outer = this.variables.length;
    const value = evaluate(node.pipeline, dot, this);
    let jump: Jump;
    if (value instanceof UnknownValue) this.#suppose(node, value, dot);
    else if (node.type === "range") jump = this.#range(node, value, dot);
    else if (isTrue(value)) jump = this.#walk(node.body, node.type === "with" ? value : dot);
    else jump = this.#walk(node.otherwise, dot);
    this.variables.length = outer;
    return jump;
  }

  /** Shows the first branch once, in doubt. The other runs only so that what it sets becomes unknown. */
  #suppose(node: BranchNode, condition: UnknownValue, dot: GoValue): void {
    this.#emit({ text: "", line: node.line, gap: condition, silent: true });
    const outer = this.doubt;
    const doubt = new UnknownValue(condition.reference);
    this.doubt = doubt;
    let jump = this.#walk(node.body, node.type === "if" ? dot : doubt);
    if (node.type === "range") jump = undefined;
    this.#capture(() => {
      jump = this.#walk(node.otherwise, dot) ?? jump;
    });
    // After a `break` or `continue` that may have happened, the rest of the loop is in doubt.
    if (!jump) this.doubt = outer;
  }

  #range(node: BranchNode, value: GoValue, dot: GoValue): Jump {
    const entries = entriesOf(value, this.budget);
    if (entries instanceof UnknownValue) {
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

function entriesOf(value: GoValue, budget: Budget): readonly (readonly [GoValue, GoValue])[] | ExecError {
  if (isNil(value)) return [];
  if (typeof value === "bigint") {
    budget.spend(Math.max(0, Number(value)) * 4);
    return Array.from({ length: Math.max(0, Number(value)) }, (_, index) => [BigInt(index), BigInt(index)]);
  }
  if (!(value instanceof Dict) && !isSlice(value)) return new ExecError(`range can't iterate over ${kindName(value)}`);
  const entries = value instanceof Dict ? value.sorted() : value.map((item, index) => [BigInt(index), item] as const);
  budget.spend(entries.length);
  return entries;
}
