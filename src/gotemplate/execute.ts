import { Dict, ExecError, type GoValue, isNil, isSlice, isTrue, kindName, UnknownValue } from "./data.js";
import { Evaluator } from "./expression.js";
import type { BranchNode, JumpNode, TemplateNode } from "./syntax.js";

export type Jump = JumpNode["type"] | undefined;

/** A key or an index, and its element. */
export type RangeEntry = readonly [GoValue, GoValue];

/** Walks a template's nodes. A subclass decides where output goes, and what becomes of a value that is not known. */
export abstract class Execution extends Evaluator {
  /** `isLiteral` says that the text was copied from the template. */
  protected abstract write(text: string, line: number, isLiteral: boolean): void;

  protected abstract print(value: GoValue, line: number): void;

  /** Go stops here, in an action that would print nothing if `isSilent`. */
  protected abstract stop(error: ExecError, line: number, isSilent: boolean): void;

  /** Runs a named template for a `template` action. */
  protected abstract invoke(name: string, dot: GoValue, line: number): void;

  protected abstract unknownBranch(node: BranchNode, value: UnknownValue, dot: GoValue): Jump;

  /** Runs a template's body, which sees no variable of its caller. */
  protected enter(nodes: readonly TemplateNode[], dot: GoValue): void {
    const outer = this.variables;
    this.variables = [];
    this.bind("$", dot, false);
    this.walk(nodes, dot);
    this.variables = outer;
  }

  protected walk(nodes: readonly TemplateNode[], dot: GoValue): Jump {
    const outer = this.variables.length;
    this.budget.descend();
    this.budget.spend(1);
    let jump: Jump;
    for (let index = 0; index < nodes.length && !jump; index++) jump = this.step(nodes[index] as TemplateNode, dot);
    this.budget.depth--;
    this.#forget(outer);
    return jump;
  }

  protected step(node: TemplateNode, dot: GoValue): Jump {
    switch (node.type) {
      case "text":
        this.write(node.text, node.line, true);
        return undefined;
      case "action": {
        const value = this.evaluate(node.pipeline, dot);
        if (node.pipeline.variables.length === 0) this.print(value, node.line);
        else if (value instanceof ExecError) this.stop(value, node.line, true);
        return undefined;
      }
      case "template": {
        const value = node.pipeline && this.evaluate(node.pipeline, dot);
        if (value instanceof ExecError) this.stop(value, node.line, false);
        else this.invoke(node.name, value, node.line);
        return undefined;
      }
      case "break":
      case "continue":
        return node.type;
      default: {
        const outer = this.variables.length;
        const jump = this.branch(node, this.evaluate(node.pipeline, dot), dot);
        this.#forget(outer);
        return jump;
      }
    }
  }

  protected branch(node: BranchNode, value: GoValue, dot: GoValue): Jump {
    if (value instanceof UnknownValue) return this.unknownBranch(node, value, dot);
    if (node.type !== "range") return this.choose(node, isTrue(value), value, dot);
    const entries = this.entriesOf(value);
    return entries instanceof ExecError ? this.unknownBranch(node, entries, dot) : this.range(node, entries, dot);
  }

  protected choose(node: BranchNode, truth: boolean, value: GoValue, dot: GoValue): Jump {
    return truth ? this.walk(node.body, node.type === "with" ? value : dot) : this.walk(node.otherwise, dot);
  }

  protected range(node: BranchNode, entries: readonly RangeEntry[], dot: GoValue): Jump {
    if (entries.length === 0) return this.walk(node.otherwise, dot);
    for (const entry of entries) if (this.iterate(node, entry) === "break") break;
    return undefined;
  }

  protected iterate({ pipeline: { variables, assigns }, body }: BranchNode, entry: RangeEntry): Jump {
    const outer = this.variables.length;
    for (const [index, name] of variables.entries()) this.bind(name, entry.at(index - variables.length), assigns);
    const jump = this.walk(body, entry[1]);
    this.#forget(outer);
    return jump;
  }

  protected entriesOf(value: GoValue): readonly RangeEntry[] | ExecError {
    if (isNil(value)) return [];
    if (typeof value === "bigint") {
      this.budget.spend(Math.max(0, Number(value)) * 4);
      return Array.from({ length: Math.max(0, Number(value)) }, (_, index) => [BigInt(index), BigInt(index)]);
    }
    if (!(value instanceof Dict) && !isSlice(value))
      return new ExecError(`range can't iterate over ${kindName(value)}`);
    const entries = value instanceof Dict ? value.sorted() : value.map((item, index) => [BigInt(index), item] as const);
    this.budget.spend(entries.length);
    return entries;
  }

  /** Popping is faster than setting the length. */
  #forget(count: number): void {
    while (this.variables.length > count) this.variables.pop();
  }
}
