import {
  type Datum,
  Dict,
  Fault,
  isNil,
  isTrue,
  kindName,
  Opaque,
  Struct,
  settled,
  type TemplateFunction,
  weigh,
} from "./data.js";
import { callFunction } from "./functions/index.js";
import type { Budget } from "./limits.js";
import type { Command, Operand, Pipeline } from "./syntax.js";

export type MissingKey = "default" | "zero" | "error";

export interface Variable {
  readonly name: string;
  value: Datum;
  /** The doubt under which it was declared. Setting it under another makes it unknown. */
  readonly doubt: Opaque | undefined;
}

/** What an expression is evaluated in. */
export interface Scope {
  readonly budget: Budget;
  readonly missingKey: MissingKey;
  /** Innermost last. */
  readonly variables: Variable[];
  /** Set while it is not known whether Go would come this way. */
  readonly doubt: Opaque | undefined;
  findFunction(name: string): TemplateFunction | undefined;
}

/** A pipeline's value. A `Fault` is a value too, and every later step passes it on. */
export function evaluate(pipeline: Pipeline, dot: Datum, scope: Scope): Datum {
  let piped: Datum[] = [];
  for (const command of pipeline.commands) {
    piped = [settled(run(command, piped, dot, scope)) ?? undefined];
  }
  for (const name of pipeline.variables) bind(name, piped[0], pipeline.assigns, scope);
  return piped[0];
}

export function bind(name: string, value: Datum, assigns: boolean, scope: Scope): void {
  const variable = assigns ? variableNamed(name, scope) : undefined;
  if (variable) variable.value = variable.doubt === scope.doubt ? value : (scope.doubt ?? value);
  else scope.variables.push({ name, value, doubt: scope.doubt });
}

function variableNamed(name: string, { variables, budget }: Scope): Variable | undefined {
  budget.spend(variables.length / 100);
  return variables.findLast((variable) => variable.name === name);
}

function run([first, ...operands]: Command, piped: readonly Datum[], dot: Datum, scope: Scope): Datum {
  if (first.type === "function" && first.fields.length === 0) return call(first.name, operands, piped, dot, scope);
  if (first.type === "constant" && first.value === null) return new Fault("nil is not a command");
  const value = operandValue(first, dot, scope);
  if (operands.length + piped.length === 0 || value instanceof Opaque) return value;
  return new Fault("can't give argument to non-function");
}

function call(name: string, operands: readonly Operand[], piped: readonly Datum[], dot: Datum, scope: Scope): Datum {
  const args: Datum[] = [];
  const stopsAt = name === "and" ? false : name === "or" ? true : undefined;
  for (const operand of operands) {
    const value = operandValue(operand, dot, scope);
    if (stopsAt !== undefined && (value instanceof Opaque || isTrue(value) === stopsAt)) return value;
    args.push(value);
  }
  args.push(...piped);
  if (stopsAt !== undefined) return args.length > 0 ? args.at(-1) : new Fault(`wrong number of args for ${name}`);
  for (const argument of args) weigh(argument, scope.budget);
  return callFunction(name, scope.findFunction(name), args, scope.budget, scope.doubt);
}

function operandValue(operand: Operand, dot: Datum, scope: Scope): Datum {
  scope.budget.spend(1 + operand.fields.length);
  return operand.fields.reduce(
    (receiver, name) => settled(field(receiver, name, scope.missingKey)),
    settled(termValue(operand, dot, scope)),
  );
}

function termValue(operand: Operand, dot: Datum, scope: Scope): Datum {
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
      return variable ? variable.value : new Fault("undefined variable");
    }
  }
}

function field(receiver: Datum, name: string, missingKey: MissingKey): Datum {
  if (receiver instanceof Opaque) return receiver;
  if (receiver instanceof Dict && receiver.has(name)) return receiver.get(name) ?? null;
  if (receiver instanceof Struct) return new Opaque(name);
  if (receiver instanceof Dict || receiver === undefined) {
    if (missingKey === "error") return new Fault(`map has no entry for key "${name}"`);
    return missingKey === "zero" ? receiver?.zero : undefined;
  }
  return new Fault(`can't evaluate field ${name} in ${isNil(receiver) ? "nil" : `type ${kindName(receiver)}`}`);
}
