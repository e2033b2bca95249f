import { remember } from "../util/index.js";
import { asString, ExecError, type GoValue, isNil, type Library, UnknownValue } from "./data.js";
import { Execution, type Jump } from "./execute.js";
import { callFunction, describeLibrary, type GoFunction, standardFunction } from "./functions/index.js";
import { ParseError } from "./lex.js";
import type { Budget } from "./limits.js";
import { parseTemplate } from "./parse.js";
import type { Segment } from "./segment.js";
import type { BranchNode, Template, TemplateNode } from "./syntax.js";
import { isMarked, mark, StandIn, taintOf, unmarked } from "./taint.js";

export type Definitions = ReadonlyMap<string, readonly TemplateNode[]>;

export interface Output {
  text: string;
  /** Where the text came from. Only the outermost template's output keeps this. */
  readonly segments?: Segment[];
}

const NO_VALUE = "<no value>";

/**
 * Runs templates as Helm does (`pkg/engine/engine.go`): they share their definitions, a missing key prints nothing,
 * and the first error or unknown value is thrown.
 */
export abstract class TextExecution extends Execution {
  /** The line of the outermost template that is running. */
  line = 1;
  protected output: Output = { text: "" };
  protected definitions: Definitions;
  /** How many templates are running inside the outermost. */
  protected nesting = 0;
  readonly #functions: ReadonlyMap<string, GoFunction>;
  readonly #parsed = new Map<string, Template>();

  constructor(budget: Budget, definitions: Definitions, functions: Library) {
    super(budget, "zero");
    this.definitions = definitions;
    this.#functions = describeLibrary({
      ...functions,
      include: (name, dot) => this.#capture(this.#defined(asString(name)), dot),
      tpl: (source, dot) => this.#tpl(asString(source), dot),
    });
  }

  /** Runs an outermost template. */
  run(name: string, dot: GoValue): Required<Output> {
    const output = { text: "", segments: [] };
    [this.output, this.nesting, this.budget.depth] = [output, 0, 0];
    this.enter(this.#defined(name), dot);
    return { ...output, text: output.text.replaceAll(NO_VALUE, "") };
  }

  protected findFunction(name: string): GoFunction {
    return this.#functions.get(name) ?? standardFunction(name);
  }

  protected call(callee: GoFunction, args: readonly GoValue[]): GoValue {
    return this.orStop(callFunction(callee, args, this.budget));
  }

  protected orStop(value: GoValue): GoValue {
    if (value instanceof UnknownValue && !(value instanceof StandIn)) throw value;
    return value;
  }

  protected override step(node: TemplateNode, dot: GoValue): Jump {
    if (this.nesting === 0) this.line = node.line;
    return super.step(node, dot);
  }

  protected write(text: string, _line: number, literal: boolean): void {
    const { output } = this;
    output.text += text;
    output.segments?.push({ text, line: this.line, literal: literal && this.nesting === 0 });
    this.budget.spendText(text.length + 16);
    this.budget.allowText(output.text.length);
  }

  protected print(value: GoValue, line: number): void {
    const text = typeof value === "string" ? value : isNil(value) ? NO_VALUE : this.#format(value);
    this.write(text, line, false);
  }

  protected stop(error: ExecError): void {
    throw error;
  }

  protected invoke(name: string, dot: GoValue): void {
    this.nesting++;
    this.enter(this.#defined(name), dot);
    this.nesting--;
  }

  protected unknownBranch(_node: BranchNode, value: UnknownValue): Jump {
    throw value;
  }

  #format(value: GoValue): string {
    const isNothing = value instanceof StandIn && isNil(value.guess);
    return isNothing ? mark(value.taint) : asString(this.call(standardFunction("print"), [value]));
  }

  #defined(name: string): readonly TemplateNode[] {
    const nodes = this.definitions.get(name);
    if (nodes) return nodes;
    throw new QuotingError("no template is defined by the name", name);
  }

  #capture(nodes: readonly TemplateNode[], dot: GoValue): string {
    const outer = this.output;
    const output = { text: "", segments: undefined };
    this.output = output;
    this.nesting++;
    this.enter(nodes, dot ?? undefined);
    this.nesting--;
    this.output = outer;
    return output.text;
  }

  #tpl(source: string, dot: GoValue): string {
    if (!source.includes("{{")) return source.replaceAll(NO_VALUE, "");
    const { body, definitions } = remember(this.#parsed, source, () => this.#parse(source));
    const outer = this.definitions;
    if (definitions.size > 0) {
      this.budget.spend(outer.size);
      this.definitions = new Map([...outer, ...definitions]);
    }
    const text = this.#capture(body, dot);
    this.definitions = outer;
    return text.replaceAll(NO_VALUE, "");
  }

  #parse(source: string): Template {
    this.budget.spend(source.length);
    // A mark inside an action moves to its end.
    const text = isMarked(source)
      ? source.replaceAll(
          /\{\{.*?(?:\}\}|$)/gs,
          (action) => unmarked(action) + (isMarked(action) ? mark(taintOf(action)) : ""),
        )
      : source;
    try {
      return parseTemplate(text, ["{{", "}}"], this.budget);
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      const message = `the text given to tpl does not parse: ${error.message}`;
      throw isMarked(source) ? new UnknownValue("tpl") : new ExecError(message);
    }
  }
}

/** An error that comes with text which the template worked out, and which may therefore hold a secret. */
export class QuotingError extends ExecError {
  constructor(
    reference: string,
    readonly quoted: string,
  ) {
    super(reference);
  }
}
