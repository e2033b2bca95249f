import { asInt, asString, ExecError, type GoValue, known, type Library, UnknownValue } from "../data.js";
import { formatValue } from "../format.js";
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
  biggest: (first, ...more) => fold([first, ...more], (a, b) => (a - b > 0 ? a : b)),
  maxf: (first, ...more) => Math.max(...[first, ...more].map(toFloat)),
  minf: (first, ...more) => Math.min(...[first, ...more].map(toFloat)),
  addf: (...values) => decimalFold([0, ...values], (a, b) => a + b),
  add1f: (value) => decimalFold([value, 1], (a, b) => a + b),
  subf: (first, ...more) => decimalFold([first, ...more], (a, b) => a - b),
  mulf: (first, ...more) => decimalFold([first, ...more], (a, b) => (a * b) / ONE),
  divf: (first, ...more) => decimalFold([first, ...more], decimalQuotient),
  round: (value, places, ...[threshold = 0.5]) => {
    const scale = 10 ** asInt(places);
    const scaled = toFloat(value) * scale;
    return (scaled % 1 >= toFloat(threshold) ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
  },
  toDecimal: (value) => {
    const [, sign, digits] = /^([-+]?)([0-7]{1,20})$/.exec(formatValue(value)) ?? [];
    return digits ? BigInt(`0o${digits}`) * (sign === "-" ? -1n : 1n) : 0n;
  },
  seq(...given) {
    const bounds = given.map(asInt);
    const [start = 1, end] = [bounds.length > 1 ? bounds[0] : 1, bounds.at(-1)];
    if (end === undefined || bounds.length > 3) return "";
    const direction = end < start ? -1 : 1;
    return steps(start, end + direction, (bounds.length === 3 ? bounds[1] : undefined) ?? direction, this).join(" ");
  },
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

/** Sprig works on floats in decimal, so that 0.1 and 0.2 make 0.3. These are the places that we keep. */
const PLACES = 80;
const ONE = 10n ** BigInt(PLACES);

function decimalFold(values: readonly GoValue[], combine: (a: bigint, b: bigint) => bigint): number {
  const decimals = values.map(toFloat).map((value) => {
    const [, whole, fraction = "", exponent] = /^(-?\d)\.?(\d*)e(.*)/.exec(value.toExponential()) ?? [];
    const shift = PLACES + Number(exponent) - fraction.length;
    if (!(shift >= 0) || values.length > 100) throw new UnknownValue("decimal arithmetic");
    return BigInt(whole + fraction) * 10n ** BigInt(shift);
  });
  return Number(`${decimals.reduce(combine)}e-${PLACES}`);
}

/** A quotient is rounded to 16 places, away from zero. */
function decimalQuotient(a: bigint, b: bigint): bigint {
  if (b === 0n) throw new ExecError("decimal division by zero");
  const doubled = (a * 2n * 10n ** 16n) / b;
  return ((doubled + (doubled < 0n ? -1n : 1n)) / 2n) * 10n ** BigInt(PLACES - 16);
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
