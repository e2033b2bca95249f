import {
  chargeBudget,
  Dict,
  ExecError,
  type GoValue,
  isNil,
  isTrue,
  kindName,
  orUnknown,
  Struct,
  type TemplateFunction,
  UnknownValue,
} from "./data.js";
import { callFunction } from "./functions/index.js";
import type { Budget } from "./limits.js";
import type { Command, Operand, Pipeline } from "./syntax.js";

export type MissingKey = "default" | "zero" | "error";

export interface Variable {
  readonly name: string;
  value: GoValue;
  /** The doubt under which it was declared. Setting it under another makes it unknown. */
  readonly doubt: UnknownValue | undefined;
}

/** What an expression is evaluated in. */
export interface Scope {
  readonly budget: Budget;
  readonly missingKey: MissingKey;
  /** Innermost last. */
  readonly variables: Variable[];
  /** Set while it is not known whether Go would come this way. */
  readonly doubt: UnknownValue | undefined;
  findFunction(name: string): TemplateFunction | undefined;
}

/** A pipeline's value. A `ExecError` is a value too, and every later step passes it on. */
export function evaluate(pipeline: Pipeline, dot: GoValue, scope: Scope): GoValue {
  let piped: GoValue[] = [];
  for (const command of pipeline.commands) {
    piped = [orUnknown(run(command, piped, dot, scope)) ?? undefined];
  }
  for (const name of pipeline.variables) bind(name, piped[0], pipeline.assigns, scope);
  return piped[0];
}

export function bind(name: string, value: GoValue, assigns: boolean, scope: Scope): void {
  const variable = assigns ? variableNamed(name, scope) : undefined;
  if (variable) variable.value = variable.doubt === scope.doubt ? value : (scope.doubt ?? value);
  else scope.variables.push({ name, value, doubt: scope.doubt });
}

function variableNamed(name: string, { variables, budget }: Scope): Variable | undefined {
  budget.spend(variables.length / 100);
  return variables.findLast((variable) => variable.name === name);
}

function run([first, ...operands]: Command, piped: readonly GoValue[], dot: GoValue, scope: Scope): GoValue {
  if (first.type === "function" && first.fields.length === 0) return call(first.name, operands, piped, dot, scope);
  if (first.type === "constant" && first.value === null) return new ExecError("nil is not a command");
  const value = operandValue(first, dot, scope);
  if (operands.length + piped.length === 0 || value instanceof UnknownValue) return value;
  return new ExecError("can't give argument to non-function");
}

function call(
  name: string,
  operands: readonly Operand[],
  piped: readonly GoValue[],
  dot: GoValue,
  scope: Scope,
): GoValue {
  const args: GoValue[] = [];
  const stopsAt = name === "and" ? false : name === "or" ? true : undefined;
  for (const operand of operands) {
    const value = operandValue(operand, dot, scope);
    if (stopsAt !== undefined && (value instanceof UnknownValue || isTrue(value) === stopsAt)) return value;
    args.push(value);
  }
  args.push(...piped);
  if (stopsAt !== undefined) return args.length > 0 ? args.at(-1) : new ExecError(`wrong number of args for ${name}`);
  for (const argument of args) chargeBudget(argument, scope.budget);
  return callFunction(name, scope.findFunction(name), args, scope.budget, scope.doubt);
}

function operandValue(operand: Operand, dot: GoValue, scope: Scope): GoValue {
  scope.budget.spend(1 + operand.fields.length);
  return operand.fields.reduce(
    (receiver, name) => orUnknown(field(receiver, name, scope.missingKey)),
    orUnknown(termValue(operand, dot, scope)),
  );
}

function termValue(operand: Operand, dot: GoValue, scope: Scope): GoValue {
  switch (operand.type) {
    case "dot":
      return dot;
    case "constant":
      return operand.value;
    case "function":
      return call(operand.name, [], [], dot, scope);
    case "group":
      return scope.budget.nested(() => evaluate(operand.pipeline, dot, scope));
    case "variable": {
      const variable = variableNamed(operand.name, scope);
      return variable ? variable.value : new ExecError("undefined variable");
    }
  }
}

function field(receiver: GoValue, name: string, missingKey: MissingKey): GoValue {
  if (receiver instanceof UnknownValue) return receiver;
  if (receiver instanceof Dict && receiver.has(name)) return receiver.get(name) ?? null;
  if (receiver instanceof Struct) return new UnknownValue(name);
  if (receiver instanceof Dict || receiver === undefined) {
    if (missingKey === "error") return new ExecError(`map has no entry for key "${name}"`);
    return missingKey === "zero" ? receiver?.zero : undefined;
  }
  return new ExecError(`can't evaluate field ${name} in ${isNil(receiver) ? "nil" : `type ${kindName(receiver)}`}`);
}
