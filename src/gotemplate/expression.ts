import {
  Dict,
  ExecError,
  type GoValue,
  isNil,
  isTrue,
  kindName,
  methodOf,
  orUnknown,
  Struct,
  type TemplateFunction,
  UnknownValue,
} from "./data.js";
import { attempt, describeFunction, type GoFunction } from "./functions/index.js";
import type { Budget } from "./limits.js";
import type { Command, Operand, Pipeline } from "./syntax.js";

export type MissingKey = "default" | "zero" | "error";

export interface Variable {
  readonly name: string;
  value: GoValue;
}

const NO_ARGUMENTS: readonly GoValue[] = [];

/** Evaluates pipelines. An `ExecError` is a value like any other here, and every later step passes it on. */
export abstract class Evaluator {
  /** The innermost variable is the last. */
  protected variables: Variable[] = [];

  constructor(
    protected readonly budget: Budget,
    private readonly missingKey: MissingKey,
  ) {}

  protected abstract findFunction(name: string): GoFunction;

  protected abstract call(callee: GoFunction, args: readonly GoValue[]): GoValue;

  protected evaluate(pipeline: Pipeline, dot: GoValue): GoValue {
    const { commands, variables } = pipeline;
    let value: GoValue;
    for (let index = 0; index < commands.length; index++) {
      value = orUnknown(this.#command(commands[index] as Command, dot, index > 0, value)) ?? undefined;
    }
    for (const name of variables) this.bind(name, value, pipeline.assigns);
    return value;
  }

  protected bind(name: string, value: GoValue, assigns: boolean): void {
    const variable = assigns ? this.variableNamed(name) : undefined;
    if (variable) variable.value = value;
    else this.variables.push({ name, value });
  }

  protected variableNamed(name: string): Variable | undefined {
    const { variables } = this;
    if (variables.length > 100) this.budget.spend(variables.length / 100);
    for (let index = variables.length - 1; index >= 0; index--) {
      if ((variables[index] as Variable).name === name) return variables[index];
    }
    return undefined;
  }

  /** Whether `and` or `or` stops at an operand: `and` at one that is false, `or` at one that is true. */
  protected stopsAt(value: GoValue, truth: boolean): boolean {
    return value instanceof UnknownValue || isTrue(value) === truth;
  }

  /** The result of `and` or `or`, from the operands up to the one at which it stopped. */
  protected lastOperand(values: readonly GoValue[], _truth: boolean): GoValue {
    return values[values.length - 1];
  }

  protected field(receiver: GoValue, name: string): GoValue {
    if (receiver instanceof Dict) {
      const value = receiver.get(name);
      if (value !== undefined) return value;
      if (receiver.has(name)) return null;
    }
    if (receiver instanceof UnknownValue) return receiver;
    if (methodOf(receiver, name)) return this.method(receiver, name, NO_ARGUMENTS);
    if (receiver instanceof Struct) return new UnknownValue(name);
    if (receiver instanceof Dict || receiver === undefined) {
      if (this.missingKey === "error") return new ExecError(`map has no entry for key "${name}"`);
      return this.missingKey === "zero" ? receiver?.zero : undefined;
    }
    return new ExecError(`can't evaluate field ${name} in ${isNil(receiver) ? "nil" : `type ${kindName(receiver)}`}`);
  }

  protected method(receiver: GoValue, name: string, args: readonly GoValue[]): GoValue {
    const method = methodOf(receiver, name);
    if (method) return this.call(describeFunction(name, method), args);
    const value = this.field(receiver, name);
    if (value instanceof UnknownValue || receiver === undefined) return value;
    return new ExecError("can't give argument to non-function");
  }

  #command(command: Command, dot: GoValue, isPiped: boolean, piped: GoValue): GoValue {
    const first = command[0];
    const { fields } = first;
    const isFunction = first.type === "function" && fields.length === 0;
    if (!isFunction && command.length === 1 && !isPiped) {
      const isNilConstant = first.type === "constant" && first.value === null;
      return isNilConstant ? new ExecError("nil is not a command") : this.#operand(first, dot, fields.length);
    }
    const truth = isFunction && (first.name === "and" || first.name === "or") ? first.name === "or" : undefined;
    const args: GoValue[] = [];
    let hasUntyped = false;
    for (let index = 1; index < command.length; index++) {
      const operand = command[index] as Operand;
      const value = this.#operand(operand, dot, operand.fields.length);
      args.push(value);
      hasUntyped ||= operand.type === "constant" && (value === null || Number.isInteger(value));
      if (truth !== undefined && this.stopsAt(value, truth)) return this.lastOperand(args, truth);
    }
    if (isPiped) args.push(piped);
    if (isFunction) {
      if (truth === undefined) {
        const callee = this.findFunction(first.name);
        return hasUntyped ? this.#callWithUntyped(callee, args) : this.call(callee, args);
      }
      return args.length > 0 ? this.lastOperand(args, truth) : new ExecError(`wrong number of args for ${first.name}`);
    }
    const receiver = this.#operand(first, dot, fields.length - 1);
    const name = fields.at(-1);
    if (name !== undefined) return this.method(receiver, name, args);
    return receiver instanceof UnknownValue ? receiver : new ExecError("can't give argument to non-function");
  }

  /** Go gives `nil` or `2.0` the type that the function wants, which we do not know, so a wrong type proves nothing. */
  #callWithUntyped(callee: GoFunction, args: readonly GoValue[]): GoValue {
    const run: TemplateFunction = (...given) => {
      const result = attempt(() => callee.run.apply(this.budget, given));
      const isMistyped =
        result instanceof ExecError && /^wrong type for value: expected (?:int|map)/.test(result.reference);
      return isMistyped ? new UnknownValue(callee.name) : result;
    };
    return this.call({ ...callee, run }, args);
  }

  /** The operand's term, with the first `count` of its fields read. */
  #operand(operand: Operand, dot: GoValue, count: number): GoValue {
    this.budget.spend(1 + count);
    let value = orUnknown(this.#term(operand, dot));
    for (let index = 0; index < count; index++) value = orUnknown(this.field(value, operand.fields[index] as string));
    return value;
  }

  #term(operand: Operand, dot: GoValue): GoValue {
    switch (operand.type) {
      case "dot":
        return dot;
      case "constant":
        return operand.value;
      case "complex":
        return new UnknownValue("a complex number");
      case "variable": {
        const variable = this.variableNamed(operand.name);
        return variable ? variable.value : new ExecError("undefined variable");
      }
      case "function":
        return this.call(this.findFunction(operand.name), NO_ARGUMENTS);
      case "group": {
        this.budget.descend();
        const value = this.evaluate(operand.pipeline, dot);
        this.budget.depth--;
        return value;
      }
    }
  }
}
