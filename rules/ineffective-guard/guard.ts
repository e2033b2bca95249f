import type { AppliedObject, Owner, Place, Related } from "../../src/api/index.js";

/** A guard that fails what it was meant to protect. */
export interface IneffectiveGuard {
  readonly subject: AppliedObject | Owner;
  readonly at: Place;
  /** A clause whose subject is the guard. */
  readonly problem: string;
  /** What it was meant for, if that is not the subject. */
  readonly protects?: string;
  readonly remedy: string;
  readonly related?: readonly Related[];
}

export function guardAdvice({ policy }: Owner, target: string): string {
  const { guard } = policy.advice;
  return `Annotate ${target} ${guard ? `with \`${guard.annotation}: ${guard.value}\`` : "against pruning"}.`;
}
