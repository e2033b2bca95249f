import { asString, chargeBudget, Dict, ExecError, type GoValue, isNil, type Library, UnknownValue } from "./data.js";
import { Execution, type Jump, type RangeEntry } from "./execute.js";
import type { MissingKey, Variable } from "./expression.js";
import { formatValue } from "./format.js";
import { attempt, callFunction, describeLibrary, type GoFunction, standardFunction } from "./functions/index.js";
import { type Delimiters, ParseError } from "./lex.js";
import type { Budget } from "./limits.js";
import { parseTemplate } from "./parse.js";
import { joined, type Segment } from "./segment.js";
import type { BranchNode, TemplateNode } from "./syntax.js";

export interface Environment {
  readonly budget: Budget;
  readonly delimiters: Delimiters;
  readonly missingKey: MissingKey;
  readonly functions: Library;
  readonly nesting: boolean;
}

/** One run of a template that goes on past what it cannot evaluate, and leaves a gap there. */
export class PartialExecution extends Execution {
  readonly #delimiters: Delimiters;
  readonly #functions: ReadonlyMap<string, GoFunction>;
  readonly #definitions = new Map<string, readonly TemplateNode[]>();
  /** The doubt under which each variable was declared. Setting it under another makes it unknown. */
  readonly #declaredUnder = new WeakMap<Variable, UnknownValue | undefined>();
  /** This is set while it is not known whether Go would come this way. */
  #doubt: UnknownValue | undefined;
  #segments: Segment[] = [];
  #length = 0;

  constructor({ budget, delimiters, missingKey, functions, nesting }: Environment) {
    super(budget, missingKey);
    const nestingFunctions: Library = {
      include: (name, dot) => joined(this.#capture(() => this.#include(asString(name), dot, 1))),
      tpl: (source, dot) => joined(this.render(asString(source), dot)),
    };
    this.#delimiters = delimiters;
    this.#functions = describeLibrary({ ...(nesting ? nestingFunctions : {}), ...functions }, Object.keys(functions));
  }

  /** Parses a template and keeps what it defines. */
  load(source: string): readonly TemplateNode[] | ParseError {
    try {
      this.budget.spendText(source.length);
      const { body, definitions } = parseTemplate(source, this.#delimiters, this.budget);
      for (const [name, nodes] of definitions) this.#definitions.set(name, nodes);
      return body;
    } catch (error) {
      if (error instanceof ParseError) return error;
      throw error;
    }
  }

  render(source: string, dot: GoValue): Segment[] {
    const body = this.load(source);
    if (!(body instanceof ParseError)) return this.#capture(() => this.enter(body, dot));
    return [{ text: "", line: body.line, gap: new ExecError(body.message), malformed: true }];
  }

  protected findFunction(name: string): GoFunction {
    return this.#functions.get(name) ?? standardFunction(name);
  }

  protected call(callee: GoFunction, args: readonly GoValue[]): GoValue {
    const result = callFunction(callee, args, this.budget);
    const [target] = args;
    if (callee.mutates && target instanceof Dict)
      target.unknown ??= result instanceof UnknownValue ? result : this.#doubt;
    return result;
  }

  protected override bind(name: string, value: GoValue, assigns: boolean): void {
    const assigned = assigns ? this.variableNamed(name) : undefined;
    if (assigned) assigned.value = this.#declaredUnder.get(assigned) === this.#doubt ? value : (this.#doubt ?? value);
    else {
      const variable = { name, value };
      this.variables.push(variable);
      if (this.#doubt) this.#declaredUnder.set(variable, this.#doubt);
    }
  }

  protected write(text: string, line: number, literal: boolean): void {
    this.#emit({ text, line, literal });
  }

  protected print(value: GoValue, line: number): void {
    chargeBudget(value, this.budget);
    const text = isNil(value) ? "<no value>" : attempt(() => formatValue(value));
    this.#emit(text instanceof UnknownValue ? { text: "", line, gap: text } : { text, line });
  }

  protected stop(gap: ExecError, line: number, silent: boolean): void {
    this.#emit({ text: "", line, gap, silent });
  }

  /** What a definition gives belongs to the line that calls it. */
  protected invoke(name: string, dot: GoValue, line: number): void {
    for (const segment of this.#capture(() => this.#include(name, dot, line))) {
      this.budget.spend(1);
      this.#segments.push({ ...segment, line, literal: false });
    }
  }

  /** The first branch is shown once, in doubt. The other runs only so that what it sets becomes unknown. */
  protected unknownBranch(node: BranchNode, condition: UnknownValue, dot: GoValue): Jump {
    this.#emit({ text: "", line: node.line, gap: condition, silent: true });
    const outer = this.#doubt;
    const doubt = new UnknownValue(condition.reference);
    this.#doubt = doubt;
    let jump = this.walk(node.body, node.type === "if" ? dot : doubt);
    if (node.type === "range") jump = undefined;
    this.#capture(() => {
      jump = this.walk(node.otherwise, dot) ?? jump;
    });
    // After a `break` or `continue` that may have happened, the rest of the loop is in doubt.
    if (!jump) this.#doubt = outer;
    return undefined;
  }

  protected override range(node: BranchNode, entries: readonly RangeEntry[], dot: GoValue): Jump {
    const outer = this.#doubt;
    const jump = super.range(node, entries, dot);
    if (entries.length > 0) this.#doubt = outer;
    return jump;
  }

  #include(name: string, dot: GoValue, line: number): void {
    const nodes = this.#definitions.get(name);
    if (nodes) this.enter(nodes, dot);
    else this.#emit({ text: "", line, gap: new ExecError("template not defined") });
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
    this.#segments.push(this.#doubt ? { ...segment, doubt: this.#doubt } : segment);
  }
}
