import type { Manifest } from "../model/index.js";
import { type KeyPath, stringAt, type Value, valueAt } from "../util/index.js";
import { firstDifference } from "./difference.js";

/** An update that the API server answers with Invalid. It is not `certain` if that depends on the live object. */
export interface Refusal {
  /** The field, down to the value that differs. */
  readonly path: KeyPath;
  readonly certain: boolean;
}

export type Check = (before: Manifest, after: Manifest) => Refusal | undefined;
export type Condition = (before: Manifest, after: Manifest) => boolean;

export const at = (manifest: Manifest, field: string): Value | undefined =>
  valueAt(manifest, ...field.split(".")) ?? undefined;
export const has = (manifest: Manifest, field: string): boolean => at(manifest, field) !== undefined;

/** A field that never changes. `fallback` is what the API server gives it if a manifest leaves it out. */
export function fixed(field: string, fallback?: Value): Check {
  return (before, after) => {
    const [old, next] = [at(before, field) ?? fallback, at(after, field) ?? fallback];
    const below = firstDifference(old, next);
    // A variable that stays as written on one side may well hold the other side's value.
    const isVariable = (value: Value | undefined): boolean =>
      stringAt(value, ...(below ?? []))?.includes("${") ?? false;
    return below && { path: [...field.split("."), ...below], certain: isVariable(old) === isVariable(next) };
  };
}

export function refused(field: string, condition: Condition): Check {
  return (before, after) => (condition(before, after) ? { path: field.split("."), certain: true } : undefined);
}

export function when(condition: Condition, check: Check): Check {
  return (before, after) => (condition(before, after) ? check(before, after) : undefined);
}

export function unsure(check: Check, condition: Condition = () => true): Check {
  return (before, after) => {
    const refusal = check(before, after);
    return refusal && condition(before, after) ? { ...refusal, certain: false } : refusal;
  };
}

/** The cluster fills the field if a manifest leaves it out, so a value that is added may be the live one. */
export function assigned(field: string): Check {
  return unsure(fixed(field), (before) => !has(before, field));
}

/** The live object keeps a field that leaves the manifest. */
export function unlessDropped(field: string, check: (field: string) => Check): Check {
  return when((_, after) => has(after, field), check(field));
}

export function firstRefusal(checks: readonly Check[], before: Manifest, after: Manifest): Refusal | undefined {
  const refusals = checks.flatMap((check) => check(before, after) ?? []);
  return refusals.find(({ certain }) => certain) ?? refusals[0];
}
