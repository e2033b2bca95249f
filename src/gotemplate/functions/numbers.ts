import { asInt, asString, ExecError, type GoValue, known, type Library } from "../data.js";
import type { Budget } from "../limits.js";
import { parseInteger } from "../parse-pipeline.js";

/** Sprig's arithmetic, which casts whatever it is given. */
export const NUMBERS: Library = {
  int: (value) => toInteger(value),
  int64: (value) => toInteger(value),
  float64: (value) => toFloat(value),
  atoi: (text) => (/^[-+]?\d{1,18}$/.test(asString(text)) ? BigInt(asString(text)) : 0n),
  add: (...values) => fold([0n, ...values], (a, b) => a + b),
  add1: (value) => fold([value, 1n], (a, b) => a + b),
  sub: (first, second) => fold([first, second], (a, b) => a - b),
  mul: (first, ...more) => fold([first, ...more], (a, b) => a * b),
  div: (first, second) => fold([first, divisor(second)], (a, b) => a / b),
  mod: (first, second) => fold([first, divisor(second)], (a, b) => a % b),
  max: (first, ...more) => fold([first, ...more], (a, b) => (a - b > 0 ? a : b)),
  min: (first, ...more) => fold([first, ...more], (a, b) => (a - b < 0 ? a : b)),
  floor: (value) => Math.floor(toFloat(value)),
  ceil: (value) => Math.ceil(toFloat(value)),
  until(count) {
    return steps(0, asInt(count), asInt(count) < 0 ? -1 : 1, this);
  },
  untilStep(start, stop, step) {
    return steps(asInt(start), asInt(stop), asInt(step), this);
  },
};

/** What cannot be read as a number is zero. */
export function toInteger(operand: GoValue): bigint {
  const value = known(operand);
  if (typeof value === "bigint" || typeof value === "boolean") return BigInt(value);
  if (typeof value === "number") return Number.isFinite(value) ? BigInt.asIntN(64, BigInt(Math.trunc(value))) : 0n;
  return typeof value === "string" ? (parseInteger(value.replace(/\.0+$/, "")) ?? 0n) : 0n;
}

function toFloat(operand: GoValue): number {
  const value = known(operand);
  if (typeof value !== "string") return typeof value === "object" ? 0 : Number(value ?? 0);
  return /^[-+.\deE]+$/.test(value) ? Number(value) || 0 : 0;
}

function fold(values: readonly GoValue[], combine: (a: bigint, b: bigint) => bigint): bigint {
  return values.map(toInteger).reduce((a, b) => BigInt.asIntN(64, combine(a, b)));
}

function divisor(value: GoValue): GoValue {
  if (toInteger(value) === 0n) throw new ExecError("integer divide by zero");
  return value;
}

function steps(start: number, stop: number, step: number, budget: Budget): bigint[] {
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  budget.spend(length);
  return Array.from({ length }, (_, index) => BigInt(start + index * step));
}
